package validator

import (
	"context"
	"fmt"
	"net/http"
	"reflect"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"keelson.dev/ssp/internal/rules"
)

var rejected = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "kubevirt_ssp_template_validator_rejected_total",
	Help: "The number of times that the template validator refused a VirtualMachine.",
})

func (c cluster) admitVM(ctx context.Context, req admission.Request) admission.Response {
	if req.Operation != admissionv1.Create && req.Operation != admissionv1.Update {
		return admission.Allowed("")
	}
	vm, old := &unstructured.Unstructured{}, &unstructured.Unstructured{}
	if err := vm.UnmarshalJSON(req.Object.Raw); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if req.Operation == admissionv1.Update {
		if err := old.UnmarshalJSON(req.OldObject.Raw); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		if isExempt(old, vm) {
			return admission.Allowed("")
		}
	}

	text, err := c.rulesFrom(ctx, sourceOf(vm))
	if err != nil {
		log.FromContext(ctx).Error(err, "Could not check a VirtualMachine")
		return admission.Errored(http.StatusInternalServerError, err)
	}
	response := vmVerdict(vm, text)
	if !response.Allowed {
		rejected.Inc()
		log.FromContext(ctx).Info("Refused a VirtualMachine", "reason", response.Result.Message)
	}
	return response
}

// isExempt keeps an old violation from blocking finalizers, labels, a start or a stop.
func isExempt(old, vm *unstructured.Unstructured) bool {
	if old.GetDeletionTimestamp() != nil {
		return true
	}
	before, _, _ := unstructured.NestedFieldNoCopy(old.Object, "spec", "template")
	after, _, _ := unstructured.NestedFieldNoCopy(vm.Object, "spec", "template")
	return sourceOf(old) == sourceOf(vm) && reflect.DeepEqual(before, after)
}

func vmVerdict(vm *unstructured.Unstructured, text string) admission.Response {
	parsed, err := rules.Parse(text)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, fmt.Errorf("bad validation rules in %s: %w", sourceOf(vm), err))
	}
	var problems field.ErrorList
	var warnings []string
	for _, v := range parsed.Check(vm.Object) {
		if v.Warning {
			warnings = append(warnings, fmt.Sprintf("%s is %q, but %s", v.Field, v.Value, v.Message))
		} else {
			problems = append(problems, &field.Error{Type: field.ErrorTypeInvalid, Field: v.Field, BadValue: v.Value, Detail: v.Message})
		}
	}
	response := admission.Allowed("")
	if len(problems) > 0 {
		response = admission.Denied("")
		response.Result = &apierrors.NewInvalid(vm.GroupVersionKind().GroupKind(), vm.GetName(), problems).ErrStatus
	}
	return response.WithWarnings(warnings...)
}
