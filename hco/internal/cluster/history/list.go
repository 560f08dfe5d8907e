package history

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/api"
)

// List is a history, with the oldest revision first. Its methods return nil if there is no such revision.
type List []Revision

// Numbered returns the revision of that number.
func (l List) Numbered(number int64) *Revision {
	return l.last(func(r Revision) bool { return r.Number == number })
}

// Before returns the revision of the same kind that precedes a whole one.
func (l List) Before(later Revision) *Revision {
	return l.last(func(r Revision) bool { return r.Number < later.Number && r.IsOf(later.Settings.GetKind()) })
}

// Current returns the latest revision with the settings of a HyperConverged, which may be nil.
func (l List) Current(hc *unstructured.Unstructured) *Revision {
	return l.last(func(r Revision) bool { return hc != nil && r.Holds(hc) })
}

// Undo returns the revision that takes back the latest change of a HyperConverged, or its deletion if it is nil.
func (l List) Undo(hc *unstructured.Unstructured) *Revision {
	latest := l.last(func(r Revision) bool { return r.IsOf(HyperConverged) && (hc == nil || !r.Holds(hc)) })
	if hc != nil || latest == nil {
		return latest
	}
	// Lifting the guard for an uninstall is part of that uninstall, and the next one must find it in place.
	if before := l.Before(*latest); before != nil && before.Holds(guarded(latest.Settings)) {
		return before
	}
	return latest
}

func guarded(settings *unstructured.Unstructured) *unstructured.Unstructured {
	settings = settings.DeepCopy()
	_ = unstructured.SetNestedField(settings.Object, string(api.BlockUninstallIfWorkloadsExist), "spec", "uninstallStrategy") // The spec is an object.
	return settings
}

// Missing returns how many revisions were deleted by others. Until the limit is reached, HCO deletes none.
func (l List) Missing() int64 {
	if len(l) == 0 || len(l) >= Limit {
		return 0
	}
	return max(0, l[len(l)-1].Number-int64(len(l)))
}

func (l List) last(matches func(Revision) bool) *Revision {
	for i, r := range slices.Backward(l) {
		if matches(r) {
			return &l[i]
		}
	}
	return nil
}
