package validator

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"keelson.dev/ssp/internal/rules"
)

// maxViolationsShown keeps an answer short. Joining its parts takes time and memory by the square of their number.
const maxViolationsShown = 20

var rejected = promauto.With(metrics.Registry).NewCounter(prometheus.CounterOpts{
	Name: "kubevirt_ssp_template_validator_rejected_total",
	Help: "The number of times that the template validator refused a VirtualMachine.",
})

func (c cluster) admitVM(ctx context.Context, req admission.Request) admission.Response {
	if req.Operation != admissionv1.Create && req.Operation != admissionv1.Update {
		return admission.Allowed("")
	}
	vm, err := readMachine(req.Object.Raw)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	if req.Operation == admissionv1.Update {
		old, err := readMachine(req.OldObject.Raw)
		if err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		if isExempt(old, vm) {
			return admission.Allowed("")
		}
	}

	text, err := c.rulesFrom(ctx, vm.source())
	if err != nil {
		log.FromContext(ctx).Error(err, "Could not check a VirtualMachine")
		return admission.Errored(http.StatusInternalServerError, err)
	}
	if text == "" {
		return admission.Allowed("")
	}
	end, err := c.turns.take(ctx, req.Namespace)
	if err != nil {
		return admission.Errored(http.StatusTooManyRequests, errors.New("the template validator is busy with other VirtualMachines: try again"))
	}
	defer end()
	response := vmVerdict(vm, text)
	if !response.Allowed {
		rejected.Inc()
		log.FromContext(ctx).Info("Refused a VirtualMachine", "reason", response.Result.Message)
	}
	return response
}

func vmVerdict(vm machine, text string) admission.Response {
	parsed, err := rules.Parse(text)
	if err != nil {
		return admission.Errored(http.StatusBadRequest, fmt.Errorf("bad validation rules in %s: %w", vm.source(), err))
	}
	if len(parsed) == 0 {
		return admission.Allowed("")
	}
	content, err := vm.content()
	if err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	var problems field.ErrorList
	var warnings []string
	for _, v := range parsed.Check(content) {
		if v.Warning {
			warnings = append(warnings, fmt.Sprintf("%s is %q, but %s", v.Field, v.Value, v.Message))
		} else {
			problems = append(problems, &field.Error{Type: field.ErrorTypeInvalid, Field: v.Field, BadValue: v.Value, Detail: v.Message})
		}
	}
	response := admission.Allowed("")
	if len(problems) > 0 {
		response = admission.Denied("")
		response.Result = &apierrors.NewInvalid(vm.GroupVersionKind().GroupKind(), vm.Metadata.Name, problems[:min(len(problems), maxViolationsShown)]).ErrStatus
	}
	return response.WithWarnings(warnings[:min(len(warnings), maxViolationsShown)]...)
}
