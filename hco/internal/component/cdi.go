package component

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdis,verbs=get;list;watch;create;patch;delete

var cdi = Component{
	GroupVersionKind:     cdiv1.GroupVersion.WithKind("CDI"),
	CRD:                  cdiv1.CDICRDName,
	Name:                 hcov1.CDIName,
	Role:                 "storage",
	Peer:                 &Peer{OldestTested: "1.65", NewestTested: "1.65"},
	Operator:             "cdi-operator",
	Required:             true,
	GuardsWorkloads:      true,
	VersionField:         "observedVersion",
	VersionEnv:           "CDI_VERSION",
	PatchAnnotation:      hcov1.AnnotationCDIPatch,
	AlwaysPatchable:      []string{"customizeComponents", "infra", "workload"},
	FieldsWithQuantities: []string{"resourceRequirements"},
	Spec:                 cdiSpec,
	Annotations: func(Input) map[string]string {
		return map[string]string{cdiv1.AnnotationConfigAuthority: ""}
	},
}

func cdiSpec(in Input) (any, field.ErrorList) {
	certs, problems := certConfig(in.Spec)
	return &cdiv1.CDISpec{
		UninstallStrategy: UninstallStrategy(in.Spec),
		Infra:             cdiv1.ComponentConfig{NodePlacement: orZero(in.Spec.Infra.NodePlacement)},
		Workload:          orZero(in.Spec.Workloads.NodePlacement),
		CertConfig: &cdiv1.CDICertConfig{
			CA:     new(cdiv1.CertConfig(certs.CA)),
			Server: new(cdiv1.CertConfig(certs.Server)),
		},
		Config: &cdiv1.CDIConfigSpec{
			FeatureGates: []string{
				cdiv1.FeatureGateHonorWaitForFirstConsumer,
				cdiv1.FeatureGateDataVolumeClaimAdoption,
				cdiv1.FeatureGateWebhookPVCRendering,
			},
			ScratchSpaceStorageClass: in.Spec.ScratchSpaceStorageClass,
			FilesystemOverhead:       in.Spec.FilesystemOverhead,
			InsecureRegistries:       orZero(in.Spec.StorageImport).InsecureRegistries,
			PodResourceRequirements:  orZero(in.Spec.ResourceRequirements).StorageWorkloads,
			LogVerbosity:             orZero(in.Spec.LogVerbosityConfig).CDI,
			TLSSecurityProfile:       tlsProfile(in.Spec),
		},
	}, slices.Concat(problems, checkTLS(in.Spec), checkInfra(in.Spec), checkWorkloads(in.Spec))
}
