package golden

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"math"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

// CDI collects a cron's outdated imports at once. That is the user's wish only for those that were made under the cron's
// present terms. An edit of the terms may be a slip, so the earlier imports are then kept or retired instead.

const (
	// termsAnnotation, on an import, holds those of the cron that last had a use for it.
	termsAnnotation = "keelson.dev/import-terms"
	// holdsCollectionAnnotation is on a cron that has garbageCollect Never although its template has not.
	holdsCollectionAnnotation = "keelson.dev/holds-collection"

	termsFormat = "%s %d"
)

// terms are what a cron imports, and how many versions of that it keeps. The zero value is unknown.
type terms struct {
	source string
	room   int32
}

// termsOf is zero for a placeholder, which has none of its own.
func termsOf(cron *cdiv1.DataImportCron) terms {
	if cron == nil || isPlaceholder(cron) {
		return terms{}
	}
	t := terms{source: sourceDigest(cron.Spec.Template.Spec.Source), room: cdiv1.DefaultImportsToKeep}
	if cron.Spec.ImportsToKeep != nil {
		t.room = *cron.Spec.ImportsToKeep
	}
	if cron.Spec.GarbageCollect == cdiv1.GarbageCollectNever && cron.Annotations[holdsCollectionAnnotation] == "" {
		t.room = math.MaxInt32
	}
	return t
}

// sourceDigest leaves out how a registry is reached, and the architecture that a move between the modes adds.
func sourceDigest(source *cdiv1.DataVolumeSource) string {
	if source != nil && source.Registry != nil {
		source = &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: source.Registry.URL, ImageStream: source.Registry.ImageStream}}
	}
	encoded, _ := json.Marshal(source) // API types always encode.
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

func termsOn(volume Part) (t terms) {
	if _, err := fmt.Sscanf(volume.Annotations[termsAnnotation], termsFormat, &t.source, &t.room); err != nil {
		return terms{}
	}
	return t
}

func (t terms) recordOn(volume Part) {
	if t != (terms{}) {
		metav1.SetMetaDataAnnotation(&volume.ObjectMeta, termsAnnotation, fmt.Sprintf(termsFormat, t.source, t.room))
	}
}

// supersede reports whether a cron under these terms could collect an import that the earlier ones would have kept.
func (t terms) supersede(earlier terms) bool {
	return t != terms{} && earlier != terms{} && (t.source != earlier.source || t.room < earlier.room)
}

// holdCollection turns CDI's collection off for a wanted cron.
func holdCollection(cron *cdiv1.DataImportCron) {
	if cron.Spec.GarbageCollect != cdiv1.GarbageCollectNever {
		cron.Spec.GarbageCollect = cdiv1.GarbageCollectNever
		metav1.SetMetaDataAnnotation(&cron.ObjectMeta, holdsCollectionAnnotation, "true")
	}
}
