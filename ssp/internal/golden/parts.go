package golden

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	"keelson.dev/ssp/internal/operand"
)

// Part is an import or a DataSource that is labelled for a cron.
type Part = *metav1.PartialObjectMetadata

// PartKinds are what CDI deletes with a cron, if it has the clean-up label. CDI copies a volume's labels to
// the DataSource, so the volume is relabelled first. The DataVolume is last, since a change to it
// makes CDI look at the cron, and put its labels back.
var PartKinds = []*operand.Kind{operand.PVC, operand.VolumeSnapshot, operand.DataSource, operand.DataVolume}

// NextHolder returns the cron that must get old's image before old is deleted for its successor.
// That is the successor itself, unless a placeholder must hold the image meanwhile.
func NextHolder(old *cdiv1.DataImportCron, successor operand.Want) (holder operand.Want, isPlaceholder bool) {
	if cron, _ := successor.Object.(*cdiv1.DataImportCron); needsPlaceholder(old, cron) {
		return placeholder(old, cron), true
	}
	return successor, false
}

// MayStopWaiting reports whether old can go although CDI keeps undoing the labels that pass its image on.
// A cron that retains its imports can lose nothing.
func MayStopWaiting(old *cdiv1.DataImportCron) bool { return !retainsNone(old) }

// Relabel gives the parts of from's image to a cron, which may be the same, and takes the clean-up label off.
func Relabel(parts []Part, from, to *cdiv1.DataImportCron) []apply.Edit {
	return edit(parts, func(part Part) { relabel(part, from, to) })
}

func relabel(part Part, from, to *cdiv1.DataImportCron) {
	switch {
	case isDataSource(part) && isPlaceholder(to) && part.Name != to.Spec.ManagedDataSource: // It may be the successor's already.
	case isDataSource(part): // CDI keeps its other labels.
		part.Labels[cdiv1.LabelDataImportCron] = to.Name
	case isImportOf(part, from) || isImportOf(part, to):
		if wasMadeToStay(part, from) || retention.PolicyOf(to) == cdiv1.RetainAll {
			metav1.SetMetaDataAnnotation(&part.ObjectMeta, workloads.KeepAnnotation, "true")
		}
		if from != to && termsOn(part) == (terms{}) {
			termsOf(from).recordOn(part)
		}
		part.Labels[cdiv1.LabelDataImportCron] = to.Name
		part.Labels[workloads.RetentionLabel] = string(retention.PolicyOf(to))
		part.Labels[workloads.ImageLabel] = workloads.ImageProof(part.Namespace, workloads.DataSourceOf(part))
	}
	delete(part.Labels, cdiv1.LabelDataImportCronCleanup)
}

// wasMadeToStay also knows an import of upstream's or of release 0.1.0, which has only CDI's label to tell.
func wasMadeToStay(volume Part, cron *cdiv1.DataImportCron) bool {
	if _, recorded := volume.Labels[workloads.RetentionLabel]; recorded {
		return workloads.IsKept(volume)
	}
	return volume.Labels[cdiv1.LabelDataImportCronCleanup] == "" && !retainsNone(cron)
}

// Release prepares for the deletion of a cron that has no successor, so that CDI deletes no import with it.
func Release(parts []Part, cron *cdiv1.DataImportCron, in operand.Input) []apply.Edit {
	isEmpty := !slices.ContainsFunc(parts, func(part Part) bool { return isImportOf(part, cron) })
	return edit(parts, func(part Part) {
		relabel(part, cron, cron)
		switch {
		case !isDataSource(part) && in.IsUninstall():
			unpin(part) // A claim then goes with its DataVolume, if that is what the uninstall was told.
		// CDI also copies the cron's name to any other DataSource that points to the image.
		case isEmpty && isDataSource(part) && part.Name == cron.Spec.ManagedDataSource && endsForGood(cron, in):
			part.Labels[cdiv1.LabelDataImportCronCleanup] = "true"
			part.Labels[workloads.ImageLabel] = workloads.ImageProof(part.Namespace, part.Name)
		}
	})
}

// endsForGood is false for a cron that goes in a repair, after which it is needed again.
func endsForGood(cron *cdiv1.DataImportCron, in operand.Input) bool {
	return retention.PolicyOf(cron) == cdiv1.RetainNone && (in.IsUninstall() || retention.Ends(in.SSP.Spec, cron))
}

// PartsByCron finds what each of the crons takes over: the parts that bear its name, and those of its image that bear
// the name of a cron that is gone.
func PartsByCron(parts []Part, crons []*cdiv1.DataImportCron, observed operand.Observed) map[string][]Part {
	names, byDataSource := sets.New[string](), map[string]string{}
	for _, cron := range crons {
		names.Insert(cron.Name)
		byDataSource[cron.Spec.ManagedDataSource] = cron.Name
	}
	byCron := map[string][]Part{}
	for _, part := range parts {
		name := part.Labels[cdiv1.LabelDataImportCron]
		isOrphan := name != noCron && !names.Has(name) && !observed.Exists(operand.DataImportCron.Ref(part.Namespace, name))
		if isOrphan && workloads.BelongsToImage(part, imageName(part)) {
			name = byDataSource[imageName(part)]
		}
		byCron[name] = append(byCron[name], part)
	}
	return byCron
}

func isDataSource(part Part) bool { return part.Kind == operand.DataSource.Name() }

// isImportOf tells a cron's imports from users' copies of them, which bear the cron's label too.
func isImportOf(part Part, cron *cdiv1.DataImportCron) bool {
	return !isDataSource(part) && (workloads.IsImport(part) || workloads.DataSourceOf(part) == cron.Spec.ManagedDataSource)
}

func imageName(part Part) string {
	if isDataSource(part) {
		return part.Name
	}
	return workloads.DataSourceOf(part)
}

// edit returns the changes that are needed. Those that leave the owners alone have no lock: CDI answers the first by writing
// to the next object, so a patch that was tied to the listed version would never land.
func edit(parts []Part, change func(Part)) (edits []apply.Edit) {
	for _, part := range parts {
		after := part.DeepCopy()
		change(after)
		sameOwners := equality.Semantic.DeepEqual(part.OwnerReferences, after.OwnerReferences)
		if !kube.Deleting(part) && !equality.Semantic.DeepEqual(part, after) {
			edits = append(edits, apply.Edit{Before: part, After: after, Unlocked: sameOwners})
		}
	}
	return edits
}
