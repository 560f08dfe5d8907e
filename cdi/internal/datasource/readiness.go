package datasource

import (
	"cmp"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/claim"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
)

// copiedLabelsAnnotation records the labels that a DataSource last took from its volume.
const copiedLabelsAnnotation = "keelson.dev/copied-labels"

// observation is what one pass has read. Absent objects are nil.
type observation struct {
	source *cdiv1.DataSource
	// aliased is the DataSource that source is an alias of.
	aliased *cdiv1.DataSource
	volume  *cdiv1.DataVolume
	claim   *corev1.PersistentVolumeClaim
}

// decide returns the DataSource as it should be stored.
func decide(seen observation, now time.Time) *cdiv1.DataSource {
	updated := seen.source.DeepCopy()
	updated.Status.Source = cdiv1.DataSourceSource{}

	key, cause := seen.resolve()
	if !cause.Found() {
		cause = seen.volumeBlocker(key)
	}
	ready := !cause.Found()
	if ready {
		cause = finding.New("Ready", "PVC %s is ready for use", key)
		updated.Status.Source.PVC = &cdiv1.Reference{Namespace: key.Namespace, Name: key.Name}
		copyLabels(updated, seen.volumeLabels())
		if seen.takesCronLabels() {
			copyCronLabels(updated, seen.volumeLabels())
		}
	}
	next := []api.Condition{cause.Condition(cdiv1.ConditionReady, ready)}
	updated.Status.Conditions = conditions.Settle(seen.source.Status.Conditions, next, now)
	return updated
}

// resolve returns the volume that the DataSource leads to, or why it leads to none.
func (seen observation) resolve() (client.ObjectKey, finding.Finding) {
	target := seen.source.Spec.Source
	if target.DataSource != nil {
		if blocker := seen.aliasBlocker(); blocker.Found() {
			return client.ObjectKey{}, blocker
		}
		target = seen.aliased.Spec.Source
	}
	switch {
	case target.PVC != nil:
		return kinds.Locate(*target.PVC, seen.source.Namespace), finding.Finding{}
	case target.Snapshot != nil:
		return client.ObjectKey{}, finding.New("SnapshotNotSupported", "The CDI stub does not support snapshots as a source")
	}
	return client.ObjectKey{}, finding.New("NoSource", "No source is set")
}

func (seen observation) aliasBlocker() finding.Finding {
	switch key := kinds.Locate(*seen.source.Spec.Source.DataSource, seen.source.Namespace); {
	case key.Namespace != seen.source.Namespace:
		return finding.New("CrossNamespaceReference", "DataSource %s is in another namespace", key)
	case key.Name == seen.source.Name:
		return finding.New("SelfReference", "The DataSource is an alias of itself")
	case seen.aliased == nil:
		return finding.New("NotFound", "DataSource %s does not exist", key)
	case seen.aliased.Spec.Source.DataSource != nil:
		return finding.New("MaxReferenceDepthReached", "DataSource %s is an alias itself", key)
	}
	return finding.Finding{}
}

func (seen observation) volumeBlocker(key client.ObjectKey) finding.Finding {
	switch volume, pvc := seen.volume, seen.claim; {
	case volume != nil && volume.Status.Phase != cdiv1.DataVolumeSucceeded:
		why := conditions.Find(volume.Status.Conditions, cdiv1.ConditionReady).Message
		return finding.New(finding.Reason(cmp.Or(volume.Status.Phase, cdiv1.DataVolumePending)),
			"DataVolume %s is not ready: %s", key, cmp.Or(why, "it is new"))
	case pvc == nil:
		return finding.New("NotFound", "PVC %s does not exist", key)
	case !claim.Bound(pvc):
		return finding.New("ClaimNotBound", "PVC %s is not bound, or is being deleted", key)
	case provenance.MadeByCDI(pvc) && !claim.Populated(pvc):
		return claim.NoImporter(pvc) // It has outlived a DataVolume that never succeeded.
	}
	return finding.Finding{}
}

// volumeLabels returns the labels of the claim, laid over those of its DataVolume.
func (seen observation) volumeLabels() labels.Set {
	if seen.volume == nil {
		return seen.claim.Labels
	}
	return labels.Merge(seen.volume.Labels, seen.claim.Labels)
}

// copyLabels copies only when the volume's labels have changed. Whoever edits them on the DataSource
// therefore has the last word, and no fight can start.
func copyLabels(source *cdiv1.DataSource, from labels.Set) {
	image := imagelabel.Of(&metav1.ObjectMeta{Labels: from})
	delete(image, workloads.ImageLabel) // Only its own cron can vouch for a DataSource.
	// A cron has usually set the same labels already, and to record that would cost a write for each new DataSource.
	setByCron := imagelabel.Cron(source) != "" && image.AsSelectorPreValidated().Matches(labels.Set(source.Labels))
	if len(image) == 0 || setByCron || source.Annotations[copiedLabelsAnnotation] == image.String() {
		return
	}
	source.Labels = labels.Merge(source.Labels, image)
	metav1.SetMetaDataAnnotation(&source.ObjectMeta, copiedLabelsAnnotation, image.String())
}

// copyCronLabels overwrites a DataSource's cron labels with its volume's on every pass, as a full CDI does.
func copyCronLabels(source *cdiv1.DataSource, from labels.Set) {
	for _, key := range []string{cdiv1.LabelDataImportCron, cdiv1.LabelDataImportCronCleanup} {
		if value, found := from[key]; found {
			metav1.SetMetaDataLabel(&source.ObjectMeta, key, value)
		}
	}
}

// takesCronLabels is false for a user's DataSource, and for a user's copy of one, which a full CDI would hand to a cron.
func (seen observation) takesCronLabels() bool {
	source := seen.source
	operator := ownership.Owner{Operator: source.Labels[ownership.OwnerLabel]}
	keptByOperator := operator.Operator != "" && operator.Proves(kinds.DataSource.Kind, source, []string{source.Namespace})
	if imagelabel.Cron(source) == "" {
		return keptByOperator && seen.aliased != nil
	}
	return keptByOperator || source.Namespace == seen.claim.Namespace && source.Name == workloads.DataSourceOf(seen.claim)
}
