package health

import (
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

// HistoryPart is what the findings of the history of settings are about.
const HistoryPart = "history"

// SkipHint says how to go on while settings cannot be saved.
const SkipHint = "to go on without a copy of them, annotate the HyperConverged " + hcov1.AnnotationSkipHistory + "=true"

const (
	reasonHistoryFailed finding.Reason = "HistoryFailed"

	mendHistory = "let hco-operator create ControllerRevisions in its namespace, by mending what the cause names; it then goes on by itself"
)

// historyTrouble leaves out a conflict, which only means that the plugin has just saved a revision too.
func historyTrouble(findings finding.List) finding.Finding {
	return findings.Of(HistoryPart).Without(finding.Conflict).Join()
}

// Unsaved says that something waits until the settings are saved. It is empty unless the findings say why they are not.
func Unsaved(findings finding.List) finding.Finding {
	trouble := historyTrouble(findings)
	if !trouble.Found() {
		return trouble
	}
	return finding.New(reasonHistoryFailed, "the settings cannot be saved (%s); %s",
		conditions.Truncate(trouble.Message, maxCauseBytes/2), SkipHint).WithNext(mendHistory)
}

// SkippableHistory goes with the error of saving a component's own spec.
func SkippableHistory() finding.Finding {
	return finding.New(reasonHistoryFailed, "its settings cannot be saved; %s", SkipHint).WithNext(mendHistory)
}

// HistoryConditions has one condition while the history cannot be kept, and otherwise none.
func HistoryConditions(findings finding.List) []api.Condition {
	if trouble := historyTrouble(findings); trouble.Found() {
		return []api.Condition{conditions.New(hcov1.ConditionHistoryReady, false, string(reasonHistoryFailed), trouble.Message)}
	}
	return nil
}
