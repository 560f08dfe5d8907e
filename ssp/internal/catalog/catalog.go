// Package catalog lists what SSP deploys. Nothing here does I/O.
//
// To add an operand, write a file like golden_network.go and add it to All.
package catalog

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/shared/kube"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

// All drives watching, applying, pruning, health and teardown. Its order is that of the status.
var All = []operand.Operand{
	goldenNamespace,
	deleteProtection,
	validator,
	goldenAccess,
	goldenNetwork,
	golden.Images,
	commonTemplates,
}

// Guards splits the operands into those that last through a teardown, and the others.
func Guards() (guards, others []operand.Operand) {
	for _, o := range All {
		if o.GuardsData {
			guards = append(guards, o)
		} else {
			others = append(others, o)
		}
	}
	return guards, others
}

// DemandsTeardown reports whether an essential operand is off.
func DemandsTeardown(p operand.Presences) bool {
	return slices.ContainsFunc(All, func(o operand.Operand) bool { return o.Essential && p.Switch(o) == operand.Off })
}

// MissingCRDs names the CRDs that an essential operand needs and cannot use.
func MissingCRDs(p operand.Presences) []string {
	return collect(func(o operand.Operand) (missing []string) {
		for _, kind := range o.Needs {
			if o.Essential && p[kind] != kube.Served {
				missing = append(missing, kind.CRDName())
			}
		}
		return missing
	})
}

// Footprint names what a first install would create. It finds objects that have lost their labels.
func Footprint(in operand.Input) []operand.Ref {
	footprint := sets.New[operand.Ref]()
	for _, o := range All {
		footprint.Insert(o.Plan(in, nil).Claims()...)
	}
	return slices.SortedFunc(maps.Keys(footprint), operand.Ref.Compare)
}

// OwnedKinds returns the kinds that any operand owns.
func OwnedKinds() []*operand.Kind {
	return collect(func(o operand.Operand) []*operand.Kind { return o.Owns })
}

// OptionalKinds returns the kinds that any operand needs.
func OptionalKinds() []*operand.Kind {
	return collect(func(o operand.Operand) []*operand.Kind { return o.Needs })
}

// ConsultedKinds returns the kinds that any operand consults.
func ConsultedKinds() []*operand.Kind {
	return collect(func(o operand.Operand) []*operand.Kind { return o.Consults })
}

// Subscriptions returns what any operand follows.
func Subscriptions(settings operand.Settings) []operand.Subscription {
	return collect(func(o operand.Operand) []operand.Subscription {
		if o.Follows == nil {
			return nil
		}
		return o.Follows(settings)
	})
}

// Listings returns what any operand lists.
func Listings(in operand.Input) (listings []operand.Listing) {
	for _, o := range All {
		if o.Lists != nil {
			listings = append(listings, o.Lists(in)...)
		}
	}
	return listings
}

// collect gathers items from all operands, each once, in order.
func collect[T comparable](from func(operand.Operand) []T) []T {
	var items []T
	for _, o := range All {
		for _, item := range from(o) {
			if !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
	}
	return items
}
