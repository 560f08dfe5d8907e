package v1beta1

import "k8s.io/apimachinery/pkg/runtime"

// Unset, as a value in an override, leaves that field or gate out, so that the component's own default holds.
// A null cannot say that: kubectl apply, Helm and Kustomize each take it as an order to drop the key from the HyperConverged.
const Unset = "(unset)"

// Overrides holds a fragment of each component's spec. An object is merged over what HCO renders, any other value
// replaces it, and the value (unset) removes it. Under featureGates, each gate is named, with true, false or (unset).
type Overrides struct {
	// KubeVirt is merged over the spec of the KubeVirt resource.
	KubeVirt *runtime.RawExtension `json:"kubevirt,omitempty"`

	// CDI is merged over the spec of the CDI resource.
	CDI *runtime.RawExtension `json:"cdi,omitempty"`

	// NetworkAddons is merged over the spec of the NetworkAddonsConfig resource.
	NetworkAddons *runtime.RawExtension `json:"networkAddons,omitempty"`

	// SSP is merged over the spec of the SSP resource.
	SSP *runtime.RawExtension `json:"ssp,omitempty"`

	// MigController is merged over the spec of the MigController resource.
	MigController *runtime.RawExtension `json:"migController,omitempty"`

	// AAQ is merged over the spec of the AAQ resource.
	AAQ *runtime.RawExtension `json:"aaq,omitempty"`

	// FileRestore is merged over the spec of the FileRestoreOperator resource.
	FileRestore *runtime.RawExtension `json:"fileRestore,omitempty"`
}
