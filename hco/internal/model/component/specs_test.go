package component

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
)

func TestKubeVirtAndNetworkSpecs(t *testing.T) {
	const gates = "configuration.developerConfiguration.featureGates"
	for _, tc := range []struct {
		name string
		Component
		spec, path, want string
	}{
		{"gates that come in pairs", kubeVirt, `featureGates: {incrementalBackup: true, declarativeHotplugVolumes: true}`, gates,
			`[CPUManager, DeclarativeHotplugVolumes, ExpandDisks, HostDevices, HypervStrictCheck, IncrementalBackup, KubevirtSeccompProfile,
			  LiveUpdateNADRef, Snapshot, UtilityVolumes, VMExport, WithHostModelCPU]`},
		{"no update method", kubeVirt, `workloadUpdateStrategy: {workloadUpdateMethods: [], batchEvictionSize: 0, batchEvictionInterval: 90s}`,
			"workloadUpdateStrategy", `{batchEvictionSize: 0, batchEvictionInterval: 1m30s}`},
		{"canonical bandwidth, and an explicit false", kubeVirt, `liveMigrationConfig: {bandwidthPerMigration: 1024Mi, allowPostCopy: false}`,
			"configuration.migrations", `{bandwidthPerMigration: 1Gi, allowPostCopy: false}`},
		{"only the options that are on", kubeVirt, `virtualMachineOptions: {disableSerialConsoleLog: true, disableFreePageReporting: false}`,
			"configuration.virtualMachineOptions", `{disableSerialConsoleLog: {}}`},
		{"disabled devices of every sort", kubeVirt, `permittedHostDevices: {
			pciHostDevices: [{pciDeviceSelector: a, resourceName: a, externalResourceProvider: true}, {pciDeviceSelector: b, resourceName: b, disabled: true}],
			usbHostDevices: [{resourceName: c, disabled: true}], mediatedDevices: [{mdevNameSelector: d, resourceName: d, disabled: true}]}`,
			"configuration.permittedHostDevices", `{pciHostDevices: [{pciVendorSelector: a, resourceName: a, externalResourceProvider: true}]}`},
		{"the old spelling, with the gate", kubeVirt, `{featureGates: {disableMDevConfiguration: true}, mediatedDevicesConfiguration: {
			mediatedDevicesTypes: [a], nodeMediatedDeviceTypes: [{nodeSelector: {k: v}, mediatedDevicesTypes: [b]}]}}`,
			"configuration.mediatedDevicesConfiguration", `{enabled: false, mediatedDeviceTypes: [a], nodeMediatedDeviceTypes: [{nodeSelector: {k: v}, mediatedDeviceTypes: [b]}]}`},
		{"ciphers keep their order and lose the unknown", kubeVirt,
			`tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS11, ciphers: [AES128-SHA, NEW, ECDHE-RSA-AES128-GCM-SHA256]}}`,
			"configuration.tlsConfiguration", `{minTLSVersion: VersionTLS11, ciphers: [TLS_RSA_WITH_AES_128_CBC_SHA, TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256]}`},
		{"a name server without its gate", networkAddons, `kubeSecondaryDNSNameServerIP: 192.0.2.1`, "kubeSecondaryDNS", `null`},
		{"the gate without a name server", networkAddons, `featureGates: {deployKubeSecondaryDNS: true}`, "kubeSecondaryDNS", `{}`},
		{"an empty placement", networkAddons, `infra: {nodePlacement: {}}`, "placementConfiguration", `null`},
		{"one placement", networkAddons, `workloads: {nodePlacement: {nodeSelector: {k: v}}}`, "placementConfiguration", `{workloads: {nodeSelector: {k: v}, affinity: {}}}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			untab := strings.NewReplacer("\t", " ").Replace
			rendertest.AssertRenders(t, tc.Component, rendertest.Input(t, untab(tc.spec)), tc.path, untab(tc.want))
		})
	}
}

func TestValidateNamesTheFieldOnce(t *testing.T) {
	const affinity = "nodePlacement.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	for spec, want := range map[string]string{
		`certConfig: {ca: {renewBefore: 9m}}`:                                                   "spec.certConfig.ca.renewBefore",
		`certConfig: {server: {duration: 1h, renewBefore: 2h}}`:                                 "spec.certConfig.server.duration",
		`certConfig: {ca: {duration: 1h}, server: {duration: 2h}}`:                              "spec.certConfig.ca.duration",
		`tlsSecurityProfile: {type: Custom}`:                                                    "spec.tlsSecurityProfile.custom",
		`tlsSecurityProfile: {custom: {minTLSVersion: VersionTLS13, ciphers: [a]}}`:             "spec.tlsSecurityProfile.custom.ciphers",
		`liveMigrationConfig: {bandwidthPerMigration: "1e1.5"}`:                                 "spec.liveMigrationConfig.bandwidthPerMigration",
		`kubeSecondaryDNSNameServerIP: "2001:db8::1"`:                                           "spec.kubeSecondaryDNSNameServerIP",
		`tuningPolicy: annotation`:                                                              "metadata.annotations[hco.kubevirt.io/tuningPolicy]",
		`mediatedDevicesConfiguration: {mediatedDeviceTypes: [a], mediatedDevicesTypes: [b]}`:   "spec.mediatedDevicesConfiguration.mediatedDevicesTypes",
		`dataImportCronTemplates: [` + strings.Repeat("{},", goldenimages.MaxTemplates) + `{}]`: "spec.dataImportCronTemplates",
		`infra: {nodePlacement: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
		   nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Like}]}]}}}}}`: "spec.infra." + affinity,
	} {
		problems := Validate(rendertest.Input(t, strings.ReplaceAll(spec, "\t", " ")))
		if assert.Len(t, problems, 1, want) {
			assert.Equal(t, want, problems[0].Field)
		}
	}
}

func TestAnUndecodableFieldHoldsBackOnlyWhatItFeeds(t *testing.T) {
	var every []string
	for _, c := range All {
		every = append(every, c.Kind)
	}
	for name, want := range map[string][]string{
		"liveUpdateConfiguration": {"KubeVirt"},
		"resourceRequirements":    {"KubeVirt", "CDI"},
		"dataImportCronTemplates": {"SSP"},
		"infra":                   every,
	} {
		in := rendertest.Input(t, `{}`)
		in.Undecodable = field.ErrorList{field.Invalid(settings.SpecPath.Child(name), "", "")}
		var held []string
		for _, c := range All {
			if _, err := c.Render(in); err != nil {
				held = append(held, c.Kind)
			}
		}
		assert.Equal(t, want, held, name)
	}
}
