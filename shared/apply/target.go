package apply

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/ownership"
)

// target is an intent, prepared for comparison with live objects.
type target struct {
	Intent
	owner  ownership.Owner
	gvk    schema.GroupVersionKind
	key    client.ObjectKey
	name   string
	wanted map[string]any
}

func (a *Applier) newTarget(intent Intent) (target, error) {
	gvk, err := a.live.GroupVersionKindFor(intent.Object)
	if err != nil {
		return target{}, err
	}
	return newTarget(intent, gvk, a.owner)
}

func newTarget(intent Intent, gvk schema.GroupVersionKind, owner ownership.Owner) (target, error) {
	t := target{
		Intent: intent, owner: owner, gvk: gvk,
		key: client.ObjectKeyFromObject(intent.Object), name: Name(gvk.Kind, intent.Object),
	}
	var err error
	if t.wanted, err = t.content(intent.Object); err != nil {
		return target{}, err
	}
	for _, key := range slices.Concat(t.ReleasedLabels, t.RemovedLabels) {
		unstructured.RemoveNestedField(t.wanted, "metadata", "labels", key)
	}
	return t, nil
}

// content returns a copy of obj in its JSON form, without status.
func (t target) content(obj client.Object) (map[string]any, error) {
	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj.DeepCopyObject())
	if err != nil {
		return nil, fmt.Errorf("convert %s: %w", t.name, err)
	}
	content["apiVersion"], content["kind"] = t.gvk.ToAPIVersionAndKind()
	delete(content, "status")
	dropNulls(content)
	return content, nil
}

// blank returns an empty object of the intent's Go type, kind and name.
func (t target) blank() client.Object {
	obj, _ := reflect.New(reflect.TypeOf(t.Object).Elem()).Interface().(client.Object)
	obj.GetObjectKind().SetGroupVersionKind(t.gvk)
	obj.SetNamespace(t.key.Namespace)
	obj.SetName(t.key.Name)
	return obj
}

func (t target) decidedOn(resourceVersion string) bool {
	return t.IfVersion == nil || *t.IfVersion == resourceVersion
}

func (t target) identity(live client.Object) identity {
	return identity{name: t.name, uid: live.GetUID(), intent: func() [sha256.Size]byte {
		encoded, _ := json.Marshal(t.wanted) // JSON content always encodes.
		return sha256.Sum256(encoded)
	}}
}

// changes returns what must be written to make live as wanted.
func (t target) changes(live client.Object) (changes, error) {
	actual, err := t.content(live)
	if err != nil {
		return nil, err
	}
	wanted := maps.Clone(t.wanted)
	if t.Normalize != nil {
		wanted = runtime.DeepCopyJSON(wanted)
		t.Normalize(wanted)
		t.Normalize(actual)
	}
	delete(wanted, "metadata")

	var whole []path
	for _, dotted := range t.Whole {
		whole = append(whole, strings.Split(dotted, "."))
	}
	return slices.Concat(t.metadataChanges(live), diff(nil, wanted, actual, whole)), nil
}

func (t target) metadataChanges(live client.Object) changes {
	wanted := &unstructured.Unstructured{Object: t.wanted}
	labelsPath, annotationsPath := path{"metadata", "labels"}, path{"metadata", "annotations"}
	unwantedLabels := slices.Clone(t.RemovedLabels)
	var unwantedAnnotations []string
	var references changes

	if !t.Guest {
		for _, key := range keysWrittenBy(t.owner.FieldManager, live, labelsPath) {
			if !slices.Contains(t.ReleasedLabels, key) {
				unwantedLabels = append(unwantedLabels, key)
			}
		}
		unwantedAnnotations = keysWrittenBy(t.owner.FieldManager, live, annotationsPath)
		if safe := t.owner.SafeReferences(live); len(safe) != len(live.GetOwnerReferences()) {
			references = changes{{path: path{"metadata", "ownerReferences"}, value: safe}}
		}
	}
	return slices.Concat(
		diffKeys(labelsPath, wanted.GetLabels(), live.GetLabels(), unwantedLabels),
		diffKeys(annotationsPath, wanted.GetAnnotations(), live.GetAnnotations(), unwantedAnnotations),
		references,
	)
}

// dropNulls removes the nulls that Go types encode for unset fields, which the API server never stores.
func dropNulls(value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, child := range value {
			if child == nil {
				delete(value, key)
			}
			dropNulls(child)
		}
	case []any:
		for _, item := range value {
			dropNulls(item)
		}
	}
}
