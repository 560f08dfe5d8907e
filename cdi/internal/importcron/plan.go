package importcron

import (
	"cmp"
	"slices"
	"time"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/workloads"
)

// plan is what one pass has decided.
type plan struct {
	// wanted is the import that the cron should have. If it is empty, blocker says why.
	wanted  cdiv1.ImportStatus
	blocker finding.Finding
	// latest names the image that the DataSource should point to, or is "" if none is complete.
	latest string

	intents  []apply.Intent
	removals []removal
}

func decide(seen observation, installation gate.Installation, now time.Time) plan {
	if rival := seen.rival; rival != nil && rival.Spec.ManagedDataSource == seen.cron.Spec.ManagedDataSource {
		return plan{blocker: finding.New("ErrDataSourceAlreadyManaged",
			"DataImportCron %s manages DataSource %s already", rival.Name, seen.dataSource.Name)}
	}

	var next plan
	next.wanted, next.blocker = wantedImport(seen.cron, seen.original)
	next.latest = latestImage(seen, next.wanted.DataVolumeName)

	w := writer{observation: seen, installation: installation}
	next.intents = slices.Concat(w.dataSourceIntents(next.latest), w.imageIntents(next.wanted, now))
	next.removals = garbage(seen, next.wanted.DataVolumeName, next.latest)
	return next
}

// latestImage falls back on what the DataSource points to, which is how a cron that replaces
// one of the same name picks up its image. If the DataSource is new too, the cron takes the import that was used last.
func latestImage(seen observation, wanted string) string {
	for _, name := range []string{wanted, seen.lastImported(), seen.published()} {
		if seen.image(name).complete() {
			return name
		}
	}
	for _, survivor := range seen.newestFirst() {
		if survivor.complete() && seen.owns(survivor.claim) && workloads.DataSourceOf(survivor.claim) == seen.cron.Spec.ManagedDataSource {
			return survivor.name
		}
	}
	return ""
}

// garbage returns the imports that the cron no longer needs. Until the wanted one is complete,
// those are only the ones that were superseded before they had any storage.
func garbage(seen observation, wanted, latest string) []removal {
	spec := seen.cron.Spec
	if wanted == "" || spec.GarbageCollect == cdiv1.GarbageCollectNever {
		return nil
	}
	room := int(*cmp.Or(spec.ImportsToKeep, new(int32(cdiv1.DefaultImportsToKeep)))) - 1 // The wanted one counts.

	var removals []removal
	for _, old := range seen.newestFirst() {
		removal, ours := old.removal(seen.owns)
		switch {
		case !ours || old.name == wanted:
		case old.name == latest || old.name == seen.published():
			room--
		case old.empty() || latest == wanted && room <= 0:
			removals = append(removals, removal)
		default:
			room--
		}
	}
	return removals
}
