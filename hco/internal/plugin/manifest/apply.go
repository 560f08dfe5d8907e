package manifest

import (
	"errors"
	"fmt"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/schemas"
)

// Declared returns a HyperConverged in a namespace, without what the API server has added to one that was saved from a cluster.
func Declared(written *unstructured.Unstructured, namespace string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
	obj.SetGroupVersionKind(written.GroupVersionKind())
	obj.SetNamespace(namespace)
	obj.SetName(v1beta1.Name)
	obj.SetLabels(written.GetLabels())
	obj.SetAnnotations(written.GetAnnotations())
	unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	if spec := written.Object["spec"]; spec != nil {
		obj.Object["spec"] = runtime.DeepCopyJSONValue(spec)
	}
	return obj
}

// AppliedTo returns what 'kubectl apply' of the file makes of a HyperConverged, which is nil if there is none. The result is
// in the file's version, with its defaults. A field that the file lacks is removed only if the last apply had set it.
func (f File) AppliedTo(live *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	schema, err := schemas.Load(f.Written.GroupVersionKind().Version)
	if err != nil {
		return nil, err
	}
	applied := Declared(f.Written, f.Namespace)
	if live == nil {
		return applied, f.source.mistakes(schema.Admit(applied.Object))
	}
	live = convert.To[applied.GetAPIVersion()](live).DeepCopy()
	status := live.Object["status"]
	delete(live.Object, "status")
	if applied, err = merge(live, applied); err != nil {
		return nil, err
	}
	// The API server lets a mistake stay that the object has already.
	problems := schema.Admit(applied.Object)
	if len(problems) > 0 && len(schema.Admit(live.Object)) == 0 {
		return nil, f.source.mistakes(problems)
	}
	applied.Object["status"] = status
	return applied, nil
}

// merge is kubectl's own three-way merge for a custom resource.
func merge(live, declared *unstructured.Unstructured) (*unstructured.Unstructured, error) {
	lastApplied := live.GetAnnotations()[corev1.LastAppliedConfigAnnotation]
	// kubectl always sends this annotation. With none at all, the patch would remove those of others too.
	declared.SetAnnotations(labels.Merge(declared.GetAnnotations(), labels.Set{corev1.LastAppliedConfigAnnotation: lastApplied}))
	current, liveErr := live.MarshalJSON()
	modified, declaredErr := declared.MarshalJSON()
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch([]byte(lastApplied), modified, current)
	if err := errors.Join(liveErr, declaredErr, err); err != nil {
		return nil, fmt.Errorf("compare the file with the annotation %s: %w", corev1.LastAppliedConfigAnnotation, err)
	}
	text, err := jsonpatch.MergePatch(current, patch)
	if err != nil {
		return nil, err
	}
	merged := &unstructured.Unstructured{}
	err = merged.UnmarshalJSON(text)
	merged.SetUID(live.GetUID()) // The last apply may have been of a file that was saved from a cluster.
	return merged, err
}

// AsIfApplied returns a HyperConverged whose whole spec counts as the last apply's, unless it has a record of that. It is nil for nil.
func AsIfApplied(live *unstructured.Unstructured, apiVersion string) *unstructured.Unstructured {
	if live == nil || live.GetAnnotations()[corev1.LastAppliedConfigAnnotation] != "" {
		return live
	}
	live = convert.To[apiVersion](live).DeepCopy()
	record, _ := utiljson.Marshal(map[string]any{"spec": live.Object["spec"]}) // It came as JSON.
	live.SetAnnotations(labels.Merge(live.GetAnnotations(), labels.Set{corev1.LastAppliedConfigAnnotation: string(record)}))
	return live
}

// AsStored returns a HyperConverged that was written as HCO will read it: with the defaults of the version in which it is stored.
func AsStored(written *unstructured.Unstructured, storesV1 bool) (stored.HyperConverged, error) {
	if !storesV1 || convert.IsV1(written) {
		return stored.Decode(written), nil
	}
	schema, err := schemas.Load(stored.KindV1.Version)
	if err != nil {
		return stored.HyperConverged{}, err
	}
	converted := convert.ToV1(written)
	defaulting.Default(converted.Object, schema.Structural)
	return stored.Decode(converted), nil
}
