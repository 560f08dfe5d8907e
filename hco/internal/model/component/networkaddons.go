package component

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/networkaddons"
)

// +kubebuilder:rbac:groups=networkaddonsoperator.network.kubevirt.io,resources=networkaddonsconfigs,verbs=get;list;watch;create;patch;delete

var networkAddons = Component{
	GroupVersionKind: schema.GroupVersionKind{Group: "networkaddonsoperator.network.kubevirt.io", Version: "v1", Kind: networkaddons.Kind},
	CRD:              "networkaddonsconfigs.networkaddonsoperator.network.kubevirt.io",
	Name:             hcov1.NetworkAddonsName,
	Role:             "network",
	Peer:             &Peer{OldestTested: "0.101", NewestTested: "0.102"},
	VersionField:     "observedVersion",
	VersionEnv:       "NETWORK_ADDONS_VERSION",
	OverrideField:    networkaddons.OverrideField,
	Lint:             networkaddons.Lint,
	PatchAnnotation:  hcov1.AnnotationNetworkAddonsPatch,
	TLSField:         usualTLSField,
	Spec:             networkaddons.Spec,
	AfterPatch:       networkaddons.AfterPatch,
	Warn:             networkaddons.Warnings,
	Annotations:      networkaddons.Annotations,
}
