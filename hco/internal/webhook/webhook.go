// Package webhook refuses at once what the controller would otherwise report in the status.
package webhook

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/api"
	"keelson.dev/shared/workloads"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=hco-operator,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=hco-operator-self-issued,verbs=get;list;watch;create;patch,namespace=kubevirt-hyperconverged

// Hook validates the HyperConverged, for an operator that serves the given namespace.
func Hook(live client.Reader, namespace string) admission.Hook {
	return admission.Hook{
		Path:     "/validate-hyperconverged",
		Validate: validate,
		Warn:     func(raw *unstructured.Unstructured) []string { return warn(raw, namespace) },
		MayDelete: func(ctx context.Context, raw *unstructured.Unstructured) error {
			if raw.GetNamespace() != namespace {
				return nil
			}
			return mayDelete(ctx, live, raw)
		},
	}
}

func validate(raw *unstructured.Unstructured) field.ErrorList {
	hc, err := stored.Decode(raw)
	if err != nil {
		return field.ErrorList{field.InternalError(nil, err)}
	}
	return slices.Concat(hc.Undecodable, component.Validate(hc.HyperConverged))
}

func warn(raw *unstructured.Unstructured, namespace string) []string {
	if raw.GetNamespace() != namespace {
		return []string{"this HyperConverged will be ignored: the operator serves only the namespace " + namespace}
	}
	return nil
}

func mayDelete(ctx context.Context, live client.Reader, raw *unstructured.Unstructured) error {
	hc, err := stored.Decode(raw)
	if err != nil {
		return err
	}
	if component.UninstallStrategy(hc.Spec) == api.RemoveWorkloads || hc.Annotations[hcov1.AnnotationAbandonUninstall] == "true" {
		return nil
	}
	found, err := workloads.Find(ctx, live, workloads.All()...)
	if len(found) > 0 {
		return admission.Refusal(found.Advice())
	}
	return err
}
