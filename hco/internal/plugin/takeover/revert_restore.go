package takeover

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/kube"
)

func (b backup) hadSubscription() bool { return len(b.Objects.OfKind(subscriptionKind)) > 0 }

// restorable leaves out what upstream's operators, or OLM, make again by themselves. The rest is in the order of its needs.
// Only a Subscription has OLM install anything: a CSV alone gets neither its CRDs nor its permissions.
func (b backup) restorable() plan.Inventory {
	if b.hadSubscription() {
		return b.Objects.OfKind(subscriptionKind)
	}
	list := b.Objects.Except(func(obj *unstructured.Unstructured) bool {
		return slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind != csvKind.Kind })
	})
	last := []string{kube.Deployment.Kind, upstream.MutatingKind.Kind, upstream.ValidatingKind.Kind, csvKind.Kind}
	slices.SortStableFunc(list, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(slices.Index(last, a.GetKind()), slices.Index(last, b.GetKind()))
	})
	return list
}

func (r reversal) restoreUpstream() plan.Step {
	list := r.backup.restorable()
	// A CSV that is still there is not installed again, so it needs its CRDs as they were.
	if r.backup.hadSubscription() && len(olmIn(r.Snapshot).csvs) > 0 {
		list = append(r.backup.Objects.OfKind(kube.CRD), list...)
	}
	var writes []plan.Write
	for _, saved := range list {
		obj, live := asManifest(saved), r.Find(saved)
		switch {
		case live == nil:
			writes = append(writes, plan.Create(obj))
		case kube.Deleting(live):
			return plan.Step{Awaits: cluster.NameOf(live) + " is still being deleted"}
		case isKeelsons(live) || plan.Is(live, kube.CRD):
			obj.SetResourceVersion(live.GetResourceVersion())
			writes = append(writes, plan.Update(obj))
		}
	}
	return r.finish(writes...)
}

// asManifest returns a saved object without what the cluster had added to it.
func asManifest(saved *unstructured.Unstructured) *unstructured.Unstructured {
	obj := saved.DeepCopy()
	if installed := textAt(obj.Object, "status", "installedCSV"); installed != "" {
		preview.Spec(obj)["startingCSV"] = installed
	}
	dropOwners(obj, csvKind.Kind) // The garbage collector would find that CSV gone.
	delete(obj.Object, "status")
	delete(preview.Spec(obj), "clusterIP")
	delete(preview.Spec(obj), "clusterIPs")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "finalizers"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", key)
	}
	return obj
}
