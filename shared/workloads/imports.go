package workloads

import (
	"regexp"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keelson.dev/shared/ownership"
)

// SSP sets these labels on a cron. CDI copies them to the imports, which it does only for labels under kubevirt.io.
const (
	// RetentionLabel holds the retentionPolicy that the cron's template asked for.
	RetentionLabel = "ssp.kubevirt.io/retention-policy"
	// ImageLabel holds the [ImageProof] of the cron's DataSource.
	ImageLabel = "ssp.kubevirt.io/image-proof"
)

// KeepAnnotation, set to "true" on an import, makes it outlive every template. It is no label, because CDI would
// overwrite that with the next cron's.
const KeepAnnotation = "keelson.dev/keep"

const (
	cronLabel    = "cdi.kubevirt.io/dataImportCron"
	cleanupLabel = "cdi.kubevirt.io/dataImportCron.cleanup"

	// importAnnotation is a digest of an import's own name. It tells a copy whose name happens to look like an import's.
	importAnnotation = "keelson.dev/import-proof"

	// SeenAsAnnotation is the UID that an object had when a cron of the CDI stub last saw it.
	SeenAsAnnotation = "keelson.dev/seen-as"
)

// importName is how CDI names an import: the name of the DataSource, and twelve characters of the digest.
var importName = regexp.MustCompile(`^(.+)-[0-9a-f][0-9a-f-]{10}[0-9a-f]$`)

// ImageProof ties the imports of a DataSource to its namespace and name, so that it fits no copy of one.
func ImageProof(namespace, dataSource string) string {
	return ownership.Digest("image", namespace, dataSource)
}

// StampImport records on a DataVolume or claim which import it is.
func StampImport(volume metav1.Object) {
	volume.SetAnnotations(labels.Merge(volume.GetAnnotations(), labels.Set{importAnnotation: importProof(volume)}))
}

func importProof(volume metav1.Object) string {
	return ownership.Digest("import", volume.GetNamespace(), volume.GetName())
}

// DataSourceOf returns the name of the DataSource that a volume was imported for, going by its name.
// It is "" if that is no import's name, or if the volume has the stamp of another.
func DataSourceOf(volume metav1.Object) string {
	stamp, stamped := volume.GetAnnotations()[importAnnotation]
	if match := importName.FindStringSubmatch(volume.GetName()); match != nil && (!stamped || stamp == importProof(volume)) {
		return match[1]
	}
	return ""
}

// IsImport reports whether a DataVolume, claim or snapshot is proven to be a cron's, and no user's copy of that.
func IsImport(volume metav1.Object) bool {
	dataSource := DataSourceOf(volume)
	return dataSource != "" && BelongsToImage(volume, dataSource)
}

// BelongsToImage is IsImport for any part of the named DataSource's image, the DataSource itself included.
func BelongsToImage(part metav1.Object, dataSource string) bool {
	// The stub of release 0.1.0 set no ImageLabel, but noted the UID on all that was to go with a cron.
	seenByStub := part.GetUID() != "" && part.GetAnnotations()[SeenAsAnnotation] == string(part.GetUID())
	return part.GetLabels()[cronLabel] != "" && (seenByStub || part.GetLabels()[ImageLabel] == ImageProof(part.GetNamespace(), dataSource))
}

// IsKept reports whether an import has ever been asked to outlive its cron.
func IsKept(volume metav1.Object) bool {
	return volume.GetAnnotations()[KeepAnnotation] == "true" || volume.GetLabels()[RetentionLabel] == "All"
}

// IsDisposable reports whether a volume is a cron's import that was never asked to outlive the cron.
func IsDisposable(volume metav1.Object) bool {
	goesWithCron := volume.GetLabels()[cleanupLabel] == "true" || volume.GetLabels()[RetentionLabel] == "None"
	return goesWithCron && !IsKept(volume) && IsImport(volume)
}
