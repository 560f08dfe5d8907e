package apply

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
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
	// digest stands for wanted.
	digest func() digest
}

func (a *Applier) newTarget(intent Intent) (target, error) {
	gvk, err := a.client.GroupVersionKindFor(intent.Object)
	if err != nil {
		return target{}, err
	}
	return newTarget(intent, gvk, a.owner)
}

func newTarget(intent Intent, gvk schema.GroupVersionKind, owner ownership.Owner) (target, error) {
	t := target{
		Intent: intent, owner: owner, gvk: gvk,
		key: client.ObjectKeyFromObject(intent.Object), name: kube.Name(gvk.Kind, intent.Object),
	}
	var err error
	if t.wanted, err = t.content(intent.Object); err != nil {
		return target{}, err
	}
	for _, key := range slices.Concat(t.ReleasedLabels, t.RemovedLabels) {
		unstructured.RemoveNestedField(t.wanted, "metadata", "labels", key)
	}
	t.digest = sync.OnceValue(func() digest { return digestOf(t.wanted) })
	return t, nil
}

// content returns a copy of obj in its JSON form, without status.
func (t target) content(obj client.Object) (map[string]any, error) {
	content, err := kube.Content(obj)
	if err != nil {
		return nil, fmt.Errorf("convert %s: %w", t.name, err)
	}
	content["apiVersion"], content["kind"] = t.gvk.ToAPIVersionAndKind()
	delete(content, "status")
	dropNulls(content)
	return content, nil
}

// withoutMetadata saves copying the managed fields of an unstructured object, which are as large as all the rest.
func withoutMetadata(obj client.Object) client.Object {
	whole, is := obj.(*unstructured.Unstructured)
	if !is {
		return obj
	}
	body := maps.Clone(whole.Object)
	delete(body, "metadata")
	return &unstructured.Unstructured{Object: body}
}

// blank returns an empty object of the intent's Go type, kind and name.
func (t target) blank() client.Object {
	obj, _ := reflect.New(reflect.TypeOf(t.Object).Elem()).Interface().(client.Object)
	obj.GetObjectKind().SetGroupVersionKind(t.gvk)
	obj.SetNamespace(t.key.Namespace)
	obj.SetName(t.key.Name)
	return obj
}

func (t target) blankMetadata() client.Object {
	obj := kube.KindOf(t.gvk).Metadata()
	obj.Namespace, obj.Name = t.key.Namespace, t.key.Name
	return obj
}

func (t target) decidedOn(resourceVersion string) bool {
	return t.IfVersion == nil || *t.IfVersion == resourceVersion
}

func (t target) subject(about aspect) subject { return subject{t.gvk.Kind, t.name, about} }

// repair describes a write of the changes to live. A new object or a new intent starts a new fight.
func (t target) repair(live client.Object, cs changes) write {
	return write{subject: t.subject(content), goal: digestOf(live.GetUID(), t.digest()), fields: cs.fields(), rivals: cs.rivals(live, t.owner.FieldManager)}
}

// changes returns what must be written to make live as wanted.
func (t target) changes(live client.Object) (changes, error) {
	left, _, err := t.compare(live)
	return left, err
}

// compare also returns what the defaults annotation would be, if live were the reply to one of our writes.
func (t target) compare(live client.Object) (left changes, surplus string, err error) {
	written := fieldsOf(live, t.owner.FieldManager)
	found, err := t.contentChanges(live, written)
	surplus = found.surplusDigest()
	return slices.Concat(t.metadataChanges(live, written), found.withoutDefaults(live, surplus)), surplus, err
}

// contentChanges compares all but the metadata. written holds the fields that the owner has set.
func (t target) contentChanges(live client.Object, written fieldSet) (changes, error) {
	actual, err := t.content(withoutMetadata(live))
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
	delete(actual, "metadata")
	found := diff(nil, wanted, actual, paths(t.Whole))
	if t.NotOwned {
		return found, nil
	}
	for _, dropped := range written.dropped(nil, wanted, actual) {
		isCovered := func(other change) bool { return dropped.path.within(other.path) }
		isReleased := func(released path) bool { return dropped.path.within(released) || released.within(dropped.path) }
		// A field that another manager has set too is theirs to keep. A list is rewritten whole either way.
		isShared := dropped.value == nil && len(changes{dropped}.rivals(live, t.owner.FieldManager)) > 0
		if !isShared && !slices.ContainsFunc(found, isCovered) && !slices.ContainsFunc(paths(t.Released), isReleased) {
			found = append(found, dropped)
		}
	}
	return found, nil
}

func (t target) metadataChanges(live client.Object, written fieldSet) changes {
	wanted := &unstructured.Unstructured{Object: t.wanted}
	labelsPath, annotationsPath := path{"metadata", "labels"}, path{"metadata", "annotations"}
	unwantedLabels := slices.Clone(t.RemovedLabels)
	unwantedAnnotations := slices.Clone(t.RemovedAnnotations)
	var references changes
	if !t.NotOwned {
		unwantedLabels = append(unwantedLabels, written.at(labelsPath).keysExcept(t.ReleasedLabels...)...)
		unwantedAnnotations = append(unwantedAnnotations, written.at(annotationsPath).keysExcept(defaultsAnnotation)...)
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

func paths(dotted []string) (all []path) {
	for _, each := range dotted {
		all = append(all, strings.Split(each, "."))
	}
	return all
}

func digestOf(values ...any) digest {
	encoded, _ := json.Marshal(values) // API objects and JSON content always encode.
	return sha256.Sum256(encoded)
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
