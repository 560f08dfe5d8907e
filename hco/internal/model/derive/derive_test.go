package derive

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
)

func newDeriver(t testing.TB) Deriver {
	t.Helper()
	d, err := New()
	require.NoError(t, err)
	return d
}

func TestAFieldIsUsedWhereThereIsOne(t *testing.T) {
	d := newDeriver(t)
	for _, tc := range []struct{ kind, spec, path, want string }{
		{"KubeVirt", `{configuration: {cpuModel: Skylake}}`, "defaultCPUModel", `Skylake`},
		{"KubeVirt", `{configuration: {cpuModel: Skylake}}`, "overrides.kubevirt.configuration.cpuModel", `null`},
		{"KubeVirt", `{configuration: {evictionStrategy: LiveMigrate}}`, "evictionStrategy", `LiveMigrate`},
		{"KubeVirt", `{workloads: {nodePlacement: {nodeSelector: {a: b}}}}`, "workloads", `{nodePlacement: {nodeSelector: {a: b}}}`},
		{"KubeVirt", `{configuration: {permittedHostDevices: {pciHostDevices: [{pciVendorSelector: "1AF4:1041", resourceName: a.b/c}]}}}`,
			"permittedHostDevices", `{pciHostDevices: [{pciDeviceSelector: "1AF4:1041", resourceName: a.b/c}]}`},
		{"KubeVirt", `{configuration: {migrations: {progressTimeout: 9, disableTLS: true}}}`, "liveMigrationConfig", `{progressTimeout: 9}`},
		{"KubeVirt", `{configuration: {migrations: {progressTimeout: 9, disableTLS: true}}}`, "overrides.kubevirt.configuration.migrations.disableTLS", `true`},
		{"KubeVirt", `{configuration: {developerConfiguration: {featureGates: [DownwardMetrics, VSOCK]}}}`, "featureGates", `{downwardMetrics: true}`},
		{"KubeVirt", `{configuration: {developerConfiguration: {featureGates: [DownwardMetrics, VSOCK]}}}`,
			"overrides.kubevirt.configuration.developerConfiguration.featureGates.VSOCK", `true`},
		{"KubeVirt", `{certificateRotateStrategy: {selfSigned: {ca: {duration: 1m0s}}}}`, "certConfig", `null`}, // The field refuses it.
		{"KubeVirt", `{}`, "overrides.kubevirt.uninstallStrategy", `(unset)`},
		{"KubeVirt", `{}`, "enableCommonBootImageImport", `false`},
		{"CDI", `{config: {podResourceRequirements: {limits: {memory: 3Gi}}}}`, "resourceRequirements", `{storageWorkloads: {limits: {memory: 3Gi}}}`},
		{"NetworkAddonsConfig", `{linuxBridge: {}, macvtap: {}}`, "overrides.networkAddons.multus", `(unset)`},
	} {
		hc, err := d.HyperConverged("ns", Specs{tc.kind: rendertest.Object(t, tc.spec).Object})
		require.NoError(t, err)
		got, _, _ := unstructured.NestedFieldNoCopy(hc.Object, strings.Split("spec."+tc.path, ".")...)
		assert.Equal(t, rendertest.Object(t, `value: `+tc.want).Object["value"], got, "%s of %s", tc.path, tc.spec)
	}
}

func TestOnlyAGuardThatRestartsNothingIsAdded(t *testing.T) {
	assert.Equal(t, Specs{"KubeVirt": {}, "NetworkAddonsConfig": {}, "CDI": {"uninstallStrategy": "BlockUninstallIfWorkloadsExist"}},
		Guarded(Specs{"KubeVirt": {}, "NetworkAddonsConfig": {}, "CDI": nil}))
	chosen := Specs{"CDI": {"uninstallStrategy": "RemoveWorkloads"}}
	assert.Equal(t, chosen, Guarded(chosen))
}

func TestEachOfferNamesALineThatIsThere(t *testing.T) {
	hc, err := newDeriver(t).HyperConverged("ns", Specs{"KubeVirt": {}, "CDI": {}, "NetworkAddonsConfig": {}})
	require.NoError(t, err)
	lines := strings.Join(Offers(hc), "\n")
	for _, offer := range offers {
		assert.Contains(t, lines, offer.path+": ")
	}
}

// FuzzHyperConverged shows that any KubeVirt is either refused or given back.
func FuzzHyperConverged(f *testing.F) {
	f.Add(`{"infra": {"replicas": 1}, "configuration": {"migrations": {"bandwidthPerMigration": 64}, "developerConfiguration": {"featureGates": ["A"]}}}`)
	f.Add(`{"workloads": null, "configuration": {"permittedHostDevices": {"pciHostDevices": [{}]}, "network": {"binding": {"l2bridge": {}}}}}`)
	d := newDeriver(f)
	f.Fuzz(func(t *testing.T, text string) {
		var spec map[string]any
		if utiljson.Unmarshal([]byte(text), &spec) != nil {
			t.Skip("not an object")
		}
		specs := Specs{component.KubeVirtKind: spec}
		if hc, err := d.HyperConverged("ns", specs); err == nil {
			require.NoError(t, d.Verify(hc, specs, settings.Input{}))
		}
	})
}
