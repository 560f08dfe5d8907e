// Package conditions builds status conditions whose timestamps move only when something happened.
//
// A pass derives its whole list afresh, without times, and then settles it against the stored list.
// If nothing changed the result equals what is stored, and there is nothing to write.
package conditions

import (
	"fmt"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/api"
	"keelson.dev/shared/redact"
)

// The condition types that every operator reports.
const (
	Available          = "Available"
	Progressing        = "Progressing"
	Degraded           = "Degraded"
	OwnershipContested = "OwnershipContested"
)

// ReconcileComplete is False while the HyperConverged's last pass has failed.
const ReconcileComplete = "ReconcileComplete"

// Paused is True while the HyperConverged has a component that is not being repaired.
const Paused = "Paused"

// SpecWarnings lists the fields that are set, but are deprecated or have no effect.
const SpecWarnings = "SpecWarnings"

// maxMessageBytes is well under the 32768 that metav1.Condition allows: messages quote errors and users' input.
const maxMessageBytes = 4096

// New returns a condition that is True or False.
func New(conditionType string, holds bool, reason, message string) api.Condition {
	status := metav1.ConditionFalse
	if holds {
		status = metav1.ConditionTrue
	}
	return api.Condition{Type: conditionType, Status: status, Reason: reason, Message: Truncate(message, maxMessageBytes)}
}

// Warnings returns the SpecWarnings condition, which is present only while there are any.
func Warnings(warnings []string) []api.Condition {
	if len(warnings) == 0 {
		return nil
	}
	return []api.Condition{New(SpecWarnings, true, "DeprecatedOrIgnored", strings.Join(warnings, "; "))}
}

// Of reads the conditions of a resource that may be anyone's. What is malformed counts as not reported.
func Of(obj *unstructured.Unstructured) (list []api.Condition) {
	stored, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "status", "conditions")
	items, _ := stored.([]any)
	for _, item := range items {
		text := func(key string) string {
			condition, _ := item.(map[string]any)
			value, _ := condition[key].(string)
			return value
		}
		list = append(list, api.Condition{
			Type: text("type"), Status: metav1.ConditionStatus(text("status")), Reason: text("reason"), Message: text("message"),
		})
	}
	return list
}

// Find returns the condition of the given type, or the zero value, which is neither True nor False.
func Find(list []api.Condition, conditionType string) api.Condition {
	if i := slices.IndexFunc(list, func(c api.Condition) bool { return c.Type == conditionType }); i >= 0 {
		return list[i]
	}
	return api.Condition{}
}

// IsTrue reports whether the list holds the given type with status True.
func IsTrue(list []api.Condition, conditionType string) bool {
	return Find(list, conditionType).Status == metav1.ConditionTrue
}

// Settle returns next with its timestamps filled in: kept from stored where nothing changed, else now.
func Settle(stored, next []api.Condition, now time.Time) []api.Condition {
	stamp := Timestamp(now)
	settled := slices.Clone(next)
	for i := range settled {
		c := &settled[i]
		c.LastTransitionTime, c.LastHeartbeatTime = stamp, stamp

		old := Find(stored, c.Type)
		if old.Status != c.Status || old.LastTransitionTime.IsZero() {
			continue
		}
		c.LastTransitionTime = old.LastTransitionTime
		if old.Reason == c.Reason && old.Message == c.Message {
			c.LastHeartbeatTime = old.LastHeartbeatTime
		}
	}
	return settled
}

// SettleMeta is Settle for resources that store metav1.Condition.
func SettleMeta(stored []metav1.Condition, next []api.Condition, generation int64, now time.Time) []metav1.Condition {
	var previous []api.Condition
	for _, c := range stored {
		previous = append(previous, api.Condition{Type: c.Type, Status: c.Status, LastTransitionTime: c.LastTransitionTime})
	}
	var settled []metav1.Condition
	for _, c := range Settle(previous, next, now) {
		settled = append(settled, metav1.Condition{
			Type: c.Type, Status: c.Status, Reason: c.Reason, Message: c.Message,
			ObservedGeneration: generation, LastTransitionTime: c.LastTransitionTime,
		})
	}
	return settled
}

// Timestamp returns t as the API server will store it: in whole seconds.
func Timestamp(t time.Time) metav1.Time {
	return metav1.NewTime(t.Truncate(time.Second))
}

// Summarized is how many items [Summarize] shows.
const Summarized = 5

// Summarize joins the first few items and counts the rest, so that a message stays short in a large cluster.
func Summarize(items []string) string {
	if len(items) <= Summarized {
		return strings.Join(items, "; ")
	}
	return fmt.Sprintf("%s; and %d more", strings.Join(items[:Summarized], "; "), len(items)-Summarized)
}

// Truncate makes text fit for a status or an event: at most limit bytes of valid UTF-8, with no URL's password.
// Invalid bytes would come back from the API server changed, and the status would differ on every pass.
// A password goes first, since half a URL can no longer be told.
func Truncate(text string, limit int) string {
	const ellipsis = "..."
	text = strings.ToValidUTF8(redact.Text(text), "\uFFFD")
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit-len(ellipsis)], "") + ellipsis
}
