// Package ssp renders the spec of the SSP resource.
package ssp

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	defaultTemplatesNamespace = "openshift"
	validatorReplicas         = int32(2)
)

// Spec returns the wanted spec, and what is wrong with the input.
func Spec(in settings.Input) (any, field.ErrorList) {
	images, problems := goldenimages.InForce(in)
	namespace, _ := TemplatesNamespace(in) // A bad one must not hold back the rest.
	spec := &sspv1.SSPSpec{
		CommonTemplates:             sspv1.CommonTemplates{Namespace: namespace},
		TemplateValidator:           &sspv1.TemplateValidator{Replicas: new(validatorReplicas), Placement: in.Spec.Infra.NodePlacement},
		TLSSecurityProfile:          settings.TLSProfile(in.Spec),
		TokenGenerationService:      &sspv1.TokenGenerationService{Enabled: api.OrZero(in.Spec.DeployVMConsoleProxy)},
		EnableMultipleArchitectures: new(goldenimages.IsMultiArch(in)),
		Cluster:                     goldenimages.SSPCluster(in),
	}
	for _, image := range slices.DeleteFunc(images, goldenimages.IsWithheld) {
		spec.CommonTemplates.DataImportCronTemplates = append(spec.CommonTemplates.DataImportCronTemplates,
			sspv1.DataImportCronTemplate{ObjectMeta: image.ObjectMeta, Spec: *image.Spec})
	}
	return spec, slices.Concat(problems, settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec), settings.CheckWorkloads(in.Spec))
}

// TemplatesNamespace returns where the templates go. While the spec's namespace cannot exist, they stay where they are.
func TemplatesNamespace(in settings.Input) (string, field.ErrorList) {
	namespace := in.Spec.CommonTemplatesNamespace
	problems := goldenimages.CheckNamespace(settings.SpecPath.Child("commonTemplatesNamespace"), namespace)
	if len(problems) > 0 {
		namespace, _, _ = unstructured.NestedString(in.ExistingOrEmpty(sspv1.Owner.Parent.Kind).Object, "spec", "commonTemplates", "namespace")
	}
	return cmp.Or(namespace, defaultTemplatesNamespace), problems
}
