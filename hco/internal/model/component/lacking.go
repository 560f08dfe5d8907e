package component

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/specpatch"
)

// lacking returns the fields that HCO would write, and that the served CRD does not have. Render leaves them out.
func (c Component) lacking(in settings.Input) []served.Unknown {
	typed, _ := c.Spec(in)
	spec, _ := specpatch.Apply(typed, "", nil) // Our own types can be encoded.
	return in.Schemas[c.Kind].Prune(spec)
}

func (c Component) lackingByDefault(in settings.Input) []served.Unknown {
	in.HyperConverged = &hcov1.HyperConverged{}
	return c.lacking(in)
}

// warnOfLacking names only what the user has asked for.
func (c Component) warnOfLacking(in settings.Input) []string {
	if _, isRead := in.Schemas[c.Kind]; !isRead {
		return nil
	}
	lacking := c.lacking(in)
	if len(lacking) == 0 {
		return nil
	}
	byDefault := c.lackingByDefault(in)
	asked := slices.DeleteFunc(lacking, func(field served.Unknown) bool {
		return slices.ContainsFunc(byDefault, func(unasked served.Unknown) bool {
			return unasked.Path == field.Path && reflect.DeepEqual(unasked.Value, field.Value)
		})
	})
	if len(asked) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("%s's %s is left out, because its CRD has no such field: upgrade its operator", c.Kind, paths(asked))}
}

// CheckAge refuses a peer that runs the workloads, and whose CRD has no room even for the spec of an empty HyperConverged.
func (c Component) CheckAge(in settings.Input) error {
	if !c.GuardsWorkloads {
		return nil
	}
	lacking := c.lackingByDefault(in)
	if len(lacking) == 0 {
		return nil
	}
	return fmt.Errorf("%s is too old, since its CRD has no %s: upgrade it to %s or later first, one minor version at a time",
		c.Kind, paths(lacking), c.Peer.OldestTested)
}

func paths(fields []served.Unknown) string {
	var all []string
	for _, field := range fields {
		all = append(all, field.Path)
	}
	return strings.Join(all, ", ")
}
