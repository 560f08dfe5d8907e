// Package cdi renders the spec of the CDI resource.
package cdi

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

// Spec returns the wanted spec, and what is wrong with the input.
func Spec(in settings.Input) (any, field.ErrorList) {
	certs, problems := settings.CertConfig(in.Spec)
	return &cdiv1.CDISpec{
		UninstallStrategy: settings.ComponentStrategy(in),
		Infra:             cdiv1.ComponentConfig{NodePlacement: api.OrZero(in.Spec.Infra.NodePlacement)},
		Workload:          api.OrZero(in.Spec.Workloads.NodePlacement),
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
			InsecureRegistries:       api.OrZero(in.Spec.StorageImport).InsecureRegistries,
			PodResourceRequirements:  api.OrZero(in.Spec.ResourceRequirements).StorageWorkloads,
			LogVerbosity:             api.OrZero(in.Spec.LogVerbosityConfig).CDI,
			TLSSecurityProfile:       settings.TLSProfile(in.Spec),
		},
	}, slices.Concat(problems, settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec), settings.CheckWorkloads(in.Spec))
}

// PodSettings leaves out of a spec what CDI's running pods follow by themselves. The placement of workloads is only for the pods of later imports.
func PodSettings(spec map[string]any, _ settings.Input) map[string]any {
	inPods := maps.Clone(spec)
	for _, followed := range []string{"config", "certConfig", "uninstallStrategy", "workload"} {
		delete(inPods, followed)
	}
	config, _ := spec["config"].(map[string]any)
	for _, copied := range []string{"logVerbosity", "imagePullSecrets"} {
		if value, set := config[copied]; set {
			inPods["config."+copied] = value
		}
	}
	return inPods
}
