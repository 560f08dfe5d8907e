package controller

import (
	"context"
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/internal/operand"
)

// observePresences asks the API server for each CRD. The watch alone must not cause a teardown: it may
// lag, and it takes a kind for absent while a starting API server has not listed it yet.
func (p *pass) observePresences(ctx context.Context) error {
	for _, kind := range operand.OptionalKinds() {
		switch definition, err := p.optional[kind].Definition(ctx); {
		case err != nil:
			return err
		case definition == nil:
			p.presences[kind] = operand.Gone
		case !definition.DeletionTimestamp.IsZero():
			p.presences[kind] = operand.Terminating
		case p.optional[kind].State() == crdwatch.Served:
			p.presences[kind] = operand.Served
		default:
			p.presences[kind] = operand.Unserved
		}
	}
	return nil
}

// observe gathers all that an operand must see, or fails: a partial view would pass for absent objects.
func (p *pass) observe(ctx context.Context, op operand.Operand) (operand.Observed, error) {
	observed := operand.Observed{}
	for _, kind := range op.Owns {
		if err := p.observeCached(ctx, kind, observed); err != nil {
			return nil, err
		}
	}
	if err := errors.Join(
		p.observeConsulted(ctx, op.Consults, observed),
		p.observeEach(ctx, p.cache, op.Named(p.settings), observed),
		p.observeEach(ctx, p.live, op.Reads(p.input()), observed),
	); err != nil {
		return nil, err
	}
	for _, listing := range op.Lists(p.input()) {
		if err := p.observeListed(ctx, listing, observed); err != nil {
			return nil, err
		}
	}
	return observed, nil
}

// observeConsulted adds all objects of those kinds that are served.
func (p *pass) observeConsulted(ctx context.Context, kinds []*operand.Kind, observed operand.Observed) error {
	for _, kind := range kinds {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(kind.ListGVK())
		if err := p.cache.List(ctx, list); err != nil && !apply.IsAbsent(err) {
			return fmt.Errorf("list %s: %w", kind.Plural, err)
		}
		if err := addAll(observed, kind, list); err != nil {
			return err
		}
	}
	return nil
}

// observeEach adds those of the objects that exist and are not observed yet.
func (p *pass) observeEach(ctx context.Context, reader client.Reader, refs []operand.Ref, observed operand.Observed) error {
	for _, ref := range refs {
		if observed[ref] != nil {
			continue
		}
		obj := p.newObject(ref.Kind)
		if err := reader.Get(ctx, ref.Key(), obj); err == nil {
			observed[ref] = obj
		} else if !apierrors.IsNotFound(err) {
			return fmt.Errorf("read %s: %w", ref, err)
		}
	}
	return nil
}

// observeListed adds the selected objects that the cache lacks, because they are not labelled as ours.
func (p *pass) observeListed(ctx context.Context, listing operand.Listing, observed operand.Observed) error {
	unlabelled, err := labels.NewRequirement(ownership.OwnerLabel, selection.NotEquals, []string{operand.Owner.Operator})
	if err != nil {
		return err
	}
	list, selector := p.newList(listing.Kind), labels.SelectorFromSet(listing.Labels).Add(*unlabelled)
	if err := p.live.List(ctx, list, client.InNamespace(listing.Namespace), client.MatchingLabelsSelector{Selector: selector}); err != nil {
		return fmt.Errorf("list %s: %w", listing.Kind.Plural, err)
	}
	return addAll(observed, listing.Kind, list)
}

// observeCached adds the objects of a kind that bear our label.
func (p *pass) observeCached(ctx context.Context, kind *operand.Kind, observed operand.Observed) error {
	list := p.newList(kind)
	if err := p.cache.List(ctx, list); err != nil {
		return fmt.Errorf("list %s: %w", kind.Plural, err)
	}
	return addAll(observed, kind, list)
}

func addAll(observed operand.Observed, kind *operand.Kind, list client.ObjectList) error {
	return meta.EachListItem(list, func(item runtime.Object) error {
		if obj, ok := item.(client.Object); ok {
			observed.Add(kind, obj)
		}
		return nil
	})
}

// readMetadata asks the API server for an object. It returns nil if the object, or its kind, is gone.
func (r *reconciler) readMetadata(ctx context.Context, ref operand.Ref) (client.Object, error) {
	obj := newMetadata(ref)
	switch err := r.live.Get(ctx, ref.Key(), obj); {
	case apply.IsAbsent(err):
		return nil, nil //nolint:nilnil // Absence is an answer.
	case err != nil:
		return nil, fmt.Errorf("read %s: %w", ref, err)
	}
	return obj, nil
}

func newMetadata(ref operand.Ref) *metav1.PartialObjectMetadata {
	obj := &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Namespace: ref.Namespace, Name: ref.Name}}
	obj.SetGroupVersionKind(ref.Kind.GVK())
	return obj
}

// newObject returns an empty object, which is unstructured if we have no Go type for the kind.
func (r *reconciler) newObject(kind *operand.Kind) client.Object {
	typed, _ := r.live.Scheme().New(kind.GVK())
	if obj, ok := typed.(client.Object); ok {
		return obj
	}
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(kind.GVK())
	return obj
}

func (r *reconciler) newList(kind *operand.Kind) client.ObjectList {
	typed, _ := r.live.Scheme().New(kind.ListGVK())
	if list, ok := typed.(client.ObjectList); ok {
		return list
	}
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(kind.ListGVK())
	return list
}
