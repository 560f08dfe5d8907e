// Package health turns what a pass has found into the status of an SSP resource. It does no I/O.
package health

import (
	"keelson.dev/shared/api"
	"keelson.dev/shared/finding"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// The reasons that only SSP reports.
const (
	// Deleting means that the SSP resource is being deleted, and something holds it.
	Deleting finding.Reason = "Deleting"
	// Duplicate means that another SSP resource is served.
	Duplicate finding.Reason = sspv1.ReasonDuplicate
	// NotServed means that the resource is in a namespace that the operator does not serve.
	NotServed finding.Reason = sspv1.ReasonNotServed
	// CRDsMissing means that a kind which SSP cannot do without is not served.
	CRDsMissing finding.Reason = "CRDsMissing"
	// WaitingForCDI means that a cron is wanted, and that CDI could not serve it yet.
	WaitingForCDI finding.Reason = "WaitingForCDI"
	// RollingOut means that a Deployment serves, but not yet with all the wanted replicas.
	RollingOut finding.Reason = "RollingOut"
	// RolloutFailed means that a Deployment has given up, or cannot create its pods.
	RolloutFailed finding.Reason = "RolloutFailed"
	// Paused means that an object is not as wanted, and that a pause holds back its repair.
	Paused finding.Reason = sspv1.ReasonPaused
	// InvalidTemplate means that one cron template cannot be used.
	InvalidTemplate finding.Reason = "InvalidTemplate"
)

// Report is all that one pass has to say. The zero value means that all is well.
type Report struct {
	Findings finding.List
	// Off says which operands are not deployed, and why.
	Off []string
	// Notices are further conditions, which have no bearing on health.
	Notices []api.Condition
	// Idle means that the pass could not begin its work, and so has learnt nothing of the operands.
	Idle bool
	// Paused means that the pass has only looked at the operands.
	Paused bool
}

// AddOff records that an operand is off, unless why is empty.
func (r *Report) AddOff(operand, why string) {
	if why != "" {
		r.Off = append(r.Off, operand+": "+why)
	}
}
