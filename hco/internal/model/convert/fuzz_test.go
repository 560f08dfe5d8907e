package convert

import (
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"keelson.dev/hco/api/v1beta1"
)

// The API server asks about anything, so no content may make a conversion fail. Users can write the annotations too.
func FuzzConvert(f *testing.F) {
	f.Add(true, `{"featureGates": [{"name": "alignCPUs"}, {"name": "x", "state": "Disabled"}], "storage": {"vmStateStorageClass": "a"}}`, ``)
	f.Add(false, `{"featureGates": {"alignCPUs": true}, "tuningPolicy": "highBurst", "infra": {"nodePlacement": {}}}`, `{"featureGates": [{"name": "x"}]}`)
	f.Add(true, `{"featureGates": 1, "virtualization": [], "deployment": {"nodePlacements": null}}`, `{"localStorageClassName": "a", "infra": 2}`)
	f.Add(false, `null`, `[`)
	f.Fuzz(func(t *testing.T, inV1 bool, specText, annotation string) {
		version, key := "v1beta1", v1beta1.AnnotationV1OnlyFields
		if inV1 {
			version, key = "v1", v1beta1.AnnotationV1beta1OnlyFields
		}
		var spec map[string]any
		if utiljson.Unmarshal([]byte(specText), &spec) != nil || !utf8.ValidString(annotation) {
			return
		}
		obj := object(t, version, `{}`)
		obj.Object["spec"] = spec
		obj.SetAnnotations(map[string]string{key: annotation})
		before := obj.DeepCopy()

		converted := other(obj)
		require.Equal(t, before, obj, "the input is left alone")
		require.Equal(t, converted, other(obj), "the result is the same each time")
		for _, each := range []*unstructured.Unstructured{converted, other(converted)} {
			_, err := each.DeepCopy().MarshalJSON()
			require.NoError(t, err)
			require.Equal(t, obj.GetName(), each.GetName())
			Problems(each)
			Warnings(each)
		}
	})
}
