package importcron

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/kube"
)

// observation is what one pass has read. Absent objects are nil.
type observation struct {
	cron       *cdiv1.DataImportCron
	dataSource *cdiv1.DataSource
	// rival is another cron, which the DataSource's label names.
	rival *cdiv1.DataImportCron
	// original is the claim that the cron clones.
	original *corev1.PersistentVolumeClaim
	// images are the cron's imports, and those that it wants or last used, whoever made them.
	images []image
	// cronIsGone means that the cron was deleted while the rest was being read.
	cronIsGone bool
}

func (r *reconciler) observe(ctx context.Context, cron *cdiv1.DataImportCron) (seen observation, err error) {
	seen.cron = cron
	if seen.dataSource, err = kinds.Find[cdiv1.DataSource](ctx, r.Live, kinds.DataSource, beside(cron, cron.Spec.ManagedDataSource)); err != nil {
		return seen, err
	}
	if source := seen.dataSource; source != nil && imagelabel.Cron(source) != cron.Name {
		if seen.rival, err = kinds.Find[cdiv1.DataImportCron](ctx, r.Live, kinds.Cron, beside(cron, imagelabel.Cron(source))); err != nil {
			return seen, err
		}
	}
	if ref := cron.Spec.Template.Spec.Source.PVC; ref != nil {
		if seen.original, err = kinds.Find[corev1.PersistentVolumeClaim](ctx, r.Live, kinds.Claim, kinds.Locate(*ref, cron.Namespace)); err != nil {
			return seen, err
		}
	}

	wanted, _ := wantedImport(cron, seen.original)
	seen.images, err = readImages(ctx, r.Live, client.ObjectKeyFromObject(cron), seen.owns, wanted.DataVolumeName, seen.lastImported())
	if err != nil || seen.dataSource != nil && (wanted.DataVolumeName == "" || seen.image(wanted.DataVolumeName).volume != nil) {
		return seen, err
	}
	// What is missing may have been swept since the cron was read, and must then not be made again.
	stored, err := kube.GetMetadata(ctx, r.Live, kinds.Cron, client.ObjectKeyFromObject(cron))
	seen.cronIsGone = stored == nil || stored.UID != cron.UID || kube.Deleting(stored)
	return seen, err
}

// readImages returns the named images that exist, and those that are labelled for a cron and pass for its imports.
func readImages(ctx context.Context, live client.Reader, cron client.ObjectKey, isImport func(metav1.Object) bool, names ...string) (_ []image, err error) {
	for _, kind := range []kube.Kind{kinds.DataVolume, kinds.Claim} {
		for volume, err := range kube.Each(ctx, live, kind, labelledFor(cron)...) {
			if err != nil {
				return nil, err
			}
			if isImport(volume) {
				names = append(names, volume.Name)
			}
		}
	}
	slices.Sort(names)

	var images []image
	for _, name := range slices.Compact(names) {
		found, key := image{name: name}, client.ObjectKey{Namespace: cron.Namespace, Name: name}
		if found.volume, err = kinds.Find[cdiv1.DataVolume](ctx, live, kinds.DataVolume, key); err != nil {
			return nil, err
		}
		if found.claim, err = kinds.Find[corev1.PersistentVolumeClaim](ctx, live, kinds.Claim, key); err != nil {
			return nil, err
		}
		if found.volume != nil || found.claim != nil {
			images = append(images, found)
		}
	}
	return images, nil
}

func labelledFor(cron client.ObjectKey) []client.ListOption {
	return []client.ListOption{client.InNamespace(cron.Namespace), client.MatchingLabels{cdiv1.LabelDataImportCron: cron.Name}}
}

// image returns the named image, which has no parts if it does not exist.
func (seen observation) image(name string) image {
	if i := slices.IndexFunc(seen.images, func(i image) bool { return i.name == name }); i >= 0 {
		return seen.images[i]
	}
	return image{name: name}
}

// lastImported returns the name of the image that the status gives as the latest, or "".
func (seen observation) lastImported() string {
	if last := seen.cron.Status.LastImportedPVC; last != nil {
		return last.Name
	}
	return ""
}

// published returns the name of the image that the DataSource points to, or "".
func (seen observation) published() string {
	if seen.dataSource == nil || seen.dataSource.Spec.Source.PVC == nil {
		return ""
	}
	if key := kinds.Locate(*seen.dataSource.Spec.Source.PVC, seen.cron.Namespace); key.Namespace == seen.cron.Namespace {
		return key.Name
	}
	return ""
}

// owns reports whether a DataVolume or claim is the cron's to change.
func (seen observation) owns(volume metav1.Object) bool {
	return imagelabel.IsImportOf(volume, seen.cron)
}

// ownsDataSource reports whether the DataSource exists and is the cron's to change. Whoever removes the label takes it back.
func (seen observation) ownsDataSource() bool {
	return seen.dataSource != nil && imagelabel.Cron(seen.dataSource) == seen.cron.Name
}

// newestFirst returns the images in the order of their last use.
func (seen observation) newestFirst() []image {
	return slices.SortedStableFunc(slices.Values(seen.images), func(a, b image) int { return b.lastUse().Compare(a.lastUse()) })
}
