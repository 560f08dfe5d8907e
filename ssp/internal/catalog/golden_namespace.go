package catalog

import (
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/shared/apply"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch;create
// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kubevirt-os-images,verbs=patch

// goldenNamespace is where the golden images live. Users keep volumes and pull secrets there, so the
// operand does not own the kind, and nothing ever deletes the namespace.
var goldenNamespace = operand.Operand{
	Name:         "golden namespace",
	Prerequisite: true,
	App:          operand.DataSourcesApp,
	Reads:        func(operand.Input) []operand.Ref { return []operand.Ref{operand.GoldenNamespace} },
	Decide:       planGoldenNamespace,
}

func planGoldenNamespace(_ operand.Input, observed operand.Observed) operand.Plan {
	if observed.IsForeign(operand.GoldenNamespace) {
		return operand.Plan{} // It serves as well as one of ours.
	}
	namespace := &corev1.Namespace{ObjectMeta: operand.GoldenNamespace.Meta()}
	return operand.Plan{Wants: []operand.Want{{
		Kind:   operand.Namespace,
		Intent: apply.Intent{Object: namespace, IfVersion: observed.Version(operand.GoldenNamespace)},
	}}}
}
