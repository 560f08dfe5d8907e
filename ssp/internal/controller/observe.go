package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/operand"
)

func (r *reconciler) observePresences() operand.Presences {
	presences := operand.Presences{}
	for _, kind := range catalog.OptionalKinds() {
		presences[kind] = r.cache.Presence(kind.Kind)
	}
	return presences
}

// confirmPresences returns a conflict if the API server contradicts that a kind is gone or going, or that it is not.
func (s *run) confirmPresences(ctx context.Context) error {
	for kind, assumed := range s.presences {
		if presence, err := s.cache.ConfirmPresence(ctx, kind.Kind); err != nil {
			return err
		} else if presence.IsGoing() != assumed.IsGoing() {
			return kube.Stale(kube.CRD, kind.CRDName())
		}
	}
	return nil
}

// observe gathers all that an operand must see, or fails: a partial view would pass for absent objects.
func (s *run) observe(ctx context.Context, reader client.Reader, op operand.Operand) (operand.Observed, error) {
	observed := operand.Observed{}
	var errs []error
	for _, kind := range op.Owns {
		errs = append(errs, s.observeOwned(ctx, reader, kind, observed))
	}
	for _, kind := range op.Consults {
		errs = append(errs, s.observeConsulted(ctx, reader, kind, observed))
	}
	errs = append(errs, s.observeEach(ctx, reader, op.NamedObjects(s.settings), observed))
	if op.Reads != nil {
		errs = append(errs, s.observeEach(ctx, reader, op.Reads(s.input), observed))
	}
	if op.Lists != nil {
		for _, listing := range op.Lists(s.input) {
			errs = append(errs, s.observeListed(ctx, reader, listing, observed))
		}
	}
	return observed, errors.Join(errs...)
}

// observeAbandoned finds what an operand has left behind, of the kinds that are still there.
func (s *run) observeAbandoned(ctx context.Context, p *pass.Pass, op operand.Operand) operand.Observed {
	observed := operand.Observed{}
	for _, kind := range op.Owns {
		if !s.isServed(kind) {
			continue
		}
		if err := s.observeOwned(ctx, s.cache, kind, observed); !kube.IsAbsent(err) {
			p.Check(err)
		}
	}
	p.Check(s.observeEach(ctx, s.cache, op.NamedObjects(s.settings), observed))
	return observed
}

// observeOwned adds the objects of a kind that are proven to be ours. Anyone can give an object our label,
// so no other is decoded into a Go type.
func (s *run) observeOwned(ctx context.Context, reader client.Reader, kind *operand.Kind, observed operand.Observed) error {
	if kind.OnlyMetadata {
		proven, err := s.listProven(ctx, reader, kind)
		for _, obj := range proven {
			observed.Add(kind, obj)
		}
		return err
	}
	list := kind.EmptyList()
	if err := reader.List(ctx, list, ours); err != nil {
		return fmt.Errorf("list %s: %w", kind.Plural, err)
	}
	for i := range list.Items {
		stored, typed := &list.Items[i], s.newObject(kind)
		switch _, untyped := typed.(*unstructured.Unstructured); {
		case !s.input.Proves(kind, stored):
		case untyped:
			observed.Add(kind, stored)
		default:
			if err := decode.Into(stored.Object, typed); err != nil {
				return fmt.Errorf("read %s: %w", kind.RefTo(stored), err)
			}
			observed.Add(kind, typed)
		}
	}
	return nil
}

// listProven returns the metadata of the objects of a kind that are proven to be ours.
func (s *run) listProven(ctx context.Context, reader client.Reader, kind *operand.Kind) ([]*metav1.PartialObjectMetadata, error) {
	labelled, err := kube.Collect(kube.Each(ctx, reader, kind.Kind, ours))
	return slices.DeleteFunc(labelled, func(obj *metav1.PartialObjectMetadata) bool { return !s.input.Proves(kind, obj) }), err
}

// observeConsulted adds all objects of a kind, if it is served.
func (s *run) observeConsulted(ctx context.Context, reader client.Reader, kind *operand.Kind, observed operand.Observed) error {
	if !s.isServed(kind) {
		return nil
	}
	list := kind.EmptyList()
	if err := reader.List(ctx, list); err != nil && !kube.IsAbsent(err) {
		return fmt.Errorf("list %s: %w", kind.Plural, err)
	}
	for i := range list.Items {
		observed.Add(kind, &list.Items[i])
	}
	return nil
}

// observeEach adds those of the objects that exist and are not observed yet.
func (s *run) observeEach(ctx context.Context, reader client.Reader, refs []operand.Ref, observed operand.Observed) error {
	for _, ref := range refs {
		if observed.Exists(ref) {
			continue
		}
		obj := s.newObject(ref.Kind)
		if found, err := kube.Get(ctx, reader, ref.Kind.Kind, ref.Key(), obj); err != nil {
			return err
		} else if found {
			observed[ref] = obj
		}
	}
	return nil
}

// observeListed adds the metadata of the selected objects, if their kind is served.
func (s *run) observeListed(ctx context.Context, reader client.Reader, listing operand.Listing, observed operand.Observed) error {
	if !s.isServed(listing.Kind) {
		return nil
	}
	selector := client.MatchingLabelsSelector{Selector: listing.Selector}
	for obj, err := range kube.Each(ctx, reader, listing.Kind.Kind, client.InNamespace(listing.Namespace), selector) {
		if err != nil {
			return err
		}
		observed.Add(listing.Kind, obj)
	}
	return nil
}

// readMetadata asks the API server for an object. It returns nil if the object, or its kind, is gone.
func (r *reconciler) readMetadata(ctx context.Context, ref operand.Ref) (*metav1.PartialObjectMetadata, error) {
	return kube.GetMetadata(ctx, r.live, ref.Kind.Kind, ref.Key())
}

// newObject returns an empty object, which is unstructured if we have no Go type for the kind.
func (r *reconciler) newObject(kind *operand.Kind) client.Object {
	if kind.OnlyMetadata {
		return kind.Metadata()
	}
	typed, _ := r.cache.Scheme().New(kind.GroupVersionKind)
	if obj, ok := typed.(client.Object); ok {
		return obj
	}
	return kind.Empty()
}
