package catalog

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

func input() operand.Input {
	return operand.Input{Settings: operand.Settings{Architecture: "amd64"}, SSP: &sspv1.SSP{}, Namespaces: []string{"openshift", "former"}}
}

func ours[T client.Object](obj T) T {
	operand.Owner.Mark(obj, &sspv1.SSP{})
	return obj
}

func wantFor(plan operand.Plan, ref operand.Ref) (operand.Want, bool) {
	if i := slices.IndexFunc(plan.Wants, func(w operand.Want) bool { return w.Ref() == ref }); i >= 0 {
		return plan.Wants[i], true
	}
	return operand.Want{}, false
}
