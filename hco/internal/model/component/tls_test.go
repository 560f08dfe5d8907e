package component

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
)

func TestEveryComponentInheritsAndKeepsWhatCannotBeRead(t *testing.T) {
	render := func(c Component, in settings.Input) *unstructured.Unstructured {
		obj, err := c.Render(in)
		require.NoError(t, err)
		return obj
	}
	const spec = `featureGates: {deployKubeSecondaryDNS: true}`
	known, unknown := rendertest.Input(t, spec), rendertest.Input(t, spec)
	known.OpenShift.TLSProfile.Value = &api.TLSSecurityProfile{Type: api.TLSProfileModern}
	known.OpenShift.BaseDomain.Value, known.OpenShift.NetworkNamespace.Value = "lab.example", "network"
	unknown.OpenShift.TLSProfile.Unknown, unknown.OpenShift.BaseDomain.Unknown, unknown.OpenShift.NetworkNamespace.Unknown = true, true, true

	for _, c := range All {
		existing := render(c, known)
		assert.NotEqual(t, render(c, rendertest.Input(t, spec)).Object["spec"], existing.Object["spec"], c.Kind)
		unknown.Existing = map[string]*unstructured.Unstructured{c.Kind: existing}
		assert.Equal(t, existing.Object["spec"], render(c, unknown).Object["spec"], c.Kind)
	}
	assert.Nil(t, known.Spec.TLSSecurityProfile, "the user's spec stays as it is")

	patched := rendertest.Annotated(known, hcov1.AnnotationNetworkAddonsPatch, `[{"op": "add", "path": "/spec/kubeSecondaryDNS/domain", "value": "own"}]`)
	rendertest.AssertRenders(t, networkAddons, patched, "kubeSecondaryDNS.domain", "own")
}

func TestInheritTLS(t *testing.T) {
	const refused = "refused"
	for given, want := range map[string]string{
		`null`:                       `null`,
		`{}`:                         `null`,
		`{type: Modern, modern: {}}`: `{type: Modern, modern: {}}`,
		`{type: Old, custom: {minTLSVersion: VersionTLS13}}`:                           `{type: Old}`,
		`{type: Custom, custom: {minTLSVersion: VersionTLS13, ciphers: [a]}}`:          `{type: Custom, custom: {minTLSVersion: VersionTLS13}}`,
		`{type: Custom, custom: {minTLSVersion: VersionTLS12, ciphers: [AES128-SHA]}}`: refused,
		`{type: Custom}`: refused,
		`{type: Future}`: refused,
	} {
		got, err := settings.InheritTLS(rendertest.Parse[*api.TLSSecurityProfile](t, given))
		if assert.Equal(t, want == refused, err != nil, given) && err == nil {
			assert.Equal(t, rendertest.Parse[*api.TLSSecurityProfile](t, want), got, given)
		}
	}
}
