package component

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/ownership"
)

// over returns the input for a cluster in which the resource exists already.
func over(t *testing.T, in settings.Input, existing string) settings.Input {
	t.Helper()
	return WithPreviousValues(in, []*unstructured.Unstructured{rendertest.Object(t, existing)})
}

func TestOurVersionNeverReachesAPeer(t *testing.T) {
	for _, c := range []Component{kubeVirt, cdi, networkAddons} {
		for existing, want := range map[string]string{
			`{kind: Another}`: settings.FixedVersion,
			`{kind: ` + c.Kind + `, metadata: {labels: {app.kubernetes.io/version: 0.1.0}}, spec: {productVersion: 0.1.0}}`: "0.1.0",
			`{kind: ` + c.Kind + `, spec: {}}`: "",
		} {
			obj, err := c.Render(over(t, rendertest.Input(t, `{}`), existing))
			require.NoError(t, err)
			assert.Equal(t, want, obj.GetLabels()[ownership.VersionLabel], existing)
			if product, _, _ := unstructured.NestedString(obj.Object, "spec", "productVersion"); c.Kind == KubeVirtKind {
				assert.Equal(t, want, product, existing)
			}
		}
	}
}

func TestClusterWarnings(t *testing.T) {
	for _, tc := range []struct {
		Component
		spec, status, want string
	}{
		{kubeVirt, `{}`, `{}`, ""},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.7.0}`, ""},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.9.12}`, ""},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.6.3}`, "KubeVirt v1.6.3 is outside the tested versions (1.7 to 1.9)"},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.10.0}`, "KubeVirt v1.10.0 is outside the tested versions (1.7 to 1.9)"},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: devel}`, "KubeVirt devel is outside the tested versions (1.7 to 1.9)"},
		{kubeVirt, `featureGates: {videoConfig: false}`, `{observedKubeVirtVersion: v1.8.4}`, ""},
		{kubeVirt, `featureGates: {videoConfig: false}`, `{observedKubeVirtVersion: v1.9.0}`,
			"spec.featureGates.videoConfig is false, but KubeVirt 1.9 and later always have that feature"},
		{cdi, `{}`, `{observedVersion: v1.65.1}`, ""},
		{cdi, `{}`, `{observedVersion: v1.60.0}`, "CDI v1.60.0 is outside the tested versions (1.64 to 1.66)"},
		{cdi, `{}`, `{observedVersion: 0.2.0, conditions: [{type: OwnershipContested}]}`, ""},
		{ssp, `{}`, `{observedVersion: 0.2.0}`, ""},
	} {
		in := over(t, rendertest.Input(t, tc.spec), `{kind: `+tc.Kind+`, status: `+tc.status+`}`)
		assert.Equal(t, tc.want, strings.Join(tc.ClusterWarnings(in), "; "), tc.status)
	}
}

func TestNames(t *testing.T) {
	var names Names
	require.NoError(t, names.Set(" kubevirt, NetworkAddonsConfig,"))
	assert.Equal(t, "KubeVirt,NetworkAddonsConfig", names.String())
	assert.EqualError(t, names.Set("virt"), `there is no component "virt": choose from KubeVirt, CDI, NetworkAddonsConfig, SSP, MigController, AAQ, FileRestoreOperator`)
}
