package olm

import (
	"context"

	operatorsv2 "github.com/operator-framework/api/pkg/operators/v2"
	"github.com/operator-framework/operator-lib/conditions"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// outsidePod is the Upgradeable condition for an operator that runs as a plain process.
// operator-lib's own implementation takes its namespace from a file that only a pod has.
type outsidePod struct {
	client client.Client
	key    client.ObjectKey
}

func (o outsidePod) Set(ctx context.Context, status metav1.ConditionStatus, options ...conditions.Option) error {
	var resource operatorsv2.OperatorCondition
	if err := o.client.Get(ctx, o.key, &resource); err != nil {
		return err
	}
	condition := metav1.Condition{Type: operatorsv2.Upgradeable, Status: status}
	for _, option := range options {
		option(&condition)
	}
	meta.SetStatusCondition(&resource.Spec.Conditions, condition)
	return o.client.Update(ctx, &resource)
}
