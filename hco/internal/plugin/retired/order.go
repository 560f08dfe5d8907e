package retired

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/kube"
	"keelson.dev/ssp/api/retention"
)

// Order tells SSP not to wait for the deadline. The plugin deletes nothing itself: only SSP knows what is wanted now.
func (i Import) Order(ctx context.Context, c client.Client) error {
	return i.setOrder(ctx, c, new("true"))
}

// TakeOrderBack leaves the import to its deadline again.
func (i Import) TakeOrderBack(ctx context.Context, c client.Client) error {
	return i.setOrder(ctx, c, nil)
}

func (i Import) setOrder(ctx context.Context, c client.Client, value *string) error {
	patch, _ := json.Marshal(map[string]any{"metadata": map[string]any{ // Strings always encode.
		"uid":         i.volume.GetUID(),
		"annotations": map[string]*string{retention.AnnotationDeleteNow: value},
	}})
	return client.IgnoreNotFound(c.Patch(ctx, i.volume.DeepCopy(), client.RawPatch(types.MergePatchType, patch)))
}

// ErrNotDeleted is what Deleted returns while SSP has not acted.
var ErrNotDeleted = errors.New("ssp-operator has not deleted it")

// Deleted returns nil once the import's deletion has begun, and a refusal if it is still of use.
func (i Import) Deleted(ctx context.Context, live client.Reader) error {
	volume, err := kube.GetMetadata(ctx, live, kube.KindOf(i.volume.GroupVersionKind()), client.ObjectKeyFromObject(i.volume))
	if volume == nil || volume.UID != i.volume.GetUID() || kube.Deleting(volume) {
		return err
	}
	if _, isRetired := retention.Deadline(volume); !isRetired {
		return steps.Refuse("%s is wanted again, and stays", i.Key())
	}
	if volume.Annotations[retention.AnnotationDeleteNow] == "" {
		return steps.Refuse("%s stays, since a DataSource of a user's leads to it; SSP's event names that: kubectl hco events", i.Key())
	}
	return fmt.Errorf("%s: %w", i.Key(), ErrNotDeleted)
}
