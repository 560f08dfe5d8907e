package networkaddons

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/kube"
)

// NetworkKind comes with Multus.
var NetworkKind = kube.Kind{
	GroupVersionKind: schema.GroupVersionKind{Group: "k8s.cni.cncf.io", Version: "v1", Kind: "NetworkAttachmentDefinition"},
	Plural:           "network-attachment-definitions",
}

// IsOwn reports whether the add-ons' operator has made an object. The CRD of NetworkKind outlives the Multus that it came with.
func IsOwn(obj metav1.Object) bool {
	_, labelled := obj.GetLabels()["networkaddonsoperator.network.kubevirt.io/version"]
	return labelled
}

// discovered is what the spec is fitted to, and stays fitted to.
type discovered struct {
	// OtherMultus means that the cluster has its own. A second would take the first for the default network.
	OtherMultus bool `json:"otherMultus,omitempty"`
}

// discover never takes away a Multus that the add-ons run already, since pods may depend on it.
func discover(in settings.Input) discovered {
	found := settings.Discovered[discovered](in, Kind)
	_, runsMultus, _ := unstructured.NestedFieldNoCopy(in.ExistingOrEmpty(Kind).Object, "spec", "multus")
	found.OtherMultus = found.OtherMultus || in.Neighbours.HasMultus && !runsMultus
	return found
}

// Annotations returns the wanted annotations.
func Annotations(in settings.Input) map[string]string { return settings.Remember(discover(in)) }
