package takeover

import (
	"cmp"
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/shared/kube"
)

// restorable leaves out what upstream's operators, or OLM, make again by themselves. The rest is in the order of its needs.
// Only a Subscription has OLM install anything: a CSV alone gets neither its CRDs nor its permissions.
func (r reversal) restorable() objects {
	list := r.Objects.where(func(obj *unstructured.Unstructured) bool {
		if r.hadSubscription() {
			return obj.GetKind() == subscriptionKind.Kind
		}
		return !slices.ContainsFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind != csvKind.Kind })
	})
	last := []string{upstream.DeploymentKind.Kind, upstream.MutatingKind.Kind, upstream.ValidatingKind.Kind, csvKind.Kind}
	slices.SortStableFunc(list, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(slices.Index(last, a.GetKind()), slices.Index(last, b.GetKind()))
	})
	return list
}

func (r reversal) restore(ctx context.Context) error {
	list := r.restorable()
	// A CSV that is still there is not installed again, so it needs its CRDs as they were.
	if csvs, err := r.list(ctx, csvKind, client.InNamespace(r.Namespace)); err != nil {
		return err
	} else if r.hadSubscription() && slices.ContainsFunc(csvs, isUpstreamsCSV) {
		list = slices.Concat(r.Objects.ofKind(kube.CRD), list)
	}
	return list.each(ctx, func(ctx context.Context, saved *unstructured.Unstructured) error {
		obj := asManifest(saved)
		switch now, err := r.get(ctx, obj); {
		case err != nil:
			return err
		case now == nil:
			return r.Client.Create(ctx, obj)
		case kube.Deleting(now):
			return errors.New("it is still being deleted")
		case isKeelsons(now) || obj.GetKind() == kube.CRD.Kind:
			obj.SetResourceVersion(now.GetResourceVersion())
			return r.Client.Update(ctx, obj)
		}
		return nil
	})
}

// asManifest returns a saved object without what the cluster had added to it.
func asManifest(saved *unstructured.Unstructured) *unstructured.Unstructured {
	obj := saved.DeepCopy()
	if installed := textAt(obj.Object, "status", "installedCSV"); installed != "" {
		specOf(obj)["startingCSV"] = installed
	}
	dropOwners(obj, csvKind.Kind) // The garbage collector would find that CSV gone.
	delete(obj.Object, "status")
	delete(specOf(obj), "clusterIP")
	delete(specOf(obj), "clusterIPs")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "finalizers"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", key)
	}
	return obj
}

func (r reversal) awaitUpstream(ctx context.Context) error {
	return r.Objects.ofKind(upstream.DeploymentKind).each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		deployment, err := r.get(ctx, like)
		if deployment == nil {
			return cmp.Or(err, errors.New("it does not exist yet"))
		}
		wanted, _, _ := unstructured.NestedInt64(deployment.Object, "spec", "replicas")
		if available, _, _ := unstructured.NestedInt64(deployment.Object, "status", "availableReplicas"); available == 0 && wanted > 0 {
			return errors.New("it has no available pod")
		}
		return nil
	})
}
