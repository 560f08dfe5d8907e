package harness

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

// allowedLag is how long after someone else's change to a component HCO may still write a status that does not know of it.
// It covers a slow pass on a busy machine.
const allowedLag = 20 * time.Second

// claims are the parts of a HyperConverged's status that are about health. The rest may hold anything that a test put there.
type claims struct {
	Conditions     []metav1.Condition       `json:"conditions"`
	Components     []hcov1.ComponentStatus  `json:"components"`
	RelatedObjects []corev1.ObjectReference `json:"relatedObjects"`

	// Off holds the kinds that the spec has turned off. Nothing is claimed of their health.
	Off map[string]bool `json:"-"`
}

func claimsOf(hc *unstructured.Unstructured) (c claims) {
	status, _ := hc.Object["status"].(map[string]any)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(status, &c) // What nobody can read claims nothing.
	c.Off = map[string]bool{}
	for _, kind := range components {
		on, _, _ := unstructured.NestedBool(hc.Object, "spec", kind.enabledBy)
		c.Off[kind.Kind] = kind.enabledBy != "" && !on
	}
	return c
}

func (c claims) says(conditionType string) bool {
	return meta.IsStatusConditionTrue(c.Conditions, conditionType)
}

func (c claims) stateOf(kind component) hcov1.ComponentState {
	for _, line := range c.Components {
		if line.Name == kind.Kind {
			return line.State
		}
	}
	return ""
}

// liesAbout compares the claims about one component with the objects that exist.
func (c claims) liesAbout(kind component, objects objectSet, served bool) []string {
	if c.stateOf(kind) == hcov1.ComponentUnmanaged {
		return kind.whyNotUsers(objects)
	}
	var obj *unstructured.Unstructured
	for _, ref := range c.RelatedObjects {
		if ref.Kind == kind.Kind {
			obj = objects[ref.UID]
		}
	}
	available := c.says("Available") && (served || !kind.optional) && !c.Off[kind.Kind]
	for _, claim := range []struct {
		words      string
		made, done bool
	}{
		{"says Available", available, false},
		{"says that all is done", available && !c.says("Progressing") && !c.says("Degraded"), true},
		{"says Healthy", c.stateOf(kind) == hcov1.ComponentHealthy, true},
	} {
		if fault := kind.faultOf(obj, claim.done); claim.made && fault != "" {
			return []string{fmt.Sprintf("%s while %s %s", claim.words, kind.Kind, fault)}
		}
	}
	return nil
}

// whyNotUsers doubts the claim that a component is its user's, which excuses HCO from its health.
func (kind component) whyNotUsers(objects objectSet) []string {
	if !kind.optional || kind.Kind == KubeVirt.Kind {
		return []string{"says Unmanaged of " + kind.Kind + ", which the stack needs"}
	}
	for _, obj := range objects {
		if obj.GetKind() == kind.Kind && !specIsHCOs(obj) && obj.GetLabels()[ownership.OwnerLabel] == "" {
			return nil
		}
	}
	return []string{"says Unmanaged while no " + kind.Kind + " is a user's"}
}

// faultOf says what keeps a component from being available and, if that is asked too, from being done.
func (kind component) faultOf(obj *unstructured.Unstructured, done bool) string {
	switch {
	case obj == nil:
		return "does not exist with the UID in relatedObjects"
	case obj.GetDeletionTimestamp() != nil:
		return "is being deleted"
	case !reports(obj, "Available"):
		return "is unready"
	case !done:
		return ""
	case kind.isBehind(obj):
		return "is behind"
	case reports(obj, "Progressing"):
		return "is progressing"
	case reports(obj, "Degraded"):
		return "is degraded"
	}
	return ""
}

func (kind component) isBehind(obj *unstructured.Unstructured) bool {
	observed, _, _ := unstructured.NestedInt64(obj.Object, "status", "observedGeneration")
	return kind.reportsGeneration && observed != obj.GetGeneration()
}

func reports(obj *unstructured.Unstructured, conditionType string) bool {
	list, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "status", "conditions")
	return slices.ContainsFunc(entries(list), func(c map[string]any) bool { return c["type"] == conditionType && c["status"] == "True" })
}

// debt is what a component has yet to report, after a write of HCO's.
type debt struct {
	// availability is owed from its creation, and generation from each change of its spec.
	availability, generation bool
}

// replay is the cluster at one point of a history.
type replay struct {
	objects objectSet
	debts   map[types.UID]debt
	// changed is when an object of each kind last changed.
	changed map[string]time.Time
}

// findLies replays a history, and judges each status that HCO wrote. HCO knows of its own writes at once, and
// of anyone else's after allowedLag. And it may not move a transition time without a transition.
func findLies(history []change) (lies []string) {
	r := replay{objects: objectSet{}, debts: map[types.UID]debt{}, changed: map[string]time.Time{}}
	for _, ch := range history {
		before := r.objects[ch.GetUID()]
		r.objects[ch.GetUID()], r.changed[ch.GetKind()] = ch.Unstructured, ch.seen

		switch i := slices.IndexFunc(components, func(kind component) bool { return kind.Kind == ch.GetKind() }); {
		case ch.deleted:
			delete(r.objects, ch.GetUID())
			delete(r.debts, ch.GetUID())
		case i >= 0:
			r.debts[ch.GetUID()] = r.debts[ch.GetUID()].after(components[i], before, ch.Unstructured)
		case before != nil && !ch.staged && !reflect.DeepEqual(before.Object["status"], ch.Object["status"]):
			for _, lie := range r.judge(claimsOf(before), claimsOf(ch.Unstructured), ch.seen) {
				lies = append(lies, fmt.Sprintf("revision %d %s", ch.revision, lie))
			}
		}
	}
	return lies
}

func (owed debt) after(kind component, before, obj *unstructured.Unstructured) debt {
	// Someone's deletion raises the generation too, and may fall between HCO's read and its write.
	changed := before == nil || before.GetGeneration() != obj.GetGeneration() && obj.GetDeletionTimestamp() == nil
	return debt{
		availability: !reports(obj, "Available") && (owed.availability || before == nil && specIsHCOs(obj)),
		generation:   kind.isBehind(obj) && (owed.generation || changed && specIsHCOs(obj)),
	}
}

func (r replay) judge(before, now claims, at time.Time) (lies []string) {
	for uid, owed := range r.debts {
		switch kind := r.objects[uid].GetKind(); {
		case !now.says("Available"), now.Off[kind]:
		case owed.availability:
			lies = append(lies, fmt.Sprintf("says Available while %s is unready", kind))
		case owed.generation && !now.says("Progressing"):
			lies = append(lies, fmt.Sprintf("says that all is done while %s is behind", kind))
		}
	}
	for _, kind := range components {
		if at.Sub(r.changed[kind.Kind]) > allowedLag {
			// The history has no CRDs, so only the check of the present doubts that a kind is not installed.
			state := now.stateOf(kind)
			lies = append(lies, now.liesAbout(kind, r.objects, state != "" && state != hcov1.ComponentNotInstalled)...)
		}
	}
	for _, c := range now.Conditions {
		old := meta.FindStatusCondition(before.Conditions, c.Type)
		if old != nil && old.Status == c.Status && !old.LastTransitionTime.Equal(&c.LastTransitionTime) {
			lies = append(lies, fmt.Sprintf("moves the transition time of %s, which stays %s", c.Type, c.Status))
		}
	}
	return lies
}

// specIsHCOs tells HCO's write from a test's, which HCO may not have seen yet.
func specIsHCOs(obj *unstructured.Unstructured) bool {
	var writers []string
	for _, entry := range obj.GetManagedFields() {
		if fields, _ := entry.FieldsV1.MarshalJSON(); bytes.Contains(fields, []byte(`"f:spec"`)) {
			writers = append(writers, entry.Manager)
		}
	}
	return slices.Equal(slices.Compact(writers), []string{HCO.Name()})
}
