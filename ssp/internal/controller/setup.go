package controller

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/doorbell"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/webhook"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiregistration.k8s.io,resources=apiservices,resourceNames=v1.template.openshift.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,verbs=create
// +kubebuilder:rbac:groups=coordination.k8s.io,namespace=kubevirt-hyperconverged,resources=leases,resourceNames=ssp-operator,verbs=get;update

// Setup adds the controller to the manager, with the watches that the operands ask for.
func Setup(mgr ctrl.Manager, env manager.Environment, settings operand.Settings) error {
	settings.Namespace, settings.CertLifetime = env.Namespace, env.Webhooks.CertLifetime
	live, optional := mgr.GetClient(), crdwatch.NewSet(mgr)
	cache := &namedCaches{Reader: optional, scheme: mgr.GetScheme(), byName: map[objectID]client.Reader{}}
	webhooks, err := admission.Serve(mgr, env, webhook.Hook(live))
	if err != nil {
		return err
	}
	r := &reconciler{
		webhooks:  webhooks,
		live:      live,
		cache:     cache,
		applier:   apply.NewCached(live, cache, operand.Owner),
		optional:  map[*operand.Kind]*crdwatch.Kind{},
		handovers: handovers{byUID: map[types.UID]handover{}},
		version:   env.Version,
		settings:  settings,
	}

	// Only metadata is cached, so a spec that does not decode cannot stop the informer.
	b := ctrl.NewControllerManagedBy(mgr).Named("ssp").WithOptions(manager.ControllerOptions()).
		WatchesMetadata(&sspv1.SSP{}, manager.EnqueueSelf()).
		WatchesMetadata(&sspv1.SSP{}, handler.EnqueueRequestsFromMapFunc(r.otherSSPs)).
		WatchesRawSource(webhooks.Changes(r.allSSPs))

	if err := r.watchOptionalKinds(b, optional); err != nil {
		return err
	}
	r.watchOwnedKinds(b)
	if err := errors.Join(r.watchConsultedKinds(b, optional), r.watchNamed(b, mgr, cache), r.watchSubscriptions(b, mgr), r.registerMetrics()); err != nil {
		return err
	}
	return b.Complete(r)
}

func (r *reconciler) watchOptionalKinds(b *builder.Builder, set *crdwatch.Set) error {
	for _, kind := range operand.OptionalKinds() {
		watched, err := set.Add(crdwatch.Options{
			CRD:             kind.CRD(),
			Object:          r.newObject(kind),
			MayBeAggregated: strings.HasSuffix(kind.Version.Group, ".openshift.io"),
			Uncached:        !slices.Contains(operand.OwnedKinds(), kind),
			Selector:        ownership.Selector(operand.Owner.Operator),
		})
		if err != nil {
			return err
		}
		r.optional[kind] = watched
		b.WatchesRawSource(watched.Changes(r.allSSPs))
	}
	return nil
}

// watchConsultedKinds caches them unstructured, so that a spec which does not decode cannot stop an informer.
func (r *reconciler) watchConsultedKinds(b *builder.Builder, set *crdwatch.Set) error {
	for _, kind := range operand.ConsultedKinds() {
		obj := &unstructured.Unstructured{}
		obj.SetGroupVersionKind(kind.GVK())
		watched, err := set.Add(crdwatch.Options{CRD: kind.CRD(), Object: obj})
		if err != nil {
			return err
		}
		b.WatchesRawSource(watched.Changes(r.allSSPs)).WatchesRawSource(watched.Objects(r.wakeAll()))
	}
	return nil
}

func (r *reconciler) watchOwnedKinds(b *builder.Builder) {
	for _, kind := range operand.OwnedKinds() {
		if watched, optional := r.optional[kind]; optional {
			b.WatchesRawSource(watched.Objects(r.wakeAll()))
		} else {
			b.Watches(r.newObject(kind), r.wakeAll())
		}
	}
}

func (r *reconciler) watchNamed(b *builder.Builder, mgr ctrl.Manager, caches *namedCaches) error {
	for _, op := range operand.All {
		for _, ref := range op.Named(r.settings) {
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
	for _, subscription := range operand.Subscriptions() {
		bell, err := doorbell.New(mgr, subscription.Kind.Resource(), subscription.FieldSelector)
		if err != nil {
			return err
		}
		b.WatchesRawSource(bell.Source(func(ctx context.Context, _ *metav1.PartialObjectMetadata) []reconcile.Request {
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
	list, err := r.listCached(ctx)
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
