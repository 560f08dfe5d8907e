package controller

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/decode"
	"keelson.dev/shared/listing"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
)

// resource is an SSP resource as it was read. The schema admits values that Go cannot decode, such as
// the quantity 1e1.5, and such a resource must still get a status and be deletable.
type resource struct {
	// SSP has an empty spec if specError is set.
	*sspv1.SSP
	specError error
	// stored is the form to write through, since the server's answer always decodes into it.
	stored *unstructured.Unstructured
}

func (r *reconciler) listCached(ctx context.Context) (*metav1.PartialObjectMetadataList, error) {
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(sspv1.GroupVersion.WithKind("SSPList"))
	return list, r.cache.List(ctx, list)
}

// listResources takes only the names from the cache, whose copy would often lack our last status write.
// It knows every resource that is older than the one of this pass, and no newer one can be elected.
func (r *reconciler) listResources(ctx context.Context) ([]*resource, error) {
	cached, err := r.listCached(ctx)
	if err != nil {
		return nil, err
	}
	current, err := listing.Refresh(ctx, r.live, sspv1.GroupVersion.WithKind("SSP"), cached)
	if err != nil {
		return nil, err
	}
	var all []*resource
	for _, obj := range current {
		res, err := newResource(obj)
		if err != nil {
			return nil, err
		}
		all = append(all, res)
	}
	return all, nil
}

func newResource(stored *unstructured.Unstructured) (*resource, error) {
	res := &resource{SSP: &sspv1.SSP{}, stored: stored}
	withoutSpec := maps.Clone(stored.Object)
	delete(withoutSpec, "spec")
	if err := decode.Into(withoutSpec, res.SSP); err != nil {
		return nil, fmt.Errorf("decode SSP %s: %w", client.ObjectKeyFromObject(stored), err)
	}
	spec, _ := stored.Object["spec"].(map[string]any)
	res.Spec, res.specError = decodeSpec(spec)
	return res, nil
}

func decodeSpec(content map[string]any) (sspv1.SSPSpec, error) {
	var spec sspv1.SSPSpec
	specErr := decode.Into(content, &spec)
	if specErr == nil {
		return spec, nil
	}
	// The decoder does not say where it failed.
	templates, _, _ := unstructured.NestedSlice(content, "commonTemplates", "dataImportCronTemplates")
	for _, item := range templates {
		template, _ := item.(map[string]any)
		if err := decode.Into(template, &sspv1.DataImportCronTemplate{}); err != nil {
			name, _, _ := unstructured.NestedString(template, "metadata", "name")
			return sspv1.SSPSpec{}, fmt.Errorf("cron template %q: %w", name, err)
		}
	}
	return sspv1.SSPSpec{}, specErr
}

func (res *resource) key() client.ObjectKey { return client.ObjectKeyFromObject(res) }

func (res *resource) isDeleting() bool { return !res.DeletionTimestamp.IsZero() }

func (res *resource) hasFinalizer() bool {
	return slices.Contains(res.Finalizers, sspv1.Finalizer) || slices.Contains(res.Finalizers, sspv1.LegacyFinalizer)
}

// isReleased reports whether only other people's finalizers keep the resource.
func (res *resource) isReleased() bool { return res.isDeleting() && !res.hasFinalizer() }

func (res *resource) isPaused() bool {
	paused, _ := strconv.ParseBool(res.Annotations[sspv1.AnnotationPaused])
	return paused
}

// elect returns the resource to serve, if any: the oldest, until its clean-up is done.
func elect(all []*resource) *resource {
	candidates := slices.DeleteFunc(slices.Clone(all), (*resource).isReleased)
	if len(candidates) == 0 {
		return nil
	}
	// Timestamps have whole seconds. Within one, a newcomer must not displace the resource being served.
	newcomer := func(res *resource) int {
		if res.hasFinalizer() {
			return 0
		}
		return 1
	}
	return slices.MinFunc(candidates, func(a, b *resource) int {
		return cmp.Or(
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			cmp.Compare(newcomer(a), newcomer(b)),
			cmp.Compare(a.key().String(), b.key().String()),
		)
	})
}

// saveStatus writes only a change, and only to the version of the resource that the report is about.
func (r *reconciler) saveStatus(ctx context.Context, res *resource, report health.Report) error {
	status := health.Status(res.SSP, report, r.version, time.Now())
	if equality.Semantic.DeepEqual(status, res.Status) {
		return nil
	}
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(&status)
	if err != nil {
		return err
	}
	updated := res.stored.DeepCopy()
	updated.Object["status"] = content
	patch := client.MergeFromWithOptions(res.stored, client.MergeFromWithOptimisticLock{})
	if err := r.live.Status().Patch(ctx, updated, patch); client.IgnoreNotFound(err) != nil {
		return fmt.Errorf("save the status: %w", err)
	}
	return nil
}
