package golden

import (
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	"keelson.dev/ssp/internal/operand"
)

// Nothing goes on one observation. An import that has neither a cron nor a template any more is
//
//   - kept, if any template has ever asked for that. It loses its cron's name, by which CDI would collect it.
//   - otherwise retired. It gets a deadline, and loses that again if a template returns.

// Fate is what becomes of an import in one pass.
type Fate struct {
	Edits []apply.Edit
	// Deadline is set while it is retired, and Retires in the pass that sets it.
	Deadline time.Time
	Retires  bool
}

// Fate decides on the import. hasCron says whether the cron that it is labelled for exists, whoever's that is.
func (i Import) Fate(in operand.Input, observed operand.Observed, hasCron bool) (fate Fate) {
	isWanted := hasCron || !i.hasEnded(in)
	if !isWanted && i.isDisposable() {
		fate.Deadline = i.deadline()
		fate.Retires = fate.Deadline.IsZero()
	}
	if fate.Retires { // It is stored in whole seconds, which must not cut it short.
		fate.Deadline = in.Now.Add(in.ImageGracePeriod + time.Second).Truncate(time.Second)
	}

	cron := i.reportingCron(observed)
	isOutdated := cron != nil && !i.isCurrentIn(cron)
	// Under the policy All, the cron's importsToKeep is the user's own wish.
	leavesCron := i.isKept() && i.Cron().Name != "" && (!isWanted || isOutdated && retention.PolicyOf(cron) == cdiv1.RetainNone)

	fate.Edits = edit(i.Volumes, func(volume Part) {
		setDeadline(volume, fate)
		if i.isKept() {
			metav1.SetMetaDataAnnotation(&volume.ObjectMeta, workloads.KeepAnnotation, "true")
		}
		switch {
		case leavesCron:
			leaveCron(volume)
		case cron == nil:
		case cron.Status.LastImportedPVC.Name == i.Name:
			workloads.StampImport(volume)
			pin(volume, observed[operand.Namespace.Ref("", i.Namespace)])
		default:
			unpin(volume)
		}
	})
	return fate
}

// IsDue reports whether a retired import is to be deleted now.
func (i Import) IsDue(in operand.Input, observed operand.Observed) bool {
	deadline := i.deadline()
	if deadline.IsZero() || !i.isDisposable() || !i.hasEnded(in) {
		return false
	}
	isOrdered := slices.ContainsFunc(i.Volumes, func(volume Part) bool { return volume.Annotations[retention.AnnotationDeleteNow] == "true" })
	return isOrdered || !in.Now.Before(deadline) && !i.awaitsSuccessor(in, observed)
}

// GoesInUninstall returns the test for the imports that an uninstall deletes. One counts as kept as soon as a template
// asks for that, since its labels may not have heard of it yet.
func GoesInUninstall(in operand.Input) func(Import) bool {
	retained := map[operand.Ref]bool{}
	for _, cron := range slices.Concat(templatedCrons(in)...) {
		if !retainsNone(cron) {
			retained[dataSourceOf(cron)] = true
		}
	}
	return func(i Import) bool { return i.isDisposable() && !retained[i.DataSource()] }
}

// TakesAlong reports whether a DataSource goes with the import: CDI has made it for the image, and it serves nothing else.
func (i Import) TakesAlong(dataSource *cdiv1.DataSource) bool {
	source := dataSource.Spec.Source
	servesNothingElse := source == cdiv1.DataSourceSource{} || volumeOf(source) == i.NamespacedName
	return servesNothingElse && workloads.BelongsToImage(dataSource, dataSource.Name) && dataSource.Labels[ownership.OwnerLabel] == ""
}

// deadline returns the latest of its volumes', so that a user can move it on any of them. It is zero if none has one.
func (i Import) deadline() (latest time.Time) {
	for _, volume := range i.Volumes {
		if deadline, isRetired := retention.Deadline(volume); isRetired && deadline.After(latest) {
			latest = deadline
		}
	}
	return latest
}

// awaitsSuccessor reports whether the image has moved to another namespace, and has no import there yet.
func (i Import) awaitsSuccessor(in operand.Input, observed operand.Observed) bool {
	return slices.ContainsFunc(slices.Concat(templatedCrons(in)...), func(wanted *cdiv1.DataImportCron) bool {
		isSuccessor := wanted.Name == i.Cron().Name || wanted.Spec.ManagedDataSource == i.DataSource().Name
		live := cronIn(observed, operand.DataImportCron.RefTo(wanted))
		return isSuccessor && (live == nil || live.Status.LastImportedPVC == nil)
	})
}

// reportingCron returns the import's cron, if that is ours and has said which import is the latest.
func (i Import) reportingCron(observed operand.Observed) *cdiv1.DataImportCron {
	cron := cronIn(observed, i.Cron())
	if !observed.IsOurs(i.Cron()) || kube.Deleting(cron) || cron.Status.LastImportedPVC == nil {
		return nil
	}
	return cron
}

// isCurrentIn reports whether CDI would put the cron's labels back on the import.
func (i Import) isCurrentIn(cron *cdiv1.DataImportCron) bool {
	return cron.Status.LastImportedPVC.Name == i.Name ||
		slices.ContainsFunc(cron.Status.CurrentImports, func(current cdiv1.ImportStatus) bool { return current.DataVolumeName == i.Name })
}

func setDeadline(volume Part, fate Fate) {
	if fate.Deadline.IsZero() || fate.Retires { // An order is good for one retirement.
		delete(volume.Annotations, retention.AnnotationDeleteAfter)
		delete(volume.Annotations, retention.AnnotationDeleteNow)
	}
	if _, isSet := retention.Deadline(volume); !isSet && !fate.Deadline.IsZero() {
		workloads.StampImport(volume)
		metav1.SetMetaDataAnnotation(&volume.ObjectMeta, retention.AnnotationDeleteAfter, fate.Deadline.UTC().Format(time.RFC3339))
	}
}

func leaveCron(volume Part) {
	delete(volume.Labels, cdiv1.LabelDataImportCron)
	delete(volume.Labels, cdiv1.LabelDataImportCronCleanup)
	metav1.SetMetaDataLabel(&volume.ObjectMeta, workloads.RetentionLabel, string(cdiv1.RetainAll))
	unpin(volume)
}

// pin makes the namespace a second owner of an image's latest claim, so that the garbage collector spares it when
// its DataVolume goes with CDI's CRD. The namespace is nil if it was not observed.
func pin(volume Part, namespace metav1.Object) {
	isPin := func(owner metav1.OwnerReference) bool { return owner.UID == namespace.GetUID() }
	if volume.Kind != operand.PVC.Name() || namespace == nil || slices.ContainsFunc(volume.OwnerReferences, isPin) {
		return
	}
	unpin(volume) // A restore from backup gives the namespace a new UID.
	volume.OwnerReferences = append(volume.OwnerReferences, metav1.OwnerReference{
		APIVersion: operand.Namespace.Version, Kind: operand.Namespace.Name(), Name: namespace.GetName(), UID: namespace.GetUID(),
	})
}

func unpin(volume Part) {
	volume.OwnerReferences = slices.DeleteFunc(volume.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return volume.Kind == operand.PVC.Name() && owner.Kind == operand.Namespace.Name()
	})
}
