package importcron

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
)

// writer turns an observation into the wanted state of the cron's objects.
type writer struct {
	observation
	installation gate.Installation
}

// dataSourceIntents leaves the source as it is until an image is complete.
func (w writer) dataSourceIntents(latest string) []apply.Intent {
	wanted := &cdiv1.DataSource{}
	var intent apply.Intent
	switch {
	case w.dataSource == nil:
		intent = w.create(wanted, w.cron.Spec.ManagedDataSource)
	case w.ownsDataSource() && !kube.Deleting(w.dataSource):
		intent = w.maintain(wanted, w.dataSource)
	default:
		return nil
	}
	if latest != "" {
		wanted.Spec.Source.PVC = &cdiv1.Reference{Namespace: w.cron.Namespace, Name: latest}
		intent.Whole = []string{"spec.source"}
	}
	return []apply.Intent{intent}
}

// imageIntents starts the wanted import, and keeps the labels on all of them.
func (w writer) imageIntents(wanted cdiv1.ImportStatus, now time.Time) []apply.Intent {
	var intents []apply.Intent
	chosen := w.image(wanted.DataVolumeName)
	if chosen.name != "" && chosen.volume == nil && !chosen.complete() {
		intents = append(intents, w.startImport(wanted, now))
	}
	for _, image := range w.images {
		if image.volume != nil && w.maintains(image.volume) {
			volume := kinds.DataVolume.Empty() // The reply then decodes, whatever size the volume has.
			if image.name == chosen.name {
				volume.SetAnnotations(labels.Set{cdiv1.AnnotationLastUseTime: w.useTime(chosen, now)})
			}
			intents = append(intents, w.maintain(volume, image.volume))
		}
		if image.claim != nil && (w.maintains(image.claim) || image.name == chosen.name && w.reclaims(image)) {
			intents = append(intents, w.maintain(kinds.Claim.Empty(), image.claim))
		}
	}
	return intents
}

// reclaims reports whether the current import gets its labels back, whoever has changed them. A full CDI
// hears of such a change through the DataSource, so only if that names a cron.
func (w writer) reclaims(current image) bool {
	return current.complete() && provenance.MadeByCDI(current.claim) && w.dataSource != nil && w.dataSource.Labels[cdiv1.LabelDataImportCron] != ""
}

func (w writer) startImport(wanted cdiv1.ImportStatus, now time.Time) apply.Intent {
	template := w.cron.Spec.Template.DeepCopy()
	if registry := template.Spec.Source.Registry; registry != nil && registry.URL != "" {
		registry.URL = pin(registry.URL, wanted.Digest)
	}
	volume := &cdiv1.DataVolume{
		TypeMeta: metav1.TypeMeta{Kind: kinds.DataVolume.Kind},
		ObjectMeta: metav1.ObjectMeta{
			Labels: template.Labels,
			Annotations: labels.Merge(template.Annotations, labels.Set{
				cdiv1.AnnotationImmediateBinding: "true",
				cdiv1.AnnotationLastUseTime:      w.useTime(image{name: wanted.DataVolumeName}, now),
			}),
		},
		Spec: template.Spec,
	}
	intent := w.create(volume, wanted.DataVolumeName)
	workloads.StampImport(volume)
	return intent
}

// useTime returns a time that makes chosen the most recently used image. It stands still once that is so.
func (w writer) useTime(chosen image, now time.Time) string {
	var others time.Time
	for _, other := range w.images {
		if other.name != chosen.name && other.lastUse().After(others) {
			others = other.lastUse()
		}
	}
	used := others.Add(time.Millisecond) // For a clock that is behind.
	if chosen.lastUse().After(others) {
		used = chosen.lastUse()
	} else if now.After(used) {
		used = now
	}
	return used.UTC().Format(time.RFC3339Nano)
}

func (w writer) maintains(obj metav1.Object) bool {
	return w.owns(obj) && !kube.Deleting(obj)
}

func (w writer) create(wanted client.Object, name string) apply.Intent {
	return w.maintain(wanted, &metav1.ObjectMeta{Name: name})
}

// maintain gives wanted the name of stored and the cron's labels. The intent holds only for the version
// that was read, since the labels of that version made it the cron's.
func (w writer) maintain(wanted client.Object, stored metav1.Object) apply.Intent {
	intent := apply.Intent{Object: wanted, NotOwned: true, IfVersion: new(stored.GetResourceVersion())}

	forced := labels.Merge(imagelabel.Of(w.cron), w.installation.Labels)
	forced[cdiv1.LabelDataImportCron] = w.cron.Name
	// As with a full CDI, the clean-up label is never removed, and comes back on everything but a DataVolume.
	isVolume := wanted.GetObjectKind().GroupVersionKind().Kind == kinds.DataVolume.Kind
	retainsNone := w.cron.Spec.RetentionPolicy == cdiv1.RetainNone
	if retainsNone && (!isVolume || stored.GetUID() == "") {
		forced[cdiv1.LabelDataImportCronCleanup] = "true"
	}

	imageName := workloads.DataSourceOf(stored)
	if _, isDataSource := wanted.(*cdiv1.DataSource); isDataSource {
		imageName = stored.GetName()
	}
	// A cron that retains its imports only passes its own label on. If it is a user's copy, that label does not fit,
	// and a right one would make the user's imports disposable by the retention label that was copied too.
	proof := workloads.ImageProof(w.cron.Namespace, imageName)
	if present := stored.GetLabels()[workloads.ImageLabel]; present != "" && workloads.BelongsToImage(stored, imageName) {
		forced[workloads.ImageLabel] = present
	} else if retainsNone {
		forced[workloads.ImageLabel] = proof
	}

	wanted.SetNamespace(w.cron.Namespace)
	wanted.SetName(stored.GetName())
	wanted.SetLabels(labels.Merge(wanted.GetLabels(), forced))
	stamps := labels.Set{}
	if uid := stored.GetUID(); uid != "" && (retainsNone || provenance.Restored(stored) && forced[workloads.ImageLabel] == proof) {
		stamps[workloads.SeenAsAnnotation] = string(uid)
	}
	wanted.SetAnnotations(labels.Merge(wanted.GetAnnotations(), stamps))
	return intent
}
