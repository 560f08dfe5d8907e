package health

import (
	"k8s.io/apimachinery/pkg/api/meta"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
)

// IsMereProgress reports whether both statuses say that the stack is on its way to being available, with the same verdicts.
// Only their details differ, so the next may wait a moment for more news.
func IsMereProgress(stored, next hcov1.HyperConvergedStatus) bool {
	for _, condition := range next.Conditions {
		if !meta.IsStatusConditionPresentAndEqual(stored.Conditions, condition.Type, condition.Status) {
			return false
		}
	}
	return len(stored.Conditions) == len(next.Conditions) && stored.ObservedGeneration == next.ObservedGeneration &&
		meta.IsStatusConditionTrue(next.Conditions, conditions.Progressing) && meta.IsStatusConditionFalse(next.Conditions, conditions.Available) &&
		meta.IsStatusConditionFalse(next.Conditions, conditions.Degraded)
}
