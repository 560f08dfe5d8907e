package plan

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/kube"
)

// Inventory is a list of objects: a manifest, a backup, what was read, or just the identities of what a plan is about.
type Inventory []*unstructured.Unstructured

// Named returns the identities of objects of one kind.
func Named(kind kube.Kind, namespace string, names ...string) (identities Inventory) {
	for _, name := range names {
		identities = append(identities, Identity(kind, namespace, name))
	}
	return identities
}

// Identity returns an object that has nothing else.
func Identity(kind kube.Kind, namespace, name string) *unstructured.Unstructured {
	obj := kind.Empty()
	obj.SetNamespace(namespace)
	obj.SetName(name)
	return obj
}

// Is reports whether an object is of a kind, in whichever version.
func Is(obj client.Object, kind kube.Kind) bool {
	return cluster.KindOf(obj).GroupKind() == kind.GroupKind()
}

// As returns an object in its Go type, or nil for nil. A field that does not fit the type is empty.
func As[T any](obj *unstructured.Unstructured) *T {
	if obj == nil {
		return nil
	}
	typed := new(T)
	_ = runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed)
	return typed
}

// Names describes each object.
func Names[List ~[]T, T client.Object](objects List) (names []string) {
	for _, obj := range objects {
		names = append(names, cluster.NameOf(obj))
	}
	return names
}

// Where returns the objects that match.
func (inv Inventory) Where(matches func(*unstructured.Unstructured) bool) Inventory {
	return inv.Except(func(obj *unstructured.Unstructured) bool { return !matches(obj) })
}

// Except returns the others.
func (inv Inventory) Except(matches func(*unstructured.Unstructured) bool) Inventory {
	return slices.DeleteFunc(slices.Clone(inv), matches)
}

// OfKind returns the objects of some kinds.
func (inv Inventory) OfKind(kinds ...kube.Kind) Inventory {
	return inv.Where(func(obj *unstructured.Unstructured) bool {
		return slices.ContainsFunc(kinds, func(kind kube.Kind) bool { return Is(obj, kind) })
	})
}

// Has reports whether it holds an object of the same identity.
func (inv Inventory) Has(identity *unstructured.Unstructured) bool {
	return cluster.Snapshot{Objects: inv}.Find(identity) != nil
}

// Read is the part of a snapshot that [Inventory.In] needs.
func (inv Inventory) Read() cluster.Part {
	return cluster.ReadNamed(func(cluster.Snapshot) Inventory { return inv })
}

// In returns those that exist, as the cluster has them.
func (inv Inventory) In(s cluster.Snapshot) (live Inventory) {
	for _, identity := range inv {
		if obj := s.Find(identity); obj != nil && !slices.Contains(live, obj) {
			live = append(live, obj)
		}
	}
	return live
}

// Deletion returns the step that deletes objects that were read, and waits until they are gone.
// A Deployment is deleted in the foreground, so that it is gone only when its pods are.
func Deletion[List ~[]T, T client.Object](what string, live List) Step {
	step := Step{What: what, Details: Names(live)}
	for _, obj := range live {
		switch {
		case kube.Deleting(obj):
			step.Awaits = cluster.NameOf(obj) + " is still there"
		case Is(obj, kube.Deployment):
			step.Writes = append(step.Writes, Delete(obj, client.PropagationPolicy(metav1.DeletePropagationForeground)))
		default:
			step.Writes = append(step.Writes, Delete(obj))
		}
	}
	return step
}

// SelfMade returns what operators make for themselves. No manifest has those, so nothing else removes them.
func SelfMade(namespace string, operators ...string) (made Inventory) {
	for _, name := range operators {
		made = append(made, Identity(kube.Lease, namespace, name), Identity(kube.Secret, namespace, admission.SecretName(name)))
	}
	return made
}
