package controller

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/election"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/webhook"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiregistration.k8s.io,resources=apiservices,resourceNames=v1.template.openshift.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,resourceNames=ssp-operator,verbs=get;update;delete
// +kubebuilder:rbac:groups=coordination.k8s.io,resources=leases,resourceNames=ssp-operator,verbs=get
// +kubebuilder:rbac:groups=events.k8s.io,resources=events,verbs=create;patch

// Setup adds the controller to the manager, with the watches that the operands ask for.
// It serves an SSP resource in the operator's own namespace, or in one of the further ones.
func Setup(mgr ctrl.Manager, env manager.Environment, settings operand.Settings, furtherNamespaces []string) error {
	settings.Namespace, settings.CertLifetime = env.Namespace, env.Webhooks.CertLifetime
	live, optional, scope := mgr.GetClient(), crdwatch.NewSet(mgr), append(election.Scope{env.Namespace}, furtherNamespaces...)
	cache := &namedCaches{Reader: optional, scheme: mgr.GetScheme(), byName: map[objectID]client.Reader{}}
	webhooks, err := admission.Serve(mgr, env, webhook.Hook(live, scope))
	if err != nil {
		return err
	}
	writer, err := pass.NewWriter(pass.Options{
		Name: "ssp", Live: live, Cache: cache, Owner: operand.Owner, Events: mgr.GetEventRecorder(env.Name), Vitals: env.Vitals,
	})
	if err != nil {
		return err
	}
	env.Readiness.Add("status", env.Vitals.Err)
	r := &reconciler{
		writer: writer, live: live, cache: cache, webhooks: webhooks, version: env.Version, settings: settings, scope: scope,
		optional: map[*operand.Kind]*crdwatch.Kind{}, handovers: handovers{byUID: map[types.UID]handover{}},
	}

	// Only metadata is cached, so a spec that does not decode cannot stop the informer.
	b := ctrl.NewControllerManagedBy(mgr).Named("ssp").WithOptions(pass.ControllerOptions()).
		WatchesMetadata(&sspv1.SSP{}, pass.EnqueueSelf()).
		WatchesMetadata(&sspv1.SSP{}, handler.EnqueueRequestsFromMapFunc(r.otherSSPs)).
		WatchesRawSource(webhooks.Changes(r.allSSPs)).
		WatchesRawSource(env.Vitals.Changes(r.allSSPs))
	if err := errors.Join(
		r.watchOptionalKinds(b, optional), r.watchConsultedKinds(b, optional), r.watchNamed(b, mgr, cache), r.watchSubscriptions(b, mgr), r.registerMetrics(),
		followTLSProfile(mgr, env, scope),
	); err != nil {
		return err
	}
	return b.Complete(r)
}

// watchOptionalKinds covers the owned kinds too, which are all optional.
func (r *reconciler) watchOptionalKinds(b *builder.Builder, set *crdwatch.Set) error {
	for _, kind := range catalog.OptionalKinds() {
		isOwned := slices.Contains(catalog.OwnedKinds(), kind)
		watched, err := set.Add(crdwatch.Options{
			CRD: kind.CRDName(), Object: kind.Empty(), MayBeAggregated: kind.MayBeAggregated,
			Uncached: !isOwned, Selector: ownership.Selector(operand.Owner.Operator),
		})
		if err != nil {
			return err
		}
		r.optional[kind] = watched
		if b.WatchesRawSource(watched.Changes(r.allSSPs)); isOwned {
			b.WatchesRawSource(watched.Objects(r.wakeAll()))
		}
	}
	return nil
}

// watchConsultedKinds caches them unstructured, so that a spec which does not decode cannot stop an informer.
func (r *reconciler) watchConsultedKinds(b *builder.Builder, set *crdwatch.Set) error {
	for _, kind := range catalog.ConsultedKinds() {
		watched, err := set.Add(crdwatch.Options{CRD: kind.CRDName(), Object: kind.Empty()})
		if err != nil {
			return err
		}
		b.WatchesRawSource(watched.Changes(r.allSSPs)).WatchesRawSource(watched.Objects(r.wakeAll()))
	}
	return nil
}

func (r *reconciler) watchNamed(b *builder.Builder, mgr ctrl.Manager, caches *namedCaches) error {
	for _, op := range catalog.All {
		for _, ref := range op.NamedObjects(r.settings) {
			cache, err := caches.add(mgr, ref)
			if err != nil {
				return err
			}
			b.WatchesRawSource(source.Kind(cache, r.newObject(ref.Kind), r.wakeAll()))
		}
	}
	return nil
}

func (r *reconciler) watchSubscriptions(b *builder.Builder, mgr ctrl.Manager) error {
	for _, subscription := range catalog.Subscriptions() {
		objects, err := watch.New(mgr, subscription.Kind.Resource(), subscription.FieldSelector)
		if err != nil {
			return err
		}
		b.WatchesRawSource(objects.Source(func(ctx context.Context, _ *metav1.PartialObjectMetadata) []reconcile.Request {
			return r.allSSPs(ctx)
		}))
	}
	return nil
}

func (r *reconciler) wakeAll() handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, _ client.Object) []reconcile.Request { return r.allSSPs(ctx) })
}

// allSSPs asks for a pass over every SSP resource. A child's marks cannot be trusted to name its parent.
func (r *reconciler) allSSPs(ctx context.Context) []reconcile.Request {
	list, err := election.ListCached(ctx, r.cache)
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
