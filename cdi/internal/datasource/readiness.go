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
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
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
	if cause == nil {
		cause = seen.volumeBlocker(key)
	}
	ready := cause == nil
	if ready {
		cause = stub.Because("Ready", "PVC %s is ready for use", key)
		updated.Status.Source.PVC = &cdiv1.Reference{Namespace: key.Namespace, Name: key.Name}
		copyLabels(updated, seen.imageLabels())
		seen.copyCronLabels(updated)
	}
	next := []api.Condition{cause.Condition(cdiv1.ConditionReady, ready)}
	updated.Status.Conditions = conditions.Settle(seen.source.Status.Conditions, next, now)
	return updated
}

// resolve returns the volume that the DataSource leads to, or why it leads to none.
func (seen observation) resolve() (client.ObjectKey, *stub.Cause) {
	target := seen.source.Spec.Source
	if target.DataSource != nil {
		if blocker := seen.aliasBlocker(); blocker != nil {
			return client.ObjectKey{}, blocker
		}
		target = seen.aliased.Spec.Source
	}
	switch {
	case target.PVC != nil:
		return stub.Locate(*target.PVC, seen.source.Namespace), nil
	case target.Snapshot != nil:
		return client.ObjectKey{}, stub.Because("SnapshotNotSupported", "The CDI stub does not support snapshots as a source")
	}
	return client.ObjectKey{}, stub.Because("NoSource", "No source is set")
}

func (seen observation) aliasBlocker() *stub.Cause {
	switch key := stub.Locate(*seen.source.Spec.Source.DataSource, seen.source.Namespace); {
	case key.Namespace != seen.source.Namespace:
		return stub.Because("CrossNamespaceReference", "DataSource %s is in another namespace", key)
	case key.Name == seen.source.Name:
		return stub.Because("SelfReference", "The DataSource is an alias of itself")
	case seen.aliased == nil:
		return stub.Because("NotFound", "DataSource %s does not exist", key)
	case seen.aliased.Spec.Source.DataSource != nil:
		return stub.Because("MaxReferenceDepthReached", "DataSource %s is an alias itself", key)
	}
	return nil
}

func (seen observation) volumeBlocker(key client.ObjectKey) *stub.Cause {
	switch volume, pvc := seen.volume, seen.claim; {
	case volume != nil && volume.Status.Phase != cdiv1.DataVolumeSucceeded:
		why := conditions.Find(volume.Status.Conditions, cdiv1.ConditionReady).Message
		return stub.Because(string(cmp.Or(volume.Status.Phase, cdiv1.DataVolumePending)),
			"DataVolume %s is not ready: %s", key, cmp.Or(why, "it is new"))
	case pvc == nil:
		return stub.Because("NotFound", "PVC %s does not exist", key)
	case !claim.Bound(pvc):
		return stub.Because("ClaimNotBound", "PVC %s is not bound, or is being deleted", key)
	case provenance.MadeByCDI(pvc) && !claim.Populated(pvc):
		return claim.NoImporter(pvc) // It has outlived a DataVolume that never succeeded.
	}
	return nil
}

func (seen observation) imageLabels() labels.Set {
	if seen.volume == nil {
		return stub.ImageLabels(seen.claim)
	}
	return labels.Merge(stub.ImageLabels(seen.volume), stub.ImageLabels(seen.claim))
}

// copyLabels copies only when the volume's labels have changed. Whoever edits them on the DataSource
// therefore has the last word, and no fight can start.
func copyLabels(source *cdiv1.DataSource, image labels.Set) {
	if len(image) == 0 || source.Annotations[copiedLabelsAnnotation] == image.String() {
		return
	}
	source.Labels = labels.Merge(source.Labels, image)
	metav1.SetMetaDataAnnotation(&source.ObjectMeta, copiedLabelsAnnotation, image.String())
}

// copyCronLabels overwrites a DataSource's cron labels with its volume's on every pass, as a full CDI does.
// Unlike that, it hands no user's DataSource to a cron that would delete it: the DataSource must name
// a cron already, or be an alias that an operator keeps.
func (seen observation) copyCronLabels(source *cdiv1.DataSource) {
	operatorsAlias := seen.aliased != nil && metav1.HasLabel(source.ObjectMeta, ownership.OwnerLabel)
	if stub.CronOf(source) == "" && !operatorsAlias {
		return
	}
	from := seen.claim.Labels
	if seen.volume != nil {
		from = labels.Merge(seen.volume.Labels, from)
	}
	for _, key := range []string{cdiv1.LabelDataImportCron, cdiv1.LabelDataImportCronCleanup} {
		if value, found := from[key]; found {
			metav1.SetMetaDataLabel(&source.ObjectMeta, key, value)
		}
	}
}
