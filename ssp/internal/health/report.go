// Package health turns what a pass has found into the status of an SSP resource. It does no I/O.
package health

import (
	"fmt"
	"slices"

	"keelson.dev/shared/api"
)

// Reason classifies a finding. It is also the reason of the conditions that the finding moves.
type Reason string

// The reasons.
const (
	// Deleting means that the SSP resource is being deleted, and something holds it.
	Deleting Reason = "Deleting"
	// Duplicate means that another SSP resource is served.
	Duplicate Reason = "Duplicate"
	// InvalidSpec means that the spec cannot be acted on.
	InvalidSpec Reason = "InvalidSpec"
	// CRDsMissing means that a kind which SSP cannot do without is not served.
	CRDsMissing Reason = "CRDsMissing"
	// DeployFailed means that a wanted object could not be created.
	DeployFailed Reason = "DeployFailed"
	// Waiting means that a wanted object cannot be created until something else has happened.
	Waiting Reason = "Waiting"
	// WaitingForCDI means that a cron is wanted, and that CDI could not serve it yet.
	WaitingForCDI Reason = "WaitingForCDI"
	// RequestFailed means that a request failed, but nothing is known to be missing.
	RequestFailed Reason = "RequestFailed"
	// RollingOut means that a Deployment serves, but not yet with all the wanted replicas.
	RollingOut Reason = "RollingOut"
	// RolloutFailed means that a Deployment has given up, or cannot create its pods.
	RolloutFailed Reason = "RolloutFailed"
	// Removing means that an object which is no longer wanted is still there.
	Removing Reason = "Removing"
	// InvalidTemplate means that one cron template cannot be used.
	InvalidTemplate Reason = "InvalidTemplate"
	// InTheWay means that someone else's object has the name of a wanted one.
	InTheWay Reason = "InTheWay"
)

// Finding is one way in which the cluster is not as the SSP resource asks.
type Finding struct {
	Reason  Reason
	Message string
	// Quoted, if set, is another controller's reason, which the conditions show in place of ours.
	Quoted string
}

// Findingf returns a finding with a formatted message.
func Findingf(reason Reason, format string, args ...any) Finding {
	return Finding{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Report is all that one pass has to say. The zero value means that all is well.
type Report struct {
	Findings []Finding
	// Off says which operands are not deployed, and why.
	Off []string
	// Contests describe the fights with other writers.
	Contests []string
	// Notices are further conditions, which have no bearing on health.
	Notices []api.Condition
	// Paused means that the pass looked at no operand.
	Paused bool
	// Overtaken means that something changed under the pass, which therefore left work to the next.
	Overtaken bool
}

// Add records findings, each once: many objects may wait for the same thing.
func (r *Report) Add(findings ...Finding) {
	for _, finding := range findings {
		if !slices.Contains(r.Findings, finding) {
			r.Findings = append(r.Findings, finding)
		}
	}
}

// Merge adds what another report says of its operands.
func (r *Report) Merge(other Report) {
	r.Add(other.Findings...)
	r.Off = append(r.Off, other.Off...)
	r.Contests = append(r.Contests, other.Contests...)
	r.Overtaken = r.Overtaken || other.Overtaken
}

// AddOff records that an operand is off, unless why is empty.
func (r *Report) AddOff(operand, why string) {
	if why != "" {
		r.Off = append(r.Off, operand+": "+why)
	}
}

func (r *Report) has(reasons ...Reason) bool {
	return slices.ContainsFunc(r.Findings, func(f Finding) bool { return slices.Contains(reasons, f.Reason) })
}
