package golden

import (
	"cmp"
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

// Nothing goes on one observation. An import is unwanted once it has neither a cron nor a template, or once a cron under
// other terms has another import in its place. It is then
//
//   - kept, if any template has ever asked for that. It loses its cron's name, by which CDI would collect it.
//   - otherwise retired. It gets a deadline, and loses that again if its template returns.

// formerCronAnnotation names the cron from which an import was set aside.
const formerCronAnnotation = "keelson.dev/retired-from"

// Fate is what becomes of an import in one pass.
type Fate struct {
	Edits []apply.Edit
	// Deadline is set while it is retired, and Retires in the pass that sets it.
	Deadline time.Time
	Retires  bool
}

// Fate decides on the import. hasCron says whether the cron that it is labelled for exists, whoever's that is.
func (i Import) Fate(in operand.Input, observed operand.Observed, hasCron bool) (fate Fate) {
	cron := i.ownCron(observed)
	made, now := i.terms(observed), termsOf(cron)
	isWanted := hasCron || !i.hasEnded(in)
	switch {
	case i.isSetAside():
		isWanted = now != terms{} && !now.supersede(made) && !i.isKept()
	case i.isOutdatedIn(cron):
		isWanted = !now.supersede(made) && (!i.isKept() || retention.PolicyOf(cron) == cdiv1.RetainAll)
	}
	if !isWanted && i.isDisposable() {
		fate.Deadline = i.deadline()
		fate.Retires = fate.Deadline.IsZero()
	}
	if fate.Retires {
		fate.Deadline = deadlineAfter(in.Now, in.ImageGracePeriod)
	}
	if isWanted && (i.isChosenBy(cron) || !now.supersede(made)) {
		made = cmp.Or(now, made)
	}

	fate.Edits = edit(i.Volumes, func(volume Part) {
		setDeadline(volume, fate)
		made.recordOn(volume)
		if i.isKept() {
			metav1.SetMetaDataAnnotation(&volume.ObjectMeta, workloads.KeepAnnotation, "true")
		}
		switch {
		case !isWanted && i.isKept():
			leaveCron(volume)
		case cron == nil:
		case !isWanted:
			setAside(volume, cron)
		default:
			i.serve(volume, cron, observed)
		}
	})
	return fate
}

// serve brings a volume back to its cron if it was set aside, and secures the latest import.
func (i Import) serve(volume Part, cron *cdiv1.DataImportCron, observed operand.Observed) {
	delete(volume.Annotations, formerCronAnnotation)
	if volume.Labels[cdiv1.LabelDataImportCron] == noCron {
		volume.Labels[cdiv1.LabelDataImportCron] = cron.Name
	}
	switch latest := cron.Status.LastImportedPVC; {
	case latest == nil:
	case latest.Name == i.Name:
		workloads.StampImport(volume)
		pin(volume, observed[operand.Namespace.Ref("", i.Namespace)])
	default:
		unpin(volume)
	}
}

// Postpone gives an import that is due another grace period, and takes back a user's order.
func (i Import) Postpone(in operand.Input) []apply.Edit {
	return edit(i.Volumes, func(volume Part) {
		setDeadline(volume, Fate{Retires: true, Deadline: deadlineAfter(in.Now, max(in.ImageGracePeriod, time.Hour))})
	})
}

// deadlineAfter rounds up, since a deadline is stored in whole seconds.
func deadlineAfter(now time.Time, grace time.Duration) time.Time {
	return now.Add(grace + time.Second).Truncate(time.Second)
}

// IsDue reports whether a retired import is to be deleted now.
func (i Import) IsDue(in operand.Input, observed operand.Observed) bool {
	deadline := i.deadline()
	if deadline.IsZero() || !i.isDisposable() || !i.isSetAside() && !i.hasEnded(in) {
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

// ServesAUser reports whether a DataSource that is not the stack's own leads to the import.
func (i Import) ServesAUser(dataSource *cdiv1.DataSource) bool {
	volume := volumeOf(dataSource.Spec.Source)
	volume.Namespace = cmp.Or(volume.Namespace, dataSource.Namespace)
	return volume == i.NamespacedName && workloads.Search{}.IsUsers(dataSource)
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

// ownCron returns the import's cron, or the one that it was set aside from, if that is ours and stays.
func (i Import) ownCron(observed operand.Observed) *cdiv1.DataImportCron {
	ref := i.Cron()
	if i.isSetAside() {
		ref.Name = i.Volumes[0].Annotations[formerCronAnnotation]
	}
	if cron := cronIn(observed, ref); observed.IsOurs(ref) && !kube.Deleting(cron) {
		return cron
	}
	return nil
}

// isChosenBy reports whether the import is the version that the cron's source has now. The cron may be nil.
func (i Import) isChosenBy(cron *cdiv1.DataImportCron) bool {
	return cron != nil && slices.ContainsFunc(cron.Status.CurrentImports, func(current cdiv1.ImportStatus) bool { return current.DataVolumeName == i.Name })
}

// isOutdatedIn reports whether another import has taken its place. Until then CDI would put the cron's labels back.
func (i Import) isOutdatedIn(cron *cdiv1.DataImportCron) bool {
	return cron != nil && cron.Status.LastImportedPVC != nil && cron.Status.LastImportedPVC.Name != i.Name && !i.isChosenBy(cron)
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
}

func setAside(volume Part, cron *cdiv1.DataImportCron) {
	if volume.Labels[cdiv1.LabelDataImportCron] == cron.Name {
		volume.Labels[cdiv1.LabelDataImportCron] = noCron
		metav1.SetMetaDataAnnotation(&volume.ObjectMeta, formerCronAnnotation, cron.Name)
	}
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
	if volume.Kind == operand.PVC.Name() {
		volume.OwnerReferences = slices.DeleteFunc(volume.OwnerReferences, isNamespace)
	}
}

func isNamespace(owner metav1.OwnerReference) bool { return owner.Kind == operand.Namespace.Name() }
