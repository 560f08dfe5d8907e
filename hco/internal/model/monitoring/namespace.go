package monitoring

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keelson.dev/shared/ownership"
)

// A Role reaches the Namespace that it is in, and no other.
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;patch,namespace=kubevirt-hyperconverged
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=list;watch

const (
	// openShiftLabel, set to "true", makes OpenShift's own Prometheus look at a namespace.
	openShiftLabel = "openshift.io/cluster-monitoring"
	// labelProof says that HCO added that label. It holds a digest of the namespace's name, so it fits no copy.
	labelProof = "keelson.dev/cluster-monitoring-proof"
)

// LabelNamespace adds OpenShift's label, unless an administrator has given it a value.
func LabelNamespace(namespace metav1.Object) {
	switch value, isSet := namespace.GetLabels()[openShiftLabel]; {
	case !isSet:
		namespace.SetLabels(labels.Merge(namespace.GetLabels(), labels.Set{openShiftLabel: "true"}))
		namespace.SetAnnotations(labels.Merge(namespace.GetAnnotations(), labels.Set{labelProof: ownership.Digest(namespace.GetName())}))
	case value != "true":
		UnlabelNamespace(namespace) // The label is the administrator's from now on, whatever they set it to later.
	}
}

// HasLabelled reports whether [UnlabelNamespace] has anything to remove.
func HasLabelled(namespace metav1.Object) bool {
	return namespace.GetAnnotations()[labelProof] == ownership.Digest(namespace.GetName())
}

// UnlabelNamespace removes what [LabelNamespace] added.
func UnlabelNamespace(namespace metav1.Object) {
	if !HasLabelled(namespace) {
		return
	}
	annotations, all := namespace.GetAnnotations(), namespace.GetLabels()
	delete(annotations, labelProof)
	if all[openShiftLabel] == "true" {
		delete(all, openShiftLabel)
	}
	namespace.SetAnnotations(annotations)
	namespace.SetLabels(all)
}
