package validator

import (
	"crypto/tls"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admission/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/metrics"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"keelson.dev/ssp/internal/templates"
)

type keys = map[string]string

const twoCores = `[{"name":"cores","rule":"integer","path":"jsonpath::.spec.domain.cpu.cores","message":"too few","min":2}]`

func newVM(t *testing.T, cores int64, annotations keys) *unstructured.Unstructured {
	vm := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "kubevirt.io/v1", "kind": "VirtualMachine"}}
	vm.SetAnnotations(annotations)
	require.NoError(t, unstructured.SetNestedField(vm.Object, cores, "spec", "template", "spec", "domain", "cpu", "cores"))
	return vm
}

func TestSourceOf(t *testing.T) {
	pair := func(name string) keys { return keys{templateNameKey: name, namespaceKey: "ns"} }
	template := func(name string) source { return source{template: types.NamespacedName{Namespace: "ns", Name: name}} }
	for name, tc := range map[string]struct {
		labels, annotations keys
		want                source
	}{
		"nothing":                   {},
		"skip beats all":            {pair("a"), keys{skipAnnotation: "", rulesAnnotation: "[]"}, source{}},
		"own rules beat a template": {pair("a"), keys{rulesAnnotation: "[]"}, source{inline: "[]"}},
		"empty own rules do not":    {pair("a"), keys{rulesAnnotation: ""}, template("a")},
		"labels beat annotations":   {pair("a"), pair("b"), template("a")},
		"half a pair does not":      {keys{templateNameKey: "a"}, pair("b"), template("b")},
		"halves do not add up":      {keys{templateNameKey: "a"}, keys{namespaceKey: "ns"}, source{}},
		"legacy namespace":          {keys{templateNameKey: "a", legacyNamespaceKey: "ns"}, nil, template("a")},
		"impossible name":           {nil, pair("../a"), source{}},
		"impossible namespace":      {nil, keys{templateNameKey: "a", namespaceKey: "a/b"}, source{}},
	} {
		assert.Equal(t, tc.want, sourceOf(&metav1.ObjectMeta{Labels: tc.labels, Annotations: tc.annotations}), name)
	}
}

func TestIsExempt(t *testing.T) {
	own := keys{rulesAnnotation: twoCores}
	read := func(obj *unstructured.Unstructured) machine {
		raw, err := obj.MarshalJSON()
		require.NoError(t, err)
		vm, err := readMachine(raw)
		require.NoError(t, err)
		return vm
	}
	terminating := newVM(t, 2, own)
	terminating.SetDeletionTimestamp(new(metav1.Now()))
	for name, tc := range map[string]struct {
		old  *unstructured.Unstructured
		want bool
	}{
		"unrelated change": {newVM(t, 1, keys{rulesAnnotation: twoCores, "note": "x"}), true},
		"terminating":      {terminating, true},
		"changed spec":     {newVM(t, 2, own), false},
		"new rules":        {newVM(t, 1, nil), false},
		"skip removed":     {newVM(t, 1, keys{rulesAnnotation: twoCores, skipAnnotation: ""}), false},
	} {
		assert.Equal(t, tc.want, isExempt(read(tc.old), read(newVM(t, 1, own))), name)
	}
}

func TestAdmitVMAnswersAndCounts(t *testing.T) {
	refusals := func() float64 {
		families, err := metrics.Registry.Gather()
		require.NoError(t, err)
		for _, family := range families {
			if family.GetName() == "kubevirt_ssp_template_validator_rejected_total" {
				return family.GetMetric()[0].GetCounter().GetValue()
			}
		}
		require.FailNow(t, "the counter is not registered")
		return 0
	}
	for name, tc := range map[string]struct {
		cores   int64
		rules   string
		code    int32
		message string
		counted float64
	}{
		"good":      {2, twoCores, http.StatusOK, "", 0},
		"bad VM":    {1, twoCores, http.StatusUnprocessableEntity, `cpu.cores: Invalid value: "1": rule "cores" says "too few": must be at least 2`, 1},
		"bad rules": {2, "{", http.StatusBadRequest, "bad validation rules in the annotation " + rulesAnnotation, 1},
	} {
		raw, err := newVM(t, tc.cores, keys{rulesAnnotation: tc.rules}).MarshalJSON()
		require.NoError(t, err)
		var req admission.Request
		req.Operation, req.Object.Raw = admissionv1.Create, raw

		before := refusals()
		response := cluster{turns: newTurns()}.admitVM(t.Context(), req)
		assert.Equal(t, tc.code, response.Result.Code, name)
		assert.Contains(t, response.Result.Message, tc.message, name)
		assert.Equal(t, tc.counted, refusals()-before, name)
	}
}

func TestIsProtected(t *testing.T) {
	base, withRules := keys{templates.LabelType: "base"}, keys{templates.AnnotationRules: twoCores}
	assert.True(t, isProtected(&metav1.ObjectMeta{Labels: base, Annotations: withRules}))
	assert.False(t, isProtected(&metav1.ObjectMeta{Labels: base}))
	assert.False(t, isProtected(&metav1.ObjectMeta{Labels: keys{templates.LabelType: "vm"}, Annotations: withRules}))
}

func TestTemplateVerdict(t *testing.T) {
	key := types.NamespacedName{Namespace: "ns", Name: "t"}
	assert.True(t, templateVerdict(key, nil).Allowed)
	for want, dependents := range map[string][]string{
		": a$":                      {"a"},
		": a, b, c, d, e$":          {"a", "b", "c", "d", "e"},
		": a, b, c, d, e and more$": {"a", "b", "c", "d", "e", "f"},
	} {
		response := templateVerdict(key, dependents)
		assert.False(t, response.Allowed)
		assert.Regexp(t, want, response.Result.Message)
	}
}

func TestTLSFlags(t *testing.T) {
	for names, want := range map[string][]uint16{
		"":                           nil,
		"DHE-RSA-AES128-GCM-SHA256,": nil,
		"ECDHE-ECDSA-AES128-GCM-SHA256, unknown, TLS_RSA_WITH_AES_128_CBC_SHA": {
			tls.TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256, tls.TLS_RSA_WITH_AES_128_CBC_SHA,
		},
	} {
		assert.Equal(t, want, cipherSuites(names), names)
	}

	version, err := tlsVersion("VersionTLS13")
	require.NoError(t, err)
	assert.EqualValues(t, tls.VersionTLS13, version)
	_, err = tlsVersion("1.3")
	assert.ErrorContains(t, err, `"1.3"`)
}
