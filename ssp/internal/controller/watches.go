package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/client-go/util/workqueue"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/cached"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/election"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

const delayPerImage = 3 * time.Millisecond

// ours selects the objects that bear our label.
var ours = client.MatchingLabelsSelector{Selector: ownership.Selector(operand.Owner.Operator)}

// watch adds the controller, with all that the operands ask to see.
func (r *reconciler) watch(mgr ctrl.Manager, env manager.Environment) error {
	r.onDemand = watch.NewOnDemand(r.changesIn)
	w := watches{reconciler: r, set: crdwatch.NewSet(mgr)}
	w.builder = ctrl.NewControllerManagedBy(mgr).Named("ssp").WithOptions(pass.ControllerOptions(env.Timings)).
		WatchesMetadata(&sspv1.SSP{}, pass.EnqueueSelf()).
		WatchesMetadata(&sspv1.SSP{}, handler.EnqueueRequestsFromMapFunc(r.otherSSPs)).
		WatchesRawSource(r.cached.Source(cached.Scope{Kind: sspKind}, r.onSSP)).
		WatchesRawSource(r.onDemand).
		WatchesRawSource(r.webhooks.Changes(r.allSSPs)).
		WatchesRawSource(env.Vitals.Changes(r.allSSPs))

	var errs []error
	for _, kind := range catalog.OptionalKinds() {
		errs = append(errs, w.follow(kind))
	}
	for _, kind := range catalog.OwnedKinds() {
		errs = append(errs, w.cache(kind, cached.Scope{Labels: ours.String(), Whole: true}))
	}
	for _, kind := range catalog.ConsultedKinds() {
		errs = append(errs, w.cache(kind, cached.Scope{Whole: true}))
	}
	for _, op := range catalog.All {
		for _, ref := range op.NamedObjects(r.settings) { // RBAC lets SSP see no other of their kinds.
			errs = append(errs, w.cache(ref.Kind, cached.Scope{Namespace: ref.Namespace, Name: ref.Name, Whole: true}))
		}
	}
	for _, followed := range catalog.Subscriptions(r.settings) {
		errs = append(errs, w.cache(followed.Kind, cached.Scope{Namespace: followed.Namespace, Name: followed.Name}))
	}
	return errors.Join(append(errs, w.builder.Complete(r))...)
}

type watches struct {
	*reconciler
	builder *builder.Builder
	set     *crdwatch.Set
}

// follow starts a pass whenever a kind comes or goes.
func (w watches) follow(kind *operand.Kind) (err error) {
	if w.optional[kind] == nil {
		if w.optional[kind], err = w.set.AddUncached(kind.Kind); err != nil {
			return err
		}
		w.builder.WatchesRawSource(w.optional[kind].Changes(w.allSSPs))
	}
	return nil
}

// cache keeps a scope of the kind in memory while that is served, and starts a pass when it changes.
func (w watches) cache(kind *operand.Kind, scope cached.Scope) error {
	scope.Kind = kind.Kind
	changes := w.changesIn(scope)
	if kind.Custom {
		if err := w.follow(kind); err != nil {
			return err
		}
		changes = w.optional[kind].WhileServed(changes)
	}
	w.builder.WatchesRawSource(changes)
	return nil
}

// changesIn starts a pass when the scope changes. Changes of images share one, the longer the more images there are.
// Each pass plans them all, so a pass for each change would cost the square of their number.
func (r *reconciler) changesIn(scope cached.Scope) source.Source {
	if !slices.ContainsFunc(golden.PerImageKinds, func(kind *operand.Kind) bool { return kind.Kind == scope.Kind }) {
		return r.cached.Source(scope, r.onCached)
	}
	return source.Func(func(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
		r.cached.Watch(ctx, scope, func(cached.Change) {
			for _, request := range r.allSSPs(ctx) {
				queue.AddAfter(request, time.Duration(r.images.Load())*delayPerImage)
			}
		})
		return nil
	})
}

// watchWhatTheSpecNames follows each namespace by its name, so that a cluster's others cost nothing.
func (s *run) watchWhatTheSpecNames() error {
	s.images.Store(int64(len(s.ssp.Spec.CommonTemplates.DataImportCronTemplates)))
	var scopes []cached.Scope
	for _, name := range append(slices.Clip(s.input.Namespaces), s.settings.Namespace) {
		scopes = append(scopes, cached.Scope{Kind: operand.Namespace.Kind, Name: name, Whole: true})
	}
	subscriptions := catalog.Subscriptions(s.settings)
	for _, listing := range catalog.Listings(s.input) {
		isFollowed := slices.Contains(subscriptions, operand.Subscription{Kind: listing.Kind, Namespace: listing.Namespace})
		if isFollowed || !s.isServed(listing.Kind) || !slices.Contains(s.input.Namespaces, listing.Namespace) {
			continue
		}
		scope := cached.Scope{Kind: listing.Kind.Kind, Namespace: listing.Namespace}
		if !listing.FollowsAll {
			scope.Labels = listing.Selector.String()
		}
		scopes = append(scopes, scope)
	}
	return s.onDemand.Keep(scopes...)
}

// stopWatchingTheSpec is for when no pass will fit those watches again. One whose kind goes would keep trying.
func (r *reconciler) stopWatchingTheSpec() error { return r.onDemand.Keep() }

// isServed is also true while the kind's CRD is being deleted.
func (r *reconciler) isServed(kind *operand.Kind) bool {
	return !kind.Custom || r.optional[kind].State() != crdwatch.Absent
}

func (r *reconciler) onCached(ctx context.Context, _ cached.Change) []reconcile.Request {
	return r.allSSPs(ctx)
}

// onSSP leaves the operator's own writes to pass.EnqueueSelf, which puts them through the back-off.
func (r *reconciler) onSSP(ctx context.Context, change cached.Change) []reconcile.Request {
	if change.Known {
		return nil
	}
	return r.allSSPs(ctx)
}

// allSSPs asks for a pass over every SSP resource. A child's marks cannot be trusted to name its parent.
func (r *reconciler) allSSPs(ctx context.Context) []reconcile.Request {
	list, err := election.ListCached(ctx, r.ssps)
	if err != nil {
		// The informer is not up yet, and will announce them all when it is.
		log.FromContext(ctx).V(1).Info("Cannot list the SSP resources", "error", err)
	}
	var requests []reconcile.Request
	for _, ssp := range list.Items {
		requests = append(requests, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(&ssp)})
	}
	return requests
}

// otherSSPs lets the next in line take over.
func (r *reconciler) otherSSPs(ctx context.Context, changed client.Object) []reconcile.Request {
	return slices.DeleteFunc(r.allSSPs(ctx), func(request reconcile.Request) bool {
		return request.NamespacedName == client.ObjectKeyFromObject(changed)
	})
}
