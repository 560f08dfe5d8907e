package component

import (
	"fmt"
	"slices"
	"strings"
)

// Named returns the component of a kind, which must be in All.
func Named(kind string) Component {
	return All[slices.IndexFunc(All, func(c Component) bool { return c.Kind == kind })]
}

// Names is a list of components by their kinds. As a flag.Value it takes them separated by commas, in any case.
type Names []string

func (n *Names) String() string { return strings.Join(*n, ",") }

// Set adds the components that it knows, and returns an error if there is any other.
func (n *Names) Set(list string) (err error) {
	var kinds []string
	for _, c := range All {
		kinds = append(kinds, c.Kind)
	}
	for _, name := range strings.Fields(strings.ReplaceAll(list, ",", " ")) {
		if i := slices.IndexFunc(kinds, func(kind string) bool { return strings.EqualFold(kind, name) }); i >= 0 {
			*n = append(*n, kinds[i])
		} else {
			err = fmt.Errorf("there is no component %q: choose from %s", name, strings.Join(kinds, ", "))
		}
	}
	return err
}
