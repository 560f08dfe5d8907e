package plan

import (
	"context"
	"encoding/json"
	"fmt"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/shared/kube"
)

// Write is one change. It may be sent again, since its reply may have been lost.
type Write struct {
	// What names it in an error, such as "delete Deployment kubevirt/virt-operator".
	What string
	Send func(context.Context, client.Client) error
}

// WriteError is the failure of a write.
type WriteError struct{ error }

func (e WriteError) Unwrap() error { return e.error }

// Send sends writes in order, until one fails.
func Send(ctx context.Context, c client.Client, writes ...Write) error {
	for _, write := range writes {
		if err := write.Send(ctx, c); err != nil {
			return WriteError{fmt.Errorf("%s: %w", write.What, err)}
		}
	}
	return nil
}

// newWrite sends a copy, since the client puts the server's answer into the object.
func newWrite(verb string, obj client.Object, send func(context.Context, client.Client, client.Object) error) Write {
	return Write{verb + " " + cluster.NameOf(obj), func(ctx context.Context, c client.Client) error {
		sent, _ := obj.DeepCopyObject().(client.Object)
		return send(ctx, c, sent)
	}}
}

// Create makes an object.
func Create(obj client.Object) Write {
	return newWrite("create", obj, func(ctx context.Context, c client.Client, obj client.Object) error { return c.Create(ctx, obj) })
}

// Update replaces the version of an object that was read.
func Update(obj client.Object) Write {
	return newWrite("update", obj, func(ctx context.Context, c client.Client, obj client.Object) error { return c.Update(ctx, obj) })
}

// Apply applies an object on the server, and takes its fields from whoever has them.
func Apply(obj *unstructured.Unstructured) Write {
	return Write{"apply " + cluster.NameOf(obj), func(ctx context.Context, c client.Client) error {
		return c.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj.DeepCopy()), client.ForceOwnership)
	}}
}

// Edit returns the write that changes the version of an object that was read, or none if that is as wanted.
func Edit[T client.Object](live T, change func(T)) []Write {
	edited, _ := live.DeepCopyObject().(T)
	change(edited)
	if equality.Semantic.DeepEqual(live, edited) {
		return nil
	}
	return []Write{Patch(edited, client.MergeFromWithOptions(live, client.MergeFromWithOptimisticLock{}))}
}

// Set sets a field whatever it holds, or removes it if the value is nil. It is for an object that is written so often
// that a locked patch would never land. The patch names the UID, so it fits no later object of that name.
func Set(live client.Object, path []string, value any, opts ...client.PatchOption) Write {
	content := map[string]any{"metadata": map[string]any{"uid": string(live.GetUID())}}
	_ = unstructured.SetNestedField(content, value, path...) // Every parent is an object.
	patch, _ := json.Marshal(content)
	return Patch(live, client.RawPatch(types.MergePatchType, patch), opts...)
}

// Annotate is [Set] for an annotation.
func Annotate(live client.Object, key string, value any, opts ...client.PatchOption) Write {
	return Set(live, []string{"metadata", "annotations", key}, value, opts...)
}

// Patch does nothing to an object that is gone.
func Patch(obj client.Object, patch client.Patch, opts ...client.PatchOption) Write {
	return newWrite("patch", obj, func(ctx context.Context, c client.Client, obj client.Object) error {
		return kube.UnlessGone(ctx, c, cluster.KindOf(obj), c.Patch(ctx, obj, patch, opts...))
	})
}

// Delete deletes the very object that was read, or whatever has the name of one that was not.
func Delete(obj client.Object, opts ...client.DeleteOption) Write {
	options := []client.DeleteOption{client.PropagationPolicy(metav1.DeletePropagationBackground)}
	if obj.GetUID() != "" {
		options = append(options, client.Preconditions{UID: new(obj.GetUID())})
	}
	options = append(options, opts...)
	return newWrite("delete", obj, func(ctx context.Context, c client.Client, obj client.Object) error {
		return kube.UnlessGone(ctx, c, cluster.KindOf(obj), c.Delete(ctx, obj, options...))
	})
}
