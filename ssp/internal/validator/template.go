package validator

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"keelson.dev/ssp/internal/templates"
)

const maxDependentsShown = 5

func (c cluster) admitTemplate(ctx context.Context, req admission.Request) admission.Response {
	if req.Operation != admissionv1.Delete {
		return admission.Allowed("")
	}
	// The request itself has no name when a whole collection is deleted.
	var template metav1.PartialObjectMetadata
	if err := json.Unmarshal(req.OldObject.Raw, &template); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if !isProtected(&template) {
		return admission.Allowed("")
	}
	key := types.NamespacedName{Namespace: template.Namespace, Name: template.Name}
	names, err := c.dependents(ctx, key, maxDependentsShown+1)
	if err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return templateVerdict(key, names)
}

func isProtected(template metav1.Object) bool {
	return template.GetLabels()[templates.LabelType] == templates.TypeBase && template.GetAnnotations()[templates.AnnotationRules] != ""
}

func templateVerdict(template types.NamespacedName, dependents []string) admission.Response {
	if len(dependents) == 0 {
		return admission.Allowed("")
	}
	names := strings.Join(dependents[:min(len(dependents), maxDependentsShown)], ", ")
	if len(dependents) > maxDependentsShown {
		names += " and more"
	}
	return admission.Denied(fmt.Sprintf("the template %q holds the validation rules of VirtualMachines: %s", template, names))
}
