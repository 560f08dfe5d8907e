package olm

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
)

// +kubebuilder:rbac:groups="",resources=services,resourceNames=hco-operator-service,verbs=get;list;watch;patch,namespace=kubevirt-hyperconverged

// serviceName is that of the Service that both generations of OLM make for the webhooks.
const serviceName = "hco-operator-service"

// SetupService makes OLM's Service keep an unready pod, so that the webhooks also guard a stack that is failing.
// A bundle cannot ask for that. OLM applies only the ports and the selector, so it does not undo the change.
func SetupService(mgr ctrl.Manager, env manager.Environment) error {
	writer, err := pass.NewWriter(pass.Options{Name: "olmservice", Live: mgr.GetClient(), Owner: component.Owner, Timings: env.Timings})
	if err != nil {
		return err
	}
	services, err := watch.New(mgr, kube.Service.Resource(), "metadata.name="+serviceName)
	if err != nil {
		return err
	}
	service := []ctrl.Request{{NamespacedName: client.ObjectKey{Namespace: env.Namespace, Name: serviceName}}}
	return ctrl.NewControllerManagedBy(mgr).
		Named("olmservice").
		WithOptions(pass.ControllerOptions(env.Timings)).
		WatchesRawSource(services.In(env.Namespace).Source(func(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request { return service })).
		Complete(serviceReconciler{writer})
}

type serviceReconciler struct{ writer *pass.Writer }

func (r serviceReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.writer.Begin(req)
	service := &corev1.Service{}
	if found, err := kube.Get(ctx, r.writer.Live, kube.Service, req.NamespacedName, service); p.Check(err) && found {
		wanted := service.DeepCopy()
		wanted.Spec.PublishNotReadyAddresses = true
		p.Edit(ctx, apply.Edit{Before: service, After: wanted})
	}
	return p.Result()
}
