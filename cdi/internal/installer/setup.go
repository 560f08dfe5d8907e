package installer

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/crds"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/doorbell"
	"keelson.dev/shared/manager"
)

// Setup adds the controller of the CDI resource, for an operator of the given version.
func Setup(mgr ctrl.Manager, cluster *stub.Cluster, webhooks *admission.Server, version string) error {
	definitions, err := crds.Load()
	if err != nil {
		return err
	}
	live := mgr.GetClient()
	r := &reconciler{
		live: live, cluster: cluster, applier: apply.New(live, crdOwner),
		settingsApplier: apply.NewCached(cluster.Live, cluster.Cache, stub.ControllerOwner),
		events:          mgr.GetEventRecorder(stub.Operator), webhooks: webhooks, crds: definitions, version: version,
	}
	if err := r.applier.RegisterMetrics("cdi-crds"); err != nil {
		return err
	}

	w := watches{cache: mgr.GetCache()}
	untyped := &unstructured.Unstructured{}
	untyped.SetGroupVersionKind(cdiKind)
	builder := ctrl.NewControllerManagedBy(mgr).Named("installer").WithOptions(manager.ControllerOptions()).
		Watches(untyped, manager.EnqueueSelf()).
		Watches(untyped, handler.EnqueueRequestsFromMapFunc(w.others)).
		WatchesRawSource(webhooks.Changes(w.all)).
		WatchesRawSource(cluster.StorageClasses.Source(w.onChange))

	for name, kind := range cluster.Kinds() {
		// A bell also rings for a CRD that is someone else's, or has lost its labels.
		bell, err := doorbell.New(mgr, apiextensionsv1.SchemeGroupVersion.WithResource("customresourcedefinitions"), "metadata.name="+name)
		if err != nil {
			return err
		}
		builder = builder.
			WatchesRawSource(bell.Source(w.onChange)).
			WatchesRawSource(kind.Changes(w.all)).
			WatchesRawSource(kind.Objects(handler.EnqueueRequestsFromMapFunc(w.reportingOn(kind))))
	}
	return builder.Complete(r)
}

// watches finds the CDI resources that an event concerns.
type watches struct {
	cache client.Reader
}

func (w watches) all(ctx context.Context) []ctrl.Request {
	return w.where(ctx, func(resource) bool { return true })
}

func (w watches) onChange(ctx context.Context, _ *metav1.PartialObjectMetadata) []ctrl.Request {
	return w.all(ctx)
}

// others returns the resources that may take the place of the one that changed.
func (w watches) others(ctx context.Context, changed client.Object) []ctrl.Request {
	return w.where(ctx, func(cdi resource) bool { return cdi.Name != changed.GetName() })
}

// reportingOn wakes the installer only for the settings that it keeps, and for objects that its status may name:
// those that hold up a deletion, and crons in a fight. An update maps both the old and the new object.
func (w watches) reportingOn(kind *crdwatch.Kind) handler.MapFunc {
	return func(ctx context.Context, obj client.Object) []ctrl.Request {
		cron, isCron := obj.(*cdiv1.DataImportCron)
		isSetting := kind.CRD() == cdiv1.CDIConfigCRDName || kind.CRD() == cdiv1.StorageProfileCRDName
		if isSetting || kind.State() == crdwatch.Terminating || isCron && conditions.IsTrue(cron.Status.Conditions, conditions.OwnershipContested) {
			return w.all(ctx)
		}
		return w.where(ctx, func(cdi resource) bool { return stub.Deleting(cdi) })
	}
}

// where fails only while the cache is starting. Each resource then gets an event of its own.
func (w watches) where(ctx context.Context, concerned func(resource) bool) []ctrl.Request {
	cached, _ := listCached(ctx, w.cache)
	var requests []ctrl.Request
	for _, item := range cached.Items {
		if cdi := newResource(item.Object); concerned(cdi) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(cdi)})
		}
	}
	return requests
}
