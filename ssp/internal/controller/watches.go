package controller

import (
	"slices"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

const delayPerImage = 3 * time.Millisecond

var (
	// resources keeps only metadata, since a tenant may make any number.
	resources = cache.Scope{Kind: sspKind}
	// ours selects the objects that bear our label.
	ours = client.MatchingLabelsSelector{Selector: ownership.Selector(operand.Owner.Operator)}
)

// sources returns all that starts a pass.
func (r *reconciler) sources() []source.Source {
	var optional []kube.Kind
	for _, kind := range catalog.OptionalKinds() {
		optional = append(optional, kind.Kind)
	}
	sources := r.resourceSources(pass.EnqueueSelf, r.enqueueOthers)
	for _, scope := range fixedScopes(r.settings) {
		sources = append(sources, r.cache.Source(scope, r.handlerFor(scope)))
		if scope.Optional {
			optional = append(optional, scope.Kind)
		}
	}
	return append(sources,
		r.cache.Kinds(r.enqueueAll, optional...),
		r.cache.FailuresChanged.Source(r.enqueueAll),
		r.webhooks.Changed.Source(r.enqueueAll),
		r.specScopes)
}

// resourceSources follow the SSP resources. Those in the operator's own namespace are kept whole, and so cost no read.
func (r *reconciler) resourceSources(handlers ...cache.Handler) []source.Source {
	own := cache.Scope{Kind: sspKind, Namespace: r.settings.Namespace, Keep: cache.Whole}
	sources := []source.Source{r.cache.Source(own, handlers...)}
	for _, handle := range handlers {
		sources = append(sources, r.cache.Source(resources, handle.If(func(change cache.Change) bool { return change.Key.Namespace != own.Namespace })))
	}
	return sources
}

// fixedScopes returns what the operands ask to see, whatever the spec says.
func fixedScopes(settings operand.Settings) (scopes []cache.Scope) {
	add := func(kind *operand.Kind, scope cache.Scope) {
		scope.Kind, scope.Optional = kind.Kind, kind.Custom
		scopes = append(scopes, scope)
	}
	for _, kind := range catalog.OwnedKinds() {
		add(kind, cache.Scope{Labels: ours.String(), Keep: cache.Whole})
	}
	for _, kind := range catalog.ConsultedKinds() {
		add(kind, cache.Scope{Keep: cache.Whole})
	}
	for _, op := range catalog.All {
		for _, ref := range op.NamedObjects(settings) { // RBAC lets SSP see no other of their kinds.
			add(ref.Kind, cache.Scope{Namespace: ref.Namespace, Name: ref.Name, Keep: cache.Whole})
		}
	}
	for _, followed := range catalog.Subscriptions(settings) {
		add(followed.Kind, cache.Scope{Namespace: followed.Namespace, Name: followed.Name})
	}
	return scopes
}

// scopesOf returns what else they must see for a spec. Each namespace is followed by its name, so that a cluster's others cost nothing.
func scopesOf(input operand.Input) (scopes []cache.Scope) {
	for _, name := range append(slices.Clip(input.Namespaces), input.Namespace) {
		scopes = append(scopes, cache.Scope{Kind: operand.Namespace.Kind, Name: name, Keep: cache.Whole})
	}
	subscriptions := catalog.Subscriptions(input.Settings)
	for _, listing := range catalog.Listings(input) {
		isFollowed := slices.Contains(subscriptions, operand.Subscription{Kind: listing.Kind, Namespace: listing.Namespace})
		if isFollowed || !slices.Contains(input.Namespaces, listing.Namespace) {
			continue
		}
		scope := cache.Scope{Kind: listing.Kind.Kind, Optional: listing.Kind.Custom, Namespace: listing.Namespace}
		if !listing.FollowsAll {
			scope.Labels = listing.Selector.String()
		}
		scopes = append(scopes, scope)
	}
	return scopes
}

// handlerFor lets the changes of images share a pass, the longer the more images there are.
// Each pass plans them all, so a pass for each change would cost the square of their number.
func (r *reconciler) handlerFor(scope cache.Scope) cache.Handler {
	if !slices.ContainsFunc(golden.PerImageKinds, func(kind *operand.Kind) bool { return kind.Kind == scope.Kind }) {
		return r.enqueueAll
	}
	return func(change cache.Change, queue cache.Queue) {
		r.enqueueAll(change, cache.Delayed(queue, time.Duration(r.images.Load())*delayPerImage))
	}
}

// enqueueAll asks for a pass over every SSP resource. A child's marks cannot be trusted to name its parent.
func (r *reconciler) enqueueAll(_ cache.Change, queue cache.Queue) {
	r.enqueueOthers(cache.Change{}, queue)
}

// enqueueOthers lets the next in line take over from a resource that has changed.
func (r *reconciler) enqueueOthers(change cache.Change, queue cache.Queue) {
	for _, key := range r.cache.Keys(resources) {
		if key != change.Key {
			queue.Add(reconcile.Request{NamespacedName: key})
		}
	}
}

// isServed is also true while the kind's CRD is being deleted.
func (r *reconciler) isServed(kind *operand.Kind) bool {
	return !kind.Custom || r.cache.IsServed(kind.Kind)
}
