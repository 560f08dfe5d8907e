package retention

import (
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The annotations of a retired import's DataVolume, claim and snapshot. The operator takes both off when it is wanted again.
const (
	// AnnotationDeleteAfter is the end of the grace period, in RFC 3339. It is stored, so that no restart or restore moves it.
	AnnotationDeleteAfter = "keelson.dev/delete-after"
	// AnnotationDeleteNow, set to "true", is a user's order not to wait for that.
	AnnotationDeleteNow = "keelson.dev/delete-now"
)

// Deadline reads AnnotationDeleteAfter. One that cannot be read counts as none.
func Deadline(volume metav1.Object) (deadline time.Time, isRetired bool) {
	deadline, err := time.Parse(time.RFC3339, volume.GetAnnotations()[AnnotationDeleteAfter])
	return deadline, err == nil
}
