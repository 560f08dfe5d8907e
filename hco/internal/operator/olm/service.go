package olm

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups="",resources=services,resourceNames=hco-operator-service,verbs=get;list;watch;patch,namespace=kubevirt-hyperconverged

// serviceName is that of the Service that both generations of OLM make for the webhooks.
const serviceName = "hco-operator-service"

// SetupService makes OLM's Service keep an unready pod, so that the webhooks also guard a stack that is failing.
// A bundle cannot ask for that. OLM applies only the ports and the selector, so it does not undo the change.
func SetupService(env manager.Environment) error {
	writer, err := env.NewWriter(pass.Options{Name: "olmservice", Owner: component.Owner})
	if err != nil {
		return err
	}
	service := cache.Scope{Kind: kube.Service, Namespace: env.Namespace, Name: serviceName, Keep: cache.Whole}
	changes := env.Cache.Source(service, cache.Enqueue(ctrl.Request{NamespacedName: client.ObjectKey{Namespace: env.Namespace, Name: serviceName}}))
	return env.Add(manager.Controller{Name: "olmservice", Reconciler: serviceReconciler{writer}, Sources: []source.Source{changes}})
}

type serviceReconciler struct{ writer *pass.Writer }

func (r serviceReconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.writer.Begin(req)
	service := &corev1.Service{}
	if found, err := kube.Get(ctx, r.writer.Client, kube.Service, req.NamespacedName, service); p.Check(err) && found {
		wanted := service.DeepCopy()
		wanted.Spec.PublishNotReadyAddresses = true
		p.Edit(ctx, apply.Edit{Before: service, After: wanted})
	}
	return p.Result()
}
