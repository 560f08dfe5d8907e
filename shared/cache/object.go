package cache

import (
	stdjson "encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Object is one state of an object. It never changes.
type Object struct {
	key     client.ObjectKey
	uid     types.UID
	version string
	// content is JSON. Unless it is whole, it holds only the metadata.
	content []byte
	whole   bool
	// summary takes the place of the content in a scope of [Summaries].
	summary any
}

func newObject(metadata metav1.Object, content []byte, whole bool) *Object {
	key := client.ObjectKey{Namespace: metadata.GetNamespace(), Name: metadata.GetName()}
	return &Object{key: key, uid: metadata.GetUID(), version: metadata.GetResourceVersion(), content: content, whole: whole}
}

// encode makes an Object of what the client has decoded.
func encode(obj client.Object, whole bool) (*Object, error) {
	var kept any = obj
	if content, isUnstructured := obj.(*unstructured.Unstructured); !whole {
		kept = leanMetadata(obj)
	} else if isUnstructured {
		kept = content.Object // Its own method would have the result scanned once more.
	}
	content, err := utiljson.Marshal(kept)
	return newObject(obj, content, whole), err
}

// leanMetadata leaves out what can be as large as the object itself. The names of the field managers stay.
func leanMetadata(obj metav1.Object) *metav1.PartialObjectMetadata {
	lean := &metav1.PartialObjectMetadata{ObjectMeta: meta.AsPartialObjectMetadata(obj).ObjectMeta}
	lean.Annotations, lean.ManagedFields = maps.Clone(lean.Annotations), slices.Clone(lean.ManagedFields)
	delete(lean.Annotations, corev1.LastAppliedConfigAnnotation)
	for i := range lean.ManagedFields {
		lean.ManagedFields[i].FieldsV1 = nil
	}
	return lean
}

// Decode fills a struct with those fields that it has. Those that it lacks cost next to nothing.
func (o *Object) Decode(into any) error { return json.Unmarshal(o.content, into) }

// Metadata returns the object's metadata.
func (o *Object) Metadata() *metav1.PartialObjectMetadata {
	metadata := &metav1.PartialObjectMetadata{}
	_ = o.Decode(metadata) // It was decoded once when it arrived.
	return metadata
}

// Unstructured returns all that the scope keeps of the object.
func (o *Object) Unstructured() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	_ = o.fill(obj) // Any JSON object fits.
	return obj
}

// fill replaces all that into holds.
func (o *Object) fill(into client.Object) error {
	reflect.ValueOf(into).Elem().SetZero()
	switch into := into.(type) {
	case *unstructured.Unstructured:
		return utiljson.Unmarshal(o.content, &into.Object)
	case *metav1.PartialObjectMetadata:
		return o.Decode(into)
	}
	return stdjson.Unmarshal(o.content, into) // It has met the type when that was encoded. Each further library would keep its own tables.
}

// answers reports whether the object has all that into has room for.
func (o *Object) answers(into client.Object) bool { return o.whole || isMetadata(into) }

func isMetadata(obj client.Object) bool {
	_, is := obj.(*metav1.PartialObjectMetadata)
	return is
}

// isOlder is false for versions that cannot be compared.
func isOlder(a, b string) bool {
	order, err := resourceversion.CompareResourceVersion(a, b)
	return err == nil && order < 0
}
