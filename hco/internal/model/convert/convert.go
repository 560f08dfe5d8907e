// Package convert turns a HyperConverged of one API version into the other, and loses nothing.
//
// It works on the JSON form, and cannot fail. The API server also asks it about parts of objects, and about values
// that Go cannot hold, and a refusal would hide every HyperConverged from the clients of one version.
//
// What only one version can say travels in an annotation of the other. A field that was edited meanwhile wins over it.
package convert

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
)

// IsV1 reports whether an object is in that version. Any other is taken to be in v1beta1.
func IsV1(obj *unstructured.Unstructured) bool {
	return obj.GetAPIVersion() == v1.GroupVersion.String()
}

// ToV1 returns the object in v1. That is the object itself if it is in v1 already.
func ToV1(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if IsV1(obj) {
		return obj
	}
	out, from, to := begin(obj, v1.GroupVersion.String())
	kept := takeAnnotation[V1Only](out, v1beta1.AnnotationV1OnlyFields)
	kept.restore(to)
	gatesToV1(from, to, kept)
	for _, m := range moves {
		if !m.isHighBurst(from) || kept.HighBurst {
			from.move(m.v1beta1, to, m.v1)
		}
	}
	keepOldSpellings(from, to)
	putAnnotation(out, v1beta1.AnnotationV1beta1OnlyFields, from)
	return end(out, to)
}

// ToV1beta1 returns the object in v1beta1. That is the object itself if it is in v1beta1 already.
func ToV1beta1(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if !IsV1(obj) {
		return obj
	}
	out, from, to := begin(obj, v1beta1.GroupVersion.String())
	kept := takeAnnotation[tree](out, v1beta1.AnnotationV1beta1OnlyFields)
	own := takeV1Only(from)
	for _, m := range moves {
		from.move(m.v1, to, m.v1beta1)
	}
	gatesToV1beta1(own, to)
	restoreOldSpellings(kept, to)
	to.fillFrom(kept)
	putAnnotation(out, v1beta1.AnnotationV1OnlyFields, own)
	return end(out, to)
}

// begin returns a copy of the object in another version, its old spec, and an empty new one.
func begin(obj *unstructured.Unstructured, version string) (out *unstructured.Unstructured, from, to tree) {
	out = obj.DeepCopy()
	out.SetAPIVersion(version)
	from, _ = out.Object["spec"].(map[string]any)
	return out, from, tree{}
}

// end makes up no spec for an object that has none.
func end(out *unstructured.Unstructured, spec tree) *unstructured.Unstructured {
	if out.Object["spec"] != nil {
		out.Object["spec"] = map[string]any(spec)
	}
	return out
}
