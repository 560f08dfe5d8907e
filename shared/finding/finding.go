// Package finding is the one type for something that is wrong. Conditions, events, readiness and the
// plugin's advice are all derived from findings. Nothing here does I/O.
package finding

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// Reason classifies a finding. It is also the reason of the conditions that the finding moves.
type Reason string

// The reasons that any pass can report. Each operator adds its own.
const (
	// DeployFailed means that a wanted object could not be created.
	DeployFailed Reason = "DeployFailed"
	// RequestFailed means that a request failed, but nothing is known to be missing.
	RequestFailed Reason = "RequestFailed"
	// WatchFailed means that a watch keeps failing, so that changes go unnoticed.
	WatchFailed Reason = "WatchFailed"
	// Conflict means that an object changed under the pass, which therefore left work to the next.
	Conflict Reason = "Conflict"
	// InTheWay means that someone else's object has the name of a wanted one.
	InTheWay Reason = "InTheWay"
	// Waiting means that a wanted object cannot be created until something else has happened.
	Waiting Reason = "Waiting"
	// Removing means that an object which is no longer wanted is still there.
	Removing Reason = "Removing"
	// Contested means that another writer keeps undoing our writes.
	Contested Reason = "FieldContested"
	// KeptDeleted comes with Contested if that writer deletes a wanted object.
	KeptDeleted Reason = "KeptDeleted"
	// InvalidSpec means that the spec cannot be acted on until someone edits it.
	InvalidSpec Reason = "InvalidSpec"
	// StatusRefused means that the API server refused the whole status, so that a shorter one is needed.
	StatusRefused Reason = "StatusRefused"
)

// Finding is one way in which the cluster is not as it was asked for. The zero value is nothing.
type Finding struct {
	Reason Reason
	// Part names the component or operand that it is about, if it is about one.
	Part string
	// Object is the kind, namespace and name of the object that it is about, if it is about one.
	Object  string
	Message string
	// Next is the least destructive step that mends it. If it is empty, see [Finding.Advice].
	Next string
	// ConditionReason, if set, is what conditions show in place of Reason, such as another controller's own reason.
	ConditionReason string
}

// New returns a finding with a formatted message.
func New(reason Reason, format string, args ...any) Finding {
	return Finding{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Found reports whether f is more than the zero value.
func (f Finding) Found() bool { return f.Reason != "" }

// WithNext returns f with a formatted next step.
func (f Finding) WithNext(format string, args ...any) Finding {
	f.Next = fmt.Sprintf(format, args...)
	return f
}

// Condition returns a condition with f's reason and message.
func (f Finding) Condition(conditionType string, holds bool) api.Condition {
	return conditions.New(conditionType, holds, cmp.Or(f.ConditionReason, string(f.Reason)), f.Message)
}

// List is the findings of a pass, in a fixed order.
type List []Finding

// With returns the findings that have one of the reasons, in the order of the reasons.
func (l List) With(reasons ...Reason) (matching List) {
	for _, reason := range reasons {
		matching = append(matching, l.where(func(f Finding) bool { return f.Reason == reason })...)
	}
	return matching
}

// Without returns the findings that have none of the reasons.
func (l List) Without(reasons ...Reason) List {
	return l.where(func(f Finding) bool { return !slices.Contains(reasons, f.Reason) })
}

// Of returns the findings about a part. The empty part stands for the whole resource.
func (l List) Of(part string) List { return l.where(func(f Finding) bool { return f.Part == part }) }

// Has reports whether any finding has one of the reasons.
func (l List) Has(reasons ...Reason) bool {
	return slices.ContainsFunc(l, func(f Finding) bool { return slices.Contains(reasons, f.Reason) })
}

// Messages returns each distinct message once, since many objects may wait for the same thing.
func (l List) Messages() (messages []string) {
	seen := map[string]bool{"": true}
	for _, f := range l {
		if !seen[f.Message] {
			seen[f.Message], messages = true, append(messages, f.Message)
		}
	}
	return messages
}

// Join returns the first finding with a summary of all the messages, or the zero value if there is none.
func (l List) Join() Finding {
	joined := cmp.Or(l...)
	joined.Message = conditions.Summarize(l.Messages())
	return joined
}

// Condition has the value whenHealthy, and the given reason, if the list is empty. Otherwise it has the
// other value, and names the findings.
func (l List) Condition(conditionType string, whenHealthy bool, healthyReason Reason) api.Condition {
	if joined := l.Join(); joined.Found() {
		return joined.Condition(conditionType, !whenHealthy)
	}
	return Finding{Reason: healthyReason}.Condition(conditionType, whenHealthy)
}

// ContestCondition returns the OwnershipContested condition for the fights in the list, which may be none.
func (l List) ContestCondition() api.Condition {
	return l.With(Contested).Condition(conditions.OwnershipContested, false, "Uncontested")
}

func (l List) where(keep func(Finding) bool) (kept List) {
	for _, f := range l {
		if keep(f) {
			kept = append(kept, f)
		}
	}
	return kept
}

// MarkOutdated is for a status that a pass has not been able to derive anew. It returns the stored conditions, in which
// the given type is False if a finding says that the pass has failed. A conflict is no failure, so it changes nothing.
func (l List) MarkOutdated(stored []api.Condition, conditionType string, now time.Time) []api.Condition {
	failure := l.With(InvalidSpec, RequestFailed, StatusRefused).Join()
	if !failure.Found() {
		return stored
	}
	others := slices.DeleteFunc(slices.Clone(stored), func(c api.Condition) bool { return c.Type == conditionType })
	return conditions.Settle(stored, append(others, failure.Condition(conditionType, false)), now)
}
