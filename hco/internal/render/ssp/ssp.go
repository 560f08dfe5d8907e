// Package ssp renders the spec of the SSP resource.
package ssp

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/deref"
	"keelson.dev/hco/internal/goldenimages"
	"keelson.dev/hco/internal/settings"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	defaultTemplatesNamespace = "openshift"
	validatorReplicas         = int32(2)
)

// Spec returns the wanted spec, and what is wrong with the input.
func Spec(in settings.Input) (any, field.ErrorList) {
	images, problems := goldenimages.InForce(in)
	spec := &sspv1.SSPSpec{
		CommonTemplates:             sspv1.CommonTemplates{Namespace: cmp.Or(in.Spec.CommonTemplatesNamespace, defaultTemplatesNamespace)},
		TemplateValidator:           &sspv1.TemplateValidator{Replicas: new(validatorReplicas), Placement: in.Spec.Infra.NodePlacement},
		TLSSecurityProfile:          settings.TLSProfile(in.Spec),
		TokenGenerationService:      &sspv1.TokenGenerationService{Enabled: deref.OrZero(in.Spec.DeployVMConsoleProxy)},
		EnableMultipleArchitectures: new(goldenimages.IsMultiArch(in)),
		Cluster:                     goldenimages.SSPCluster(in),
	}
	for _, image := range slices.DeleteFunc(images, goldenimages.IsWithheld) {
		spec.CommonTemplates.DataImportCronTemplates = append(spec.CommonTemplates.DataImportCronTemplates,
			sspv1.DataImportCronTemplate{ObjectMeta: image.ObjectMeta, Spec: *image.Spec})
	}
	return spec, slices.Concat(problems, settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec), settings.CheckWorkloads(in.Spec))
}
