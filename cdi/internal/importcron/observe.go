package importcron

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/listing"
)

// observation is what one pass has read. Absent objects are nil.
type observation struct {
	cron       *cdiv1.DataImportCron
	dataSource *cdiv1.DataSource
	// rival is another cron, which the DataSource's label names.
	rival *cdiv1.DataImportCron
	// original is the claim that the cron clones.
	original *corev1.PersistentVolumeClaim
	// images are those labelled for the cron, and those that it wants or last used, whoever made them.
	images []image
}

func (r *reconciler) observe(ctx context.Context, cron *cdiv1.DataImportCron) (seen observation, err error) {
	seen.cron = cron
	if seen.dataSource, err = stub.Find[cdiv1.DataSource](ctx, r.live, beside(cron, cron.Spec.ManagedDataSource)); err != nil {
		return seen, err
	}
	if source := seen.dataSource; source != nil && stub.CronOf(source) != cron.Name {
		if seen.rival, err = stub.Find[cdiv1.DataImportCron](ctx, r.live, beside(cron, stub.CronOf(source))); err != nil {
			return seen, err
		}
	}
	if ref := cron.Spec.Template.Spec.Source.PVC; ref != nil {
		if seen.original, err = stub.Find[corev1.PersistentVolumeClaim](ctx, r.live, stub.Locate(*ref, cron.Namespace)); err != nil {
			return seen, err
		}
	}

	wanted, _ := wantedImport(cron, seen.original)
	seen.images, err = readImages(ctx, r.live, client.ObjectKeyFromObject(cron), wanted.DataVolumeName, seen.lastImported())
	return seen, err
}

// readImages returns the images that are labelled for a cron, and the named ones that exist.
func readImages(ctx context.Context, live client.Reader, cron client.ObjectKey, names ...string) ([]image, error) {
	labelled, err := listMetadata(ctx, live, []schema.GroupVersionKind{stub.DataVolumeKind, stub.ClaimKind},
		client.InNamespace(cron.Namespace), client.MatchingLabels{cdiv1.LabelDataImportCron: cron.Name})
	if err != nil {
		return nil, err
	}
	for _, obj := range labelled {
		names = append(names, obj.Name)
	}
	slices.Sort(names)

	var images []image
	for _, name := range slices.Compact(names) {
		found, key := image{name: name}, client.ObjectKey{Namespace: cron.Namespace, Name: name}
		if found.volume, err = stub.Find[cdiv1.DataVolume](ctx, live, key); err != nil {
			return nil, err
		}
		if found.claim, err = stub.Find[corev1.PersistentVolumeClaim](ctx, live, key); err != nil {
			return nil, err
		}
		if found.volume != nil || found.claim != nil {
			images = append(images, found)
		}
	}
	return images, nil
}

func listMetadata(
	ctx context.Context, live client.Reader, kinds []schema.GroupVersionKind, opts ...client.ListOption,
) (all []*metav1.PartialObjectMetadata, err error) {
	for _, kind := range kinds {
		found, err := listing.All(ctx, live, kind, opts...)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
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
	if key := stub.Locate(*seen.dataSource.Spec.Source.PVC, seen.cron.Namespace); key.Namespace == seen.cron.Namespace {
		return key.Name
	}
	return ""
}

// owns reports whether obj is the cron's to change. Whoever removes the label takes the object back.
func (seen observation) owns(obj metav1.Object) bool {
	return stub.CronOf(obj) == seen.cron.Name
}
