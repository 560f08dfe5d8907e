package installer

import (
	"context"
	"errors"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/crds"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
)

// Setup adds the controller of the CDI resource.
func Setup(mgr ctrl.Manager, env manager.Environment, c *cluster.Cluster, webhooks *admission.Server) error {
	definitions, err := crds.Load()
	if err != nil {
		return err
	}
	writer, err := pass.NewWriter(pass.Options{
		Name: "cdi-crds", Live: mgr.GetClient(), Owner: crdOwner, Events: mgr.GetEventRecorder(env.Name), Vitals: env.Vitals,
		Timings: env.Timings,
	})
	if err != nil {
		return err
	}
	env.Readiness.Add("status", env.Vitals.Err)
	r := &reconciler{Cluster: c, crdWriter: writer, webhooks: webhooks, crds: definitions, version: env.Version}

	w := watches{cache: mgr.GetCache()}
	builder := ctrl.NewControllerManagedBy(mgr).Named("installer").WithOptions(pass.ControllerOptions(env.Timings)).
		Watches(kinds.CDI.Empty(), pass.EnqueueSelf()).
		Watches(kinds.CDI.Empty(), handler.EnqueueRequestsFromMapFunc(w.others)).
		WatchesRawSource(env.Vitals.Changes(w.all)).
		WatchesRawSource(webhooks.Changes(w.all)).
		WatchesRawSource(c.StorageClasses.Source(w.onChange))

	for name, kind := range c.Kinds() {
		// An uncached watch also sees a CRD that is someone else's, or has lost its labels.
		crd, err := watch.New(mgr, kube.CRD.Resource(), "metadata.name="+name)
		if err != nil {
			return err
		}
		builder = builder.
			WatchesRawSource(crd.Source(w.onChange)).
			WatchesRawSource(kind.Changes(w.all)).
			WatchesRawSource(kind.Objects(handler.EnqueueRequestsFromMapFunc(w.reportingOn(kind))))
	}
	return errors.Join(builder.Complete(r), followTLSProfile(mgr, env))
}

// watches finds the CDI resources that an event concerns.
type watches struct {
	cache client.Reader
}

func (w watches) all(ctx context.Context) []ctrl.Request {
	return w.where(ctx, func(metav1.Object) bool { return true })
}

func (w watches) onChange(ctx context.Context, _ *metav1.PartialObjectMetadata) []ctrl.Request {
	return w.all(ctx)
}

// others returns the resources that may take the place of the one that changed.
func (w watches) others(ctx context.Context, changed client.Object) []ctrl.Request {
	return w.where(ctx, func(cdi metav1.Object) bool { return cdi.GetName() != changed.GetName() })
}

// reportingOn wakes the installer only for the settings that it keeps, and for objects that its status may name:
// those that hold up a deletion, and crons in a fight. An update maps both the old and the new object.
func (w watches) reportingOn(kind *crdwatch.Kind) handler.MapFunc {
	return func(ctx context.Context, obj client.Object) []ctrl.Request {
		cron, _ := obj.(*unstructured.Unstructured)
		isSetting := kind.CRD() == cdiv1.CDIConfigCRDName || kind.CRD() == cdiv1.StorageProfileCRDName
		if isSetting || kind.State() == crdwatch.Terminating || kind.CRD() == cdiv1.DataImportCronCRDName && fightOf(cron).Found() {
			return w.all(ctx)
		}
		return w.where(ctx, kube.Deleting)
	}
}

// where fails only while the cache is starting. Each resource then gets an event of its own.
func (w watches) where(ctx context.Context, concerned func(metav1.Object) bool) []ctrl.Request {
	cached := kinds.CDI.EmptyList()
	_ = w.cache.List(ctx, cached)
	var requests []ctrl.Request
	for _, item := range cached.Items {
		if concerned(&item) {
			requests = append(requests, ctrl.Request{NamespacedName: client.ObjectKeyFromObject(&item)})
		}
	}
	return requests
}
