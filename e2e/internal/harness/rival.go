package harness

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/ownership"
)

// TakeLabelBack overwrites managed-by the moment that a watch shows anyone else's value, until ctx ends.
// It never fails the test, so it can run on a goroutine of its own.
func (c *Cluster) TakeLabelBack(ctx context.Context, obj client.Object) error {
	gvk, err := c.Client.GroupVersionKindFor(obj)
	if err != nil {
		return err
	}
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	watcher, err := c.Client.Watch(ctx, list, client.InNamespace(obj.GetNamespace()), client.MatchingFields{"metadata.name": obj.GetName()})
	if err != nil {
		return err
	}
	defer watcher.Stop()

	strike := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"`+ownership.ManagedByLabel+`": "outsider"}}}`))
	for event := range watcher.ResultChan() {
		if seen, ok := event.Object.(client.Object); ok && seen.GetLabels()[ownership.ManagedByLabel] != "outsider" {
			if err := c.Client.Patch(ctx, obj.DeepCopyObject().(client.Object), strike, client.FieldOwner("outsider")); err != nil && ctx.Err() == nil {
				return err
			}
		}
	}
	return nil
}
