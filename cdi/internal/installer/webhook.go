package installer

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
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

func mayDelete(ctx context.Context, live client.Reader, cdi resource) error {
	if !cdi.isIncumbent() || abandoned(cdi.CDI) || cdi.Spec.UninstallStrategy == api.RemoveWorkloads {
		return nil
	}
	volumes, err := kube.GetMetadata(ctx, live, kube.CRD, client.ObjectKey{Name: cdiv1.DataVolumeCRDName})
	if err != nil || volumes == nil || !crdOwner.Recognizes(volumes) {
		return err
	}
	found, err := workloads.Find(ctx, live, workloads.DataVolumes())
	if len(found) > 0 {
		return admission.Refusal(found.Advice())
	}
	return err
}
