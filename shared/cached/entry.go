package cached

import (
	"encoding/json"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// entry is what is known of one object.
type entry struct {
	version string
	// content is JSON. Unless it is whole, it holds only the metadata.
	content []byte
	whole   bool
	// unsure is set from when a write is sent until its reply, an event or a read says what came of it.
	unsure bool
}

type keyedEntry struct {
	key client.ObjectKey
	entry
}

func newEntry(obj client.Object, whole bool) entry {
	var kept any = obj
	if content, is := obj.(*unstructured.Unstructured); !whole {
		kept = leanMetadata(obj)
	} else if is {
		kept = content.Object // Its own method would have the result scanned once more.
	}
	content, err := json.Marshal(kept)
	return entry{version: obj.GetResourceVersion(), content: content, whole: whole, unsure: err != nil}
}

// leanMetadata leaves out what can be as large as the object itself. The names of the field managers stay.
func leanMetadata(obj client.Object) *metav1.PartialObjectMetadata {
	lean := &metav1.PartialObjectMetadata{ObjectMeta: meta.AsPartialObjectMetadata(obj).ObjectMeta}
	lean.Annotations, lean.ManagedFields = maps.Clone(lean.Annotations), nil
	delete(lean.Annotations, corev1.LastAppliedConfigAnnotation)
	for _, manager := range obj.GetManagedFields() {
		manager.FieldsV1 = nil
		lean.ManagedFields = append(lean.ManagedFields, manager)
	}
	return lean
}

// isOlder is false for versions that cannot be compared.
func isOlder(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order < 0
}
