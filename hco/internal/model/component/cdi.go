package component

import (
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/override"
	cdirender "keelson.dev/hco/internal/model/render/cdi"
	"keelson.dev/hco/internal/model/settings"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdis,verbs=get;list;watch;create;patch;delete

var cdi = Component{
	GroupVersionKind:     cdiv1.GroupVersion.WithKind("CDI"),
	CRD:                  cdiv1.CDICRDName,
	Name:                 hcov1.CDIName,
	Role:                 "storage",
	Peer:                 &Peer{OldestTested: "1.64", NewestTested: "1.66", PodSettings: cdirender.PodSettings},
	Operator:             "cdi-operator",
	Required:             true,
	GuardsWorkloads:      true,
	VersionField:         "observedVersion",
	VersionEnv:           "CDI_VERSION",
	OverrideField:        "cdi",
	Gates:                override.Gates{Enabled: []string{"config", "featureGates"}},
	PatchAnnotation:      hcov1.AnnotationCDIPatch,
	AlwaysPatchable:      []string{"customizeComponents", "infra", "workload"},
	FieldsWithQuantities: []string{"resourceRequirements"},
	TLSField:             []string{"config", "tlsSecurityProfile"},
	Spec:                 cdirender.Spec,
	Annotations: func(settings.Input) map[string]string {
		return map[string]string{cdiv1.AnnotationConfigAuthority: ""}
	},
}
