package component

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	defaultTemplatesNamespace = "openshift"
	validatorReplicas         = int32(2)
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
	ReportsGeneration:    true,
	VersionField:         "observedVersion",
	VersionEnv:           "SSP_VERSION",
	PatchAnnotation:      hcov1.AnnotationSSPPatch,
	FieldsWithQuantities: []string{"dataImportCronTemplates"},
	Spec:                 sspSpec,
}

func sspSpec(in Input) (any, field.ErrorList) {
	images, problems := GoldenImages(in)
	spec := &sspv1.SSPSpec{
		CommonTemplates:             sspv1.CommonTemplates{Namespace: cmp.Or(in.Spec.CommonTemplatesNamespace, defaultTemplatesNamespace)},
		TemplateValidator:           &sspv1.TemplateValidator{Replicas: new(validatorReplicas), Placement: in.Spec.Infra.NodePlacement},
		TLSSecurityProfile:          tlsProfile(in.Spec),
		TokenGenerationService:      &sspv1.TokenGenerationService{Enabled: orZero(in.Spec.DeployVMConsoleProxy)},
		EnableMultipleArchitectures: new(isMultiArch(in)),
		Cluster:                     sspCluster(in),
	}
	for _, image := range slices.DeleteFunc(images, IsWithheld) {
		spec.CommonTemplates.DataImportCronTemplates = append(spec.CommonTemplates.DataImportCronTemplates,
			sspv1.DataImportCronTemplate{ObjectMeta: image.ObjectMeta, Spec: *image.Spec})
	}
	return spec, slices.Concat(problems, checkTLS(in.Spec), checkInfra(in.Spec), checkWorkloads(in.Spec))
}
