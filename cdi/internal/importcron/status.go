package importcron

import (
	"cmp"
	"time"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

func deriveStatus(seen observation, next plan, findings finding.List, now time.Time) cdiv1.DataImportCronStatus {
	stored := seen.cron.Status
	status := cdiv1.DataImportCronStatus{SourceFormat: cdiv1.SourceFormatPVC, LastImportTimestamp: stored.LastImportTimestamp}
	if !next.blocker.Found() {
		status.CurrentImports = []cdiv1.ImportStatus{next.wanted}
	}
	if next.latest != "" {
		status.LastImportedPVC = &cdiv1.Reference{Namespace: seen.cron.Namespace, Name: next.latest}
		if next.latest == next.wanted.DataVolumeName && next.latest != seen.lastImported() {
			status.LastImportTimestamp = new(conditions.Timestamp(now))
		}
	}

	progress, blocker := finding.New("NoImport", "No import is under way"), next.blocker
	if wanted := seen.image(next.wanted.DataVolumeName); !blocker.Found() && !wanted.complete() {
		progress, blocker = importProgress(wanted)
	}
	if failure := findings.With(finding.DeployFailed, finding.RequestFailed).Join(); failure.Found() {
		blocker = finding.New("WriteFailed", "%s", failure.Message)
	}

	status.Conditions = conditions.Settle(stored.Conditions, []api.Condition{
		progress.Condition(cdiv1.ConditionProgressing, false), // Nothing ever runs in the stub.
		cmp.Or(blocker, upToDate(seen, next.latest)).Condition(cdiv1.ConditionUpToDate, !blocker.Found()),
		findings.ContestCondition(),
	}, now)
	return status
}

// importProgress returns the phase of an unfinished import, and what it waits for.
func importProgress(wanted image) (phase, blocker finding.Finding) {
	scheduled := finding.New(finding.Reason(cdiv1.DataVolumeImportScheduled), "Waiting for DataVolume %s", wanted.name)
	if wanted.volume == nil {
		return scheduled, scheduled
	}
	status := wanted.volume.Status
	ready := conditions.Find(status.Conditions, cdiv1.ConditionReady)
	if ready.Reason == "" || status.Phase == cdiv1.DataVolumeSucceeded {
		return scheduled, scheduled // The volume's status has yet to catch up.
	}
	return finding.New(finding.Reason(status.Phase), "Waiting for DataVolume %s", wanted.name),
		finding.New(finding.Reason(ready.Reason), "DataVolume %s is not ready: %s", wanted.name, ready.Message)
}

func upToDate(seen observation, latest string) finding.Finding {
	if source := seen.dataSource; source != nil && !seen.ownsDataSource() {
		return finding.New("UpToDate", "The latest image is in PVC %s. DataSource %s is left alone, as it is not labelled %s=%s",
			latest, source.Name, cdiv1.LabelDataImportCron, seen.cron.Name)
	}
	return finding.New("UpToDate", "The latest image is in PVC %s", latest)
}
