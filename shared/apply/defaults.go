package apply

import (
	"fmt"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"
)

// defaultsAnnotation is a digest of what the API server added to our last write, where that is ours to keep exact.
// Few objects have it, since few fields get a default that we do not spell out.
const defaultsAnnotation = "keelson.dev/server-defaults"

var defaultsPath = path{"metadata", "annotations", defaultsAnnotation}

// onlyRemoves reports whether the live field holds all that is wanted, and more.
func (c change) onlyRemoves() bool { return covers(c.actual, c.value) }

// surplusDigest identifies what the changes would remove, or is "" if that is nothing.
func (cs changes) surplusDigest() string {
	var surplus []any
	for _, c := range cs {
		if c.onlyRemoves() {
			surplus = append(surplus, c.path, c.value, c.actual)
		}
	}
	if len(surplus) == 0 {
		return ""
	}
	return fmt.Sprintf("%.16x", digestOf(surplus))
}

// withoutDefaults leaves out the removal of what the object records as the server's additions.
// surplus is the changes' surplusDigest.
func (cs changes) withoutDefaults(live client.Object, surplus string) changes {
	if surplus != "" && surplus == live.GetAnnotations()[defaultsAnnotation] {
		return slices.DeleteFunc(cs, change.onlyRemoves)
	}
	return cs
}

// defaultsRecord returns the change that brings the annotation up to date, for the reply to one of our writes.
func defaultsRecord(stored client.Object, surplus string) changes {
	switch surplus {
	case stored.GetAnnotations()[defaultsAnnotation]:
		return nil
	case "":
		return changes{{path: defaultsPath}}
	default:
		return changes{{path: defaultsPath, value: surplus}}
	}
}
