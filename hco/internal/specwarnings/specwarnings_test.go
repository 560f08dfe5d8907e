package specwarnings

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/hco/internal/render/rendertest"
)

func TestWarnings(t *testing.T) {
	assert.Equal(t,
		[]string{"spec.dataImportCronTemplates: airgap has no effect, because fedora-image-cron also maintains DataSource kubevirt-os-images/fedora"},
		Of(rendertest.Input(t, `{dataImportCronTemplates: [{metadata: {name: airgap}, spec: {managedDataSource: fedora}}]}`).HyperConverged))
	assert.Empty(t, Of(rendertest.Input(t, `{deployVmConsoleProxy: false, enableApplicationAwareQuota: false}`).HyperConverged))
	assert.Equal(t, []string{
		"spec.vddkInitImage is deprecated and has no effect",
		"spec.featureGates.nonRoot is deprecated and has no effect",
		"spec.deployVmConsoleProxy has no effect: Keelson does not deploy the console proxy",
		`spec.tlsSecurityProfile.custom.ciphers: KubeVirt does not know "NEW", and will not offer it`,
	}, Of(rendertest.Input(t, `{vddkInitImage: a, featureGates: {nonRoot: false}, deployVmConsoleProxy: true, tlsSecurityProfile: {custom: {ciphers: [NEW]}}}`).HyperConverged))
}

func TestACustomProfileUnderAnotherTypeDrawsAWarning(t *testing.T) {
	const custom = `custom: {minTLSVersion: VersionTLS13}`
	assert.Empty(t, Of(rendertest.Input(t, `{tlsSecurityProfile: {type: Custom, `+custom+`}}`).HyperConverged))
	assert.Len(t, Of(rendertest.Input(t, `{tlsSecurityProfile: {type: Old, `+custom+`}}`).HyperConverged), 1)
}
