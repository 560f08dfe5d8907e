package operand

import (
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/shared/apply"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch;create
// +kubebuilder:rbac:groups="",resources=namespaces,resourceNames=kubevirt-os-images,verbs=patch

// goldenNamespace is where the golden images live. Users keep volumes and pull secrets there, so the
// operand does not own the kind, and nothing ever deletes the namespace.
var goldenNamespace = Operand{
	Follows:      []Subscription{{Kind: Namespace}},
	Prerequisite: true,
	app:          dataSourcesApp,
	reads:        func(Input) []Ref { return []Ref{goldenNamespaceRef} },
	decide:       planGoldenNamespace,
}

var (
	goldenNamespaceRef = Namespace.Ref("", sspv1.GoldenImagesNamespace)

	// dataSourcesApp is upstream's name for all that belongs to the golden images.
	dataSourcesApp = app{name: "data-sources", component: "templating"}
)

func planGoldenNamespace(_ Input, observed Observed) Plan {
	if observed.isForeign(goldenNamespaceRef) {
		return Plan{} // It serves as well as one of ours.
	}
	namespace := &corev1.Namespace{ObjectMeta: goldenNamespaceRef.meta()}
	return Plan{Wants: []Want{{
		Kind:   Namespace,
		Intent: apply.Intent{Object: namespace, IfVersion: observed.version(goldenNamespaceRef)},
	}}}
}
