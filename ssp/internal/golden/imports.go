package golden

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	return edit(parts, func(part Part) {
		delete(part.Labels, cdiv1.LabelDataImportCronCleanup)
		switch {
		case isDataSource(part): // CDI keeps its other labels.
			part.Labels[cdiv1.LabelDataImportCron] = to.Name
		case isImportOf(part, from) || isImportOf(part, to):
			part.Labels[cdiv1.LabelDataImportCron] = to.Name
			part.Labels[workloads.RetentionLabel] = to.Labels[workloads.RetentionLabel]
			part.Labels[workloads.ImageLabel] = workloads.ImageProof(part.Namespace, workloads.DataSourceOf(part))
		}
	})
}

// Retire prepares for the deletion of a cron that has no successor. If the image is no longer wanted and its
// template asked for None, it gets the label by which CDI deletes it with the cron.
func Retire(parts []Part, cron *cdiv1.DataImportCron, imageWanted bool) []apply.Edit {
	_, recorded := cron.Labels[workloads.RetentionLabel]
	if imageWanted {
		return Relabel(parts, cron, cron)
	}
	return edit(parts, func(part Part) {
		unpin(part)
		// CDI also copies the cron's name to any other DataSource that points to the image.
		isItsOwn := isImportOf(part, cron) || isDataSource(part) && part.Name == cron.Spec.ManagedDataSource
		switch {
		case isItsOwn && recorded && retention.PolicyOf(cron) == cdiv1.RetainNone:
			part.Labels[cdiv1.LabelDataImportCronCleanup] = "true"
			part.Labels[workloads.ImageLabel] = workloads.ImageProof(part.Namespace, imageName(part))
		case recorded || !isItsOwn: // Otherwise the policy is still in the cron's spec, for CDI to apply.
			delete(part.Labels, cdiv1.LabelDataImportCronCleanup)
		}
	})
}

// NoteRetirement comes before an image is labelled for deletion. Should its template return before the cron has gone,
// nothing else would tell that those labels must come off again.
func NoteRetirement(cron *cdiv1.DataImportCron) apply.Edit {
	noted := cron.DeepCopy()
	metav1.SetMetaDataAnnotation(&noted.ObjectMeta, retiringAnnotation, "true")
	return apply.Edit{Before: cron, After: noted}
}

// Retained holds the DataSources whose images a template asks to keep. Their crons may not have heard of that yet.
type Retained map[operand.Ref]bool

// RetainedOf reads them from the spec.
func RetainedOf(in operand.Input) Retained {
	retained := Retained{}
	for _, cron := range slices.Concat(templatedCrons(in)...) {
		if !retainsNone(cron) {
			retained[dataSourceOf(cron)] = true
		}
	}
	return retained
}

// Includes reports whether the cron's image is among them.
func (r Retained) Includes(cron *cdiv1.DataImportCron) bool { return r[dataSourceOf(cron)] }

// Pin secures each cron's current import. It stamps it, so that no copy passes for it. And it makes the namespace
// a second owner of that claim, and of no other, so that the garbage collector spares the image when
// its DataVolume goes with CDI's CRD.
func Pin(volumes []Part, namespace metav1.Object, observed operand.Observed) []apply.Edit {
	return edit(volumes, func(volume Part) {
		ref := operand.DataImportCron.Ref(volume.Namespace, volume.Labels[cdiv1.LabelDataImportCron])
		switch cron := cronIn(observed, ref); {
		case !observed.IsOurs(ref) || kube.Deleting(cron) || cron.Status.LastImportedPVC == nil:
		case cron.Status.LastImportedPVC.Name != volume.Name:
			unpin(volume)
		default:
			workloads.StampImport(volume)
			pin(volume, namespace)
		}
	})
}

// DeletedVolumes names the volumes that go with a cron whose image is no longer wanted.
func DeletedVolumes(parts []Part, cron *cdiv1.DataImportCron) (names []string) {
	for _, part := range parts {
		if retention.PolicyOf(cron) == cdiv1.RetainNone && isImportOf(part, cron) && part.Kind != operand.DataVolume.Name() {
			names = append(names, part.Kind+" "+part.Name)
		}
	}
	return names
}

// NamespacesWithImages returns those in which a cron of ours has completed an import.
func NamespacesWithImages(observed operand.Observed) (namespaces []string) {
	for _, ref := range observed.Ours(operand.DataImportCron) {
		if cronIn(observed, ref).Status.LastImportedPVC != nil {
			namespaces = append(namespaces, ref.Namespace)
		}
	}
	return slices.Compact(namespaces)
}

func pin(part Part, namespace metav1.Object) {
	isPin := func(owner metav1.OwnerReference) bool { return owner.UID == namespace.GetUID() }
	if part.Kind == operand.PVC.Name() && !slices.ContainsFunc(part.OwnerReferences, isPin) {
		unpin(part) // A restore from backup gives the namespace a new UID.
		part.OwnerReferences = append(part.OwnerReferences, metav1.OwnerReference{
			APIVersion: operand.Namespace.Version, Kind: operand.Namespace.Name(), Name: namespace.GetName(), UID: namespace.GetUID(),
		})
	}
}

func unpin(part Part) {
	part.OwnerReferences = slices.DeleteFunc(part.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return part.Kind == operand.PVC.Name() && owner.Kind == operand.Namespace.Name()
	})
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
