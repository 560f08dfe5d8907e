// Package webhook refuses at once what the controller would otherwise report in the status.
package webhook

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/schedule"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/election"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=ssp-operator,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=ssp-operator-self-issued,verbs=get;list;watch;create;patch,namespace=kubevirt-hyperconverged

// Hook validates SSP resources.
func Hook(live client.Reader, scope election.Scope) admission.Hook {
	return admission.Hook{
		Path:     "/validate-ssp",
		Validate: validate,
		Warn:     func(ssp *unstructured.Unstructured) []string { return warn(scope, ssp) },
		MayCreate: func(ctx context.Context, ssp *unstructured.Unstructured) error {
			return mayCreate(ctx, live, scope, ssp)
		},
	}
}

func validate(_ context.Context, raw *unstructured.Unstructured) field.ErrorList {
	var ssp sspv1.SSP
	if err := decode.Into(raw.Object, &ssp); err != nil {
		return field.ErrorList{field.Invalid(field.NewPath("spec"), field.OmitValueType{}, err.Error())}
	}

	problems := operand.CheckArchitectures(ssp.Spec)
	seen := map[client.ObjectKey]bool{}
	for i, template := range ssp.Spec.CommonTemplates.DataImportCronTemplates {
		if template.Annotations[sspv1.AnnotationHeld] != "" {
			continue // It is known to be bad, and refusing it would hold back the others.
		}
		path := field.NewPath("spec", "commonTemplates", "dataImportCronTemplates").Index(i)
		key := client.ObjectKey{Namespace: cmp.Or(template.Namespace, sspv1.GoldenImagesNamespace), Name: template.Name}
		if template.Name == "" {
			problems = append(problems, field.Required(path.Child("metadata", "name"), ""))
		} else if seen[key] {
			problems = append(problems, field.Duplicate(path.Child("metadata", "name"), template.Name))
		}
		seen[key] = true
		problems = append(problems, schedule.Problems(path.Child("spec", "schedule"), template.Spec.Schedule)...)
	}
	return problems
}

func warn(scope election.Scope, raw *unstructured.Unstructured) []string {
	ssp, _ := decode.Resource[sspv1.SSP](raw)
	if !scope.Admits(ssp) {
		return append(health.Warnings(ssp.Spec), scope.WhyNot())
	}
	return health.Warnings(ssp.Spec)
}

// mayCreate counts neither a tenant's resource nor one on its way out, so that a replacement need not wait.
func mayCreate(ctx context.Context, live client.Reader, scope election.Scope, ssp *unstructured.Unstructured) error {
	for stored, err := range kube.EachWhole(ctx, live, kube.NewKind(sspv1.GroupVersion, "SSP")) {
		if err != nil {
			return err
		}
		other, _ := decode.Resource[sspv1.SSP](stored)
		if key := client.ObjectKeyFromObject(other); scope.Admits(other) && !kube.Deleting(other) && key != client.ObjectKeyFromObject(ssp) {
			detail := fmt.Sprintf("a cluster has only one SSP resource, and that is %s", key)
			return admission.Refusal(field.Forbidden(field.NewPath("metadata", "name"), detail).Error())
		}
	}
	return nil
}
