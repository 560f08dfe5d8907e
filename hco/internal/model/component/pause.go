package component

import (
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// pauseMargin lets HCO be the one to end a component's pause, in the write that also restores its spec.
// Otherwise its operator could act on a spec that was edited by hand. The component's own clock is for when HCO is gone.
const pauseMargin = time.Minute

// WithPause returns a copy of the component's resource that tells its operator to repair nothing before the given time.
func WithPause(obj *unstructured.Unstructured, until time.Time) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{sspv1.AnnotationPausedUntil: until.Add(pauseMargin).UTC().Format(time.RFC3339)}))
	return obj
}

// WithoutPause undoes WithPause.
func WithoutPause(obj *unstructured.Unstructured) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", sspv1.AnnotationPausedUntil)
	return obj
}
