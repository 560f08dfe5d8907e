package derive

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/kube-openapi/pkg/validation/spec"

	cdiconfig "keelson.dev/cdi/config"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
)

const seeds = 100

// TestAnyValidSpecComesBack has only the stub's CRD of CDI, unless COMPAT_DIR gives it the peers' own.
func TestAnyValidSpecComesBack(t *testing.T) {
	d, schemas := newDeriver(t), peerSchemas(t)
	for seed := range uint64(seeds) {
		g := generator{rand.New(rand.NewPCG(seed, 0)), 0.1 + 0.1*float64(seed%5)}
		specs, in := Specs{}, g.cluster()
		for _, kind := range slices.Sorted(maps.Keys(schemas)) {
			schema := pick(g, schemas[kind]...)
			specs[kind], _ = g.value("spec", schema.OpenAPI).(map[string]any)
			in.Schemas[kind] = schema
			require.Empty(t, schema.Violations(specs[kind]), "seed %d: the generator is wrong", seed)
		}

		hc, err := d.HyperConverged("ns", specs)
		require.NoError(t, err, "seed %d", seed)
		in.HyperConverged, err = pick(g, d.waysToStore()...)(hc)
		require.NoError(t, err, "seed %d", seed)
		require.Empty(t, component.Validate(in), "seed %d", seed)
		for kind, want := range specs {
			rendered, err := component.Named(kind).Render(in)
			require.NoError(t, err, "seed %d", seed)
			require.Equal(t, plain("spec", want), plain("spec", rendered.Object["spec"]), "seed %d: %s", seed, kind)
		}
	}
}

// plain is the test's own idea of what means nothing: the order of gates, an empty list of them, and an empty group of fields.
func plain(name string, value any) any {
	switch value := runtime.DeepCopyJSONValue(value).(type) {
	case []any:
		for i := range value {
			value[i] = plain(name, value[i])
		}
		return value
	case map[string]any:
		for key := range value {
			value[key] = plain(key, value[key])
			gates, isList := value[key].([]any)
			isGates := isList && strings.HasSuffix(key, "eatureGates")
			if isGates {
				slices.SortFunc(gates, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
			}
			object, isObject := value[key].(map[string]any)
			if isGates && len(gates) == 0 || isObject && len(object) == 0 && component.IsMeaninglessIfEmpty(name, key) {
				delete(value, key)
			}
		}
		return value
	default:
		return value
	}
}

func peerSchemas(t *testing.T) map[string][]served.Schema {
	t.Helper()
	stub, err := cdiconfig.Files.ReadFile("crd/cdi.kubevirt.io_cdis.yaml")
	require.NoError(t, err)
	schemas := map[string][]served.Schema{}
	add := func(c component.Component, text []byte) {
		schemas[c.Kind] = append(schemas[c.Kind], served.SchemaOf(rendertest.Object(t, string(text)), c.Version))
	}
	add(component.Named("CDI"), stub)
	dir := os.Getenv("COMPAT_DIR")
	if dir == "" {
		return schemas
	}
	for _, kind := range Kinds {
		c := component.Named(kind)
		older, _ := filepath.Glob(filepath.Join(dir, "crds", "*", c.CRD+".yaml"))
		for _, file := range append(older, filepath.Join(dir, "crds", c.CRD+".yaml")) {
			text, err := os.ReadFile(file)
			require.NoError(t, err)
			add(c, text)
		}
	}
	return schemas
}

type generator struct {
	*rand.Rand
	// density is the share of the optional fields that are set.
	density float64
}

func pick[T any](g generator, among ...T) T { return among[g.IntN(len(among))] }

// cluster is not one of the samples.
func (g generator) cluster() settings.Input {
	var nodes []corev1.Node
	kubelet := pick(g, "v1.34.3", "v1.34.3+k0s")
	for range g.IntN(6) {
		node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"node-role.kubernetes.io/" + pick(g, "control-plane", "worker", "other"): ""}}}
		node.Status.NodeInfo.Architecture = pick(g, "amd64", "arm64", "s390x")
		node.Spec.Taints = pick(g, nil, []corev1.Taint{{Key: "node-role.kubernetes.io/etcd", Effect: corev1.TaintEffectNoExecute}})
		node.Status.NodeInfo.KubeletVersion = kubelet
		nodes = append(nodes, node)
	}
	neighbours := settings.Neighbours{HasMultus: g.IntN(2) == 0}
	for range g.IntN(2) {
		neighbours.Prometheuses = []settings.Prometheus{{Account: types.NamespacedName{Namespace: pick(g, "a", "monitoring"), Name: "b"}}}
	}
	return settings.Input{
		Neighbours: neighbours, Cluster: topology.Describe(nodes, nil), NoCertificateIssuer: g.IntN(2) == 0, Schemas: map[string]served.Schema{},
		VirtOperator: settings.VirtOperator{Version: pick(g, "v1.7.4", "v1.8.4", "v1.9.0")},
	}
}

func (g generator) value(name string, schema *spec.Schema) any {
	isIntOrString, _ := schema.Extensions.GetBool("x-kubernetes-int-or-string")
	switch {
	case len(schema.Enum) > 0:
		return pick(g, schema.Enum...)
	case isIntOrString:
		return pick(g, "1", "500m", "2Gi")
	case name == "featureGates":
		return g.some("Sidecar", "Snapshot", "DownwardMetrics", "HotplugVolumes", "DeclarativeHotplugVolumes", "Template", "AlignCPUs", "HypervStrictCheck", "WebhookPvcRendering")
	case name == "disabledFeatureGates":
		return g.some("ImageVolume", "VMExport", "KubevirtSeccompProfile")
	case schema.Type.Contains("object"):
		return g.object(schema)
	case schema.Type.Contains("array"):
		items := []any{}
		for range min(g.Int64N(3), *cmp.Or(schema.MaxItems, new(int64(2)))) {
			items = append(items, g.value(name, schema.Items.Schema))
		}
		return items
	case schema.Type.Contains("boolean"):
		return g.IntN(2) == 0
	case schema.Type.Contains("integer"), schema.Type.Contains("number"):
		return int64(min(max(pick(g, 0.0, 1, 5, 10, 100, 150), *cmp.Or(schema.Minimum, new(0.0))), *cmp.Or(schema.Maximum, new(255.0))))
	}
	return g.text(name, schema)
}

func (g generator) object(schema *spec.Schema) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		property := schema.Properties[name]
		isGroup := component.IsMeaninglessIfEmpty("spec", name) && g.IntN(4) > 0
		if isGroup || slices.Contains(schema.Required, name) || property.Default != nil || g.Float64() < g.density {
			object[name] = g.value(name, &property)
		}
	}
	if each := schema.AdditionalProperties; each != nil && each.Schema != nil {
		for _, key := range g.some("cpu", "example.com/a.b", "l2bridge") {
			object[fmt.Sprint(key)] = g.value("", each.Schema)
		}
	}
	return object
}

func (g generator) text(name string, schema *spec.Schema) string {
	if name == "duration" || name == "renewBefore" || strings.HasSuffix(name, "Interval") {
		return pick(g, "1m0s", "12h0m0s", "48h0m0s")
	}
	texts := []string{"", "a", "true", "None", "LiveMigrate", "0.5", "10.0.0.1", "02:00:00:00:00:00", "two words: ü", "2027-01-01T00:00:00Z"}
	texts = slices.DeleteFunc(texts, func(text string) bool { return len(served.Schema{OpenAPI: schema}.Violations(text)) > 0 })
	return pick(g, texts...)
}

func (g generator) some(among ...string) []any {
	chosen := []any{}
	for _, i := range g.Perm(len(among))[:g.IntN(len(among)+1)] {
		chosen = append(chosen, among[i])
	}
	return chosen
}
