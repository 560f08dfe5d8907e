package v1beta3

// RetiredFields come from v1beta2. The stored version has them too, so that what a user wrote is kept.
type RetiredFields struct {
	// CommonInstancetypes is deprecated, and has no effect.
	CommonInstancetypes *RetiredSource `json:"commonInstancetypes,omitempty"`

	// TektonPipelines is deprecated, and has no effect.
	TektonPipelines *RetiredTarget `json:"tektonPipelines,omitempty"`

	// TektonTasks is deprecated, and has no effect.
	TektonTasks *RetiredTarget `json:"tektonTasks,omitempty"`

	// FeatureGates is deprecated, and has no effect.
	FeatureGates *RetiredGates `json:"featureGates,omitempty"`
}

// RetiredSource says where something was fetched from.
type RetiredSource struct {
	// URL has no effect.
	URL string `json:"url,omitempty"`
}

// RetiredTarget says where something was deployed.
type RetiredTarget struct {
	// Namespace has no effect.
	Namespace string `json:"namespace,omitempty"`
}

// RetiredGates turned on what SSP no longer deploys.
type RetiredGates struct {
	// DeployCommonInstancetypes has no effect.
	DeployCommonInstancetypes *bool `json:"deployCommonInstancetypes,omitempty"`

	// DeployTektonTaskResources has no effect.
	DeployTektonTaskResources *bool `json:"deployTektonTaskResources,omitempty"`

	// DeployVMConsoleProxy has no effect.
	DeployVMConsoleProxy *bool `json:"deployVmConsoleProxy,omitempty"`
}
