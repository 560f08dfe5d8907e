package installer

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/internal/crds"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/api"
)

// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=cdi-operator,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=cdi-operator-self-issued,verbs=get;list;watch;create;patch,namespace=kubevirt-hyperconverged

// Hook refuses at once a deletion that the uninstall's guard would hold up.
func Hook(live client.Reader) admission.Hook {
	return admission.Hook{
		Path: "/validate-cdi",
		MayDelete: func(ctx context.Context, raw *unstructured.Unstructured) error {
			return mayDelete(ctx, live, newResource(raw))
		},
	}
}

// mayDelete admits any deletion under RemoveWorkloads, since HCO tries one as a dry run before it announces its uninstall.
// HCO's own webhook knows whether there is one, and the finalizer holds the resource if there is not.
func mayDelete(ctx context.Context, live client.Reader, cdi resource) error {
	if !cdi.isIncumbent() || abandoned(cdi.CDI) || cdi.Spec.UninstallStrategy == api.RemoveWorkloads {
		return nil
	}
	definitions, err := crds.Load()
	if err != nil {
		return err
	}
	installed, err := readInstalled(ctx, live, definitions)
	if err != nil {
		return err
	}
	found, err := installed.workloads(ctx, live)
	if len(found) > 0 {
		return admission.Refusal(found.Advice())
	}
	return err
}
