package convert

import (
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/schemas"
)

// The objects are drawn from the schemas, so a field that is added to one version alone fails this test until it converts.
func TestARoundTripLosesNothing(t *testing.T) {
	bySchema := map[string]*schema.Structural{}
	for _, version := range []string{"v1", "v1beta1"} {
		loaded, err := schemas.Load(version)
		require.NoError(t, err)
		bySchema[version] = loaded.Structural
	}
	// convert prunes as the API server does.
	convert := func(obj *unstructured.Unstructured) *unstructured.Unstructured {
		converted := other(obj)
		pruning.Prune(converted.Object, bySchema[converted.GroupVersionKind().Version], true)
		return converted
	}

	for version, structural := range bySchema {
		for seed := range uint64(300) {
			obj := object(t, version, `{}`)
			obj.Object["spec"] = generator{rand.New(rand.NewPCG(seed, 0))}.value("spec", structural.Properties["spec"])
			defaulting.Default(obj.Object, structural)
			before := obj.DeepCopy()

			there := convert(obj)
			back := convert(there)
			require.Equal(t, before, obj, "%s, seed %d: the input is left alone", version, seed)
			require.Equal(t, there, convert(back), "%s, seed %d: a second trip changes nothing", version, seed)
			if version == "v1beta1" {
				removeAnnotation(back, v1beta1.AnnotationV1OnlyFields) // It repeats the gates, as upstream's does.
			}
			require.Equal(t, obj, back, "%s, seed %d", version, seed)
		}
	}
}

type generator struct{ *rand.Rand }

func pick[T any](g generator, from ...T) T { return from[g.IntN(len(from))] }

// value fills about half of the fields. It leaves no object empty that could have a field.
func (g generator) value(name string, s schema.Structural) any {
	switch {
	case name == gatesKey && s.Type == "array":
		return g.gates()
	case s.ValueValidation != nil && len(s.ValueValidation.Enum) > 0:
		return pick(g, s.ValueValidation.Enum...).Object
	case s.Type == "boolean":
		return pick(g, true, false)
	case s.Type == "integer":
		return pick[int64](g, 0, 1, 1<<60+1)
	case s.Type == "array":
		return []any{g.value(name, *s.Items), g.value(name, *s.Items)}[g.IntN(2):]
	case s.Type != "object":
		return pick(g, "a", "<&>\n\"é", "1e1.5")
	case s.AdditionalProperties != nil:
		return map[string]any{"a.b/c": g.value(name, *s.AdditionalProperties.Structural)}
	}
	object := map[string]any{}
	for len(object) == 0 && len(s.Properties) > 0 {
		for _, key := range slices.Sorted(maps.Keys(s.Properties)) {
			if pick(g, true, false) {
				object[key] = g.value(key, s.Properties[key])
			}
		}
	}
	return object
}

func (g generator) gates() []any {
	names := []string{"ALIGNCPUS", "declarativeHotplugVolumes", "objectGraph", GateTemplate, gateVideoConfig, "unknown"}
	for _, s := range switches {
		names = append(names, s.gate)
	}
	list := []any{}
	for _, i := range g.Perm(len(names))[g.IntN(len(names)+1):] {
		list = append(list, map[string]any{"name": names[i], "state": pick(g, "Enabled", "Disabled")})
	}
	return list
}
