// Package olm tells the Operator Lifecycle Manager whether it may upgrade the operator.
package olm

import (
	"context"
	"fmt"

	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	"github.com/operator-framework/operator-lib/conditions"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"

	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
)

// +kubebuilder:rbac:groups=operators.coreos.com,resources=operatorconditions,verbs=list;watch
// +kubebuilder:rbac:groups=operators.coreos.com,resources=operatorconditions,verbs=get;update,namespace=kubevirt-hyperconverged

// AddToScheme registers OLM's OperatorCondition.
var AddToScheme = operatorsv2.AddToScheme

// Setup keeps Upgradeable in the named OperatorCondition equal to the HyperConverged's.
// The name is empty if OLM did not install the operator, and then there is nothing to do.
func Setup(mgr ctrl.Manager, namespace, name string) error {
	if name == "" {
		return nil
	}
	upgradeable, err := conditions.InClusterFactory{Client: mgr.GetClient()}.NewCondition(operatorsv2.ConditionType(operatorsv2.Upgradeable))
	if err != nil {
		upgradeable = outsidePod{client: mgr.GetClient(), key: client.ObjectKey{Namespace: namespace, Name: name}}
	}
	condition, err := watch.New(mgr, operatorsv2.GroupVersion.WithResource("operatorconditions"), "metadata.name="+name)
	if err != nil {
		return err
	}

	served := []ctrl.Request{{NamespacedName: stored.Key(namespace)}}
	return ctrl.NewControllerManagedBy(mgr).
		Named("operatorcondition").
		WithOptions(pass.ControllerOptions()).
		Watches(stored.Kind.Empty(), handler.EnqueueRequestsFromMapFunc(func(context.Context, client.Object) []ctrl.Request { return served })).
		WatchesRawSource(condition.Source(func(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request { return served })).
		Complete(reconciler{cache: mgr.GetCache(), upgradeable: upgradeable})
}

type reconciler struct {
	cache       client.Reader
	upgradeable conditions.Condition
}

func (r reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	hc, err := stored.Get(ctx, r.cache, req.NamespacedName)
	if client.IgnoreNotFound(err) != nil {
		return ctrl.Result{}, err
	}
	wanted := health.Upgradeable(hc.HyperConverged)

	// Set always writes. Get fails for a condition that is not there yet; any other failure recurs in Set.
	actual, err := r.upgradeable.Get(ctx)
	if err == nil && actual.Status == wanted.Status && actual.Reason == wanted.Reason && actual.Message == wanted.Message {
		return ctrl.Result{}, nil
	}
	if err := r.upgradeable.Set(ctx, wanted.Status, conditions.WithReason(wanted.Reason), conditions.WithMessage(wanted.Message)); err != nil {
		return manager.Retry(fmt.Errorf("set the OperatorCondition: %w", err))
	}
	return ctrl.Result{}, nil
}
