package validation

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/hco/internal/model/render/rendertest"
)

func TestWarnings(t *testing.T) {
	assert.Equal(t,
		[]string{"spec.dataImportCronTemplates: airgap has no effect, because fedora-image-cron also maintains DataSource kubevirt-os-images/fedora"},
		Warnings(rendertest.Input(t, `{dataImportCronTemplates: [{metadata: {name: airgap}, spec: {managedDataSource: fedora,
  template: {spec: {source: {registry: {url: "docker://a"}}, storage: {}}}}}]}`).HyperConverged))
	assert.Empty(t, Warnings(rendertest.Input(t, `{deployVmConsoleProxy: false, enableApplicationAwareQuota: true, applicationAwareConfig: {},
  featureGates: {deployTektonTaskResources: false, deployVmConsoleProxy: false, enableManagedTenantQuota: false, enableApplicationAwareQuota: false}}`).HyperConverged))
	assert.Equal(t, []string{
		"spec.vddkInitImage is deprecated and has no effect",
		"spec.featureGates.nonRoot is deprecated and has no effect",
		"spec.deployVmConsoleProxy has no effect: Keelson does not deploy the console proxy",
		`spec.tlsSecurityProfile.custom.ciphers: KubeVirt does not know "NEW", and will not offer it`,
	}, Warnings(rendertest.Input(t, `{vddkInitImage: a, featureGates: {nonRoot: false}, deployVmConsoleProxy: true, tlsSecurityProfile: {custom: {ciphers: [NEW]}}}`).HyperConverged))
}

func TestACustomProfileUnderAnotherTypeDrawsAWarning(t *testing.T) {
	const custom = `custom: {minTLSVersion: VersionTLS13}`
	assert.Empty(t, Warnings(rendertest.Input(t, `{tlsSecurityProfile: {type: Custom, `+custom+`}}`).HyperConverged))
	assert.Len(t, Warnings(rendertest.Input(t, `{tlsSecurityProfile: {type: Old, `+custom+`}}`).HyperConverged), 1)
}

func TestSlips(t *testing.T) {
	const off = `annotations: {dataimportcrontemplate.kubevirt.io/enable: "false"}`
	for _, tc := range []struct{ spec, good, slip, field string }{
		{`permittedHostDevices: {pciHostDevices: [{pciDeviceSelector: "?", resourceName: a.b/c}]}`, "10de:1EB8", "banana", "permittedHostDevices.pciHostDevices[0].pciDeviceSelector"},
		{`permittedHostDevices: {usbHostDevices: [{selectors: [{vendor: "?", product: "0001"}], resourceName: a.b/c}]}`, "46f4", "acme", "permittedHostDevices.usbHostDevices[0].selectors[0].vendor"},
		{`permittedHostDevices: {mediatedDevices: [{resourceName: "?"}]}`, "nvidia.com/GRID_T4-1Q", "gpu", "permittedHostDevices.mediatedDevices[0].resourceName"},
		{`liveMigrationConfig: {bandwidthPerMigration: "?"}`, "256M", "256m", "liveMigrationConfig.bandwidthPerMigration"},
		{`liveMigrationConfig: {bandwidthPerMigration: "?"}`, "0", "-1Gi", "liveMigrationConfig.bandwidthPerMigration"},
		{`liveMigrationConfig: {progressTimeout: ?}`, "0", "-1", "liveMigrationConfig.progressTimeout"},
		{`liveMigrationConfig: {completionTimeoutPerGiB: ?}`, "1", "-1", "liveMigrationConfig.completionTimeoutPerGiB"},
		{`workloadUpdateStrategy: {workloadUpdateMethods: [?]}`, "Evict", "Migrate", "workloadUpdateStrategy.workloadUpdateMethods[0]"},
		{`liveUpdateConfiguration: {maxGuest: ?}`, "64Gi", "64", "liveUpdateConfiguration.maxGuest"},
		{`resourceRequirements: {storageWorkloads: {limits: {cpu: 500m, memory: ?}}}`, "500Mi", "500m", "resourceRequirements.storageWorkloads.limits.memory"},
		{`scratchSpaceStorageClass: ?`, "fast", "Fast", "scratchSpaceStorageClass"},
		{`storageImport: {insecureRegistries: ["?"]}`, "a:5000", "http://a:5000", "storageImport.insecureRegistries[0]"},
		{`dataImportCronTemplates: [{metadata: {name: ?, ` + off + `}}]`, "fedora-image-cron", "fedora", "dataImportCronTemplates[0].metadata.name"},
		{`dataImportCronTemplates: [{metadata: {name: own, ` + off + `}, spec: ?}]`, "{}", "null", "dataImportCronTemplates[0].metadata.name"},
		{`dataImportCronTemplates: [{spec: {retentionPolicy: ?}}]`, "None", "none", "dataImportCronTemplates[0].spec.retentionPolicy"},
		{`dataImportCronTemplates: [{metadata: {annotations: {ssp.kubevirt.io/dict.architectures: ?}}}]`, "amd64", "x86_64",
			"dataImportCronTemplates[0].metadata.annotations[ssp.kubevirt.io/dict.architectures]"},
	} {
		with := func(value string) []string {
			return Warnings(rendertest.Input(t, strings.Replace(tc.spec, "?", value, 1)).HyperConverged)
		}
		assert.Empty(t, with(tc.good), tc.field)
		if warnings := with(tc.slip); assert.Len(t, warnings, 1, tc.field) {
			assert.Contains(t, warnings[0], "spec."+tc.field+": ")
		}
	}
}
