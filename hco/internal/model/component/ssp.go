package component

import (
	hcov1 "keelson.dev/hco/api/v1beta1"
	ssprender "keelson.dev/hco/internal/model/render/ssp"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// +kubebuilder:rbac:groups=ssp.kubevirt.io,resources=ssps,verbs=get;list;watch;create;patch;delete

var ssp = Component{
	GroupVersionKind:     sspv1.GroupVersion.WithKind("SSP"),
	CRD:                  sspv1.CRDName,
	Name:                 hcov1.SSPName,
	Namespaced:           true,
	Role:                 "schedule",
	Operator:             sspv1.Owner.Operator,
	Required:             true,
	TakesPause:           true,
	ReportsGeneration:    true,
	VersionField:         "observedVersion",
	VersionEnv:           "SSP_VERSION",
	OverrideField:        "ssp",
	PatchAnnotation:      hcov1.AnnotationSSPPatch,
	FieldsWithQuantities: []string{"dataImportCronTemplates"},
	TLSField:             usualTLSField,
	Spec:                 ssprender.Spec,
}
