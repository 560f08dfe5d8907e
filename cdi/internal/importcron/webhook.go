package importcron

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/schedule"
)

// Hook refuses a cron with a bad schedule, which no schema can tell.
func Hook() admission.Hook {
	return admission.Hook{Path: "/validate-dataimportcron", Validate: func(_ context.Context, cron *unstructured.Unstructured) field.ErrorList {
		expression, _, _ := unstructured.NestedString(cron.Object, "spec", "schedule")
		return schedule.Problems(field.NewPath("spec", "schedule"), expression)
	}}
}
