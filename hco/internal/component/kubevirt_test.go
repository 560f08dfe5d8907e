package component

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// assertRenders compares one path of a rendered spec with YAML, in which null means absent.
func assertRenders(t *testing.T, c Component, in Input, path, want string) {
	t.Helper()
	obj, err := c.Render(in)
	require.NoError(t, err)
	value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, strings.Split("spec."+path, ".")...)
	got, err := json.Marshal(value)
	require.NoError(t, err)
	wanted, err := yaml.YAMLToJSON([]byte(want))
	require.NoError(t, err)
	assert.JSONEq(t, string(wanted), string(got))
}

func annotated(in Input, key, value string) Input {
	metav1.SetMetaDataAnnotation(&in.ObjectMeta, key, value)
	return in
}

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
			assertRenders(t, tc.Component, input(t, untab(tc.spec)), tc.path, untab(tc.want))
		})
	}
}

func TestWhatFollowsFromTheNodes(t *testing.T) {
	node := func(role, architecture string) corev1.Node {
		return corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{rolePrefix + role: ""}},
			Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: architecture}},
		}
	}
	master, worker := node("control-plane", "arm64"), node("worker", "amd64")
	for _, tc := range []struct {
		name                                         string
		nodes                                        []corev1.Node
		spec, infra, eviction, architecture, cluster string
	}{
		{"no Nodes", nil, `{}`, `{nodePlacement: {}, replicas: 1}`, `null`, `null`, `null`},
		{"one Node", []corev1.Node{master}, `{}`, `{replicas: 1}`, `None`, `arm64`, `{controlPlaneArchitectures: [arm64]}`},
		{"a full cluster", []corev1.Node{master, node("master", "arm64"), worker, node("worker", "arm64")}, `{}`,
			`null`, `LiveMigrate`, `arm64`, `{controlPlaneArchitectures: [arm64], workloadArchitectures: [amd64, arm64]}`},
		{"a hosted control plane", []corev1.Node{worker, worker}, `evictionStrategy: External`, `{nodePlacement: {}}`, `External`, `amd64`, `{workloadArchitectures: [amd64]}`},
		{"a hosted control plane with a placement", []corev1.Node{worker, worker}, `infra: {nodePlacement: {nodeSelector: {k: v}}}`,
			`{nodePlacement: {nodeSelector: {k: v}}, replicas: 1}`, `LiveMigrate`, `amd64`, `{workloadArchitectures: [amd64]}`},
		{"workloads placed off the workers", []corev1.Node{worker, node("metal", "s390x")}, `workloads: {nodePlacement: {nodeSelector: {` + rolePrefix + `metal: ""}}}`,
			`{nodePlacement: {}, replicas: 1}`, `None`, `s390x`, `{workloadArchitectures: [s390x]}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			in := input(t, tc.spec)
			in.Cluster = DescribeCluster(tc.nodes, in.Spec.Workloads.NodePlacement)
			assertRenders(t, kubeVirt, in, "infra", tc.infra)
			assertRenders(t, kubeVirt, in, "configuration.evictionStrategy", tc.eviction)
			assertRenders(t, kubeVirt, in, "configuration.architectureConfiguration.defaultArchitecture", tc.architecture)
			assertRenders(t, ssp, in, "cluster", tc.cluster)
		})
	}
}

func TestPatches(t *testing.T) {
	patched := func(patch string) Input { return annotated(input(t, `{}`), hcov1.AnnotationCDIPatch, patch) }
	assertRenders(t, cdi, patched(`[{"op": "add", "path": "/spec/infra/apiServerReplicas", "value": 3}]`), "infra", `{apiServerReplicas: 3}`)
	assertRenders(t, cdi, patched(" \n"), "uninstallStrategy", string(api.BlockUninstallIfWorkloadsExist))

	assertRenders(t, cdi, patched(`[{"op": "add", "path": "/spec/certConfig/ca/duration", "value": "72h"}]`), "certConfig.ca.duration", "72h0m0s")
	assertRenders(t, cdi, patched(`[{"op": "add", "path": "/spec/config/podResourceRequirements", "value": {"limits": {"cpu": "0.5"}}}]`),
		"config.podResourceRequirements.limits.cpu", "500m")

	whole := patched(`[{"op": "add", "path": "/spec/config/logVerbosity", "value": 2.0}]`)
	obj, err := cdi.Render(whole)
	require.NoError(t, err)
	level, _, _ := unstructured.NestedFieldNoCopy(obj.Object, "spec", "config", "logVerbosity")
	assert.Equal(t, int64(2), level, "as the API server will return it")
	assert.Equal(t, []string{hcov1.AnnotationCDIPatch}, Tainted(whole.HyperConverged))
	assert.Empty(t, Tainted(patched(`[]`).HyperConverged))

	repeat := func(n int, format string) string {
		var operations []string
		for i := range n {
			operations = append(operations, fmt.Sprintf(format, i))
		}
		return "[" + strings.Join(operations, ",") + "]"
	}
	for patch, cause := range map[string]string{
		`{"op": "add"}`: "not a JSON patch",
		`[{"op": "test", "path": "/spec/config/featureGates", "value": [null, null, null]}]`: "null values",
		`[{"op": "add", "path": "/metadata/name", "value": "x"}]`:                            `"/metadata/name" is not under /spec/`,
		`[{"op": "remove", "path": "/spec"}]`:                                                `"/spec" is not under /spec/`,
		`[{"op": "move", "from": "/spec", "path": "/spec/a"}]`:                               `"/spec" is not under /spec/`,
		`[{"op": "replace", "path": "/spec/missing/a", "value": 1}]`:                         "/spec/missing/a",
		repeat(257, `{"op": "add", "path": "/spec/a%d", "value": 1}`):                        "257 operations, and the limit is 256",
		repeat(60, `{"op": "copy", "from": "/spec/config", "path": "/spec/config/%d"}`):      "exceeding the limit 262144",
		"[" + strings.Repeat(" ", maxPatchBytes) + "]":                                       "the limit is 65536",
	} {
		in := patched(patch)
		_, err := cdi.Render(in)
		assert.ErrorContains(t, err, "metadata.annotations["+hcov1.AnnotationCDIPatch+"]", cause)
		assert.ErrorContains(t, err, cause)
		_, err = ssp.Render(in)
		assert.NoError(t, err, cause)
	}
}

func TestValidateNamesTheFieldOnce(t *testing.T) {
	const affinity = "nodePlacement.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution"
	for spec, want := range map[string]string{
		`certConfig: {ca: {renewBefore: 9m}}`:                                                 "spec.certConfig.ca.renewBefore",
		`certConfig: {server: {duration: 1h, renewBefore: 2h}}`:                               "spec.certConfig.server.duration",
		`certConfig: {ca: {duration: 1h}, server: {duration: 2h}}`:                            "spec.certConfig.ca.duration",
		`tlsSecurityProfile: {type: Custom}`:                                                  "spec.tlsSecurityProfile.custom",
		`tlsSecurityProfile: {custom: {minTLSVersion: VersionTLS13, ciphers: [a]}}`:           "spec.tlsSecurityProfile.custom.ciphers",
		`liveMigrationConfig: {bandwidthPerMigration: "1e1.5"}`:                               "spec.liveMigrationConfig.bandwidthPerMigration",
		`kubeSecondaryDNSNameServerIP: "2001:db8::1"`:                                         "spec.kubeSecondaryDNSNameServerIP",
		`tuningPolicy: annotation`:                                                            "metadata.annotations[hco.kubevirt.io/tuningPolicy]",
		`mediatedDevicesConfiguration: {mediatedDeviceTypes: [a], mediatedDevicesTypes: [b]}`: "spec.mediatedDevicesConfiguration.mediatedDevicesTypes",
		`dataImportCronTemplates: [` + strings.Repeat("{},", maxTemplates) + `{}]`:            "spec.dataImportCronTemplates",
		`infra: {nodePlacement: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
		   nodeSelectorTerms: [{matchExpressions: [{key: a, operator: Like}]}]}}}}}`: "spec.infra." + affinity,
	} {
		problems := Validate(input(t, strings.ReplaceAll(spec, "\t", " ")))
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
		in := input(t, `{}`)
		in.Undecodable = field.ErrorList{field.Invalid(specPath.Child(name), "", "")}
		var held []string
		for _, c := range All {
			if _, err := c.Render(in); err != nil {
				held = append(held, c.Kind)
			}
		}
		assert.Equal(t, want, held, name)
	}
}

func TestTheAddOnsGetOnlyTheAffinityThatTheyKnow(t *testing.T) {
	const rules = `{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone%s}]}}`
	in := input(t, `{infra: {nodePlacement: {affinity: `+fmt.Sprintf(rules, ", matchLabelKeys: [app]")+`}}}`)
	assertRenders(t, networkAddons, in, "placementConfiguration.infra.affinity", fmt.Sprintf(rules, ""))
	assertRenders(t, cdi, in, "infra.affinity", fmt.Sprintf(rules, ", matchLabelKeys: [app]"))
	assert.Len(t, Warnings(in.HyperConverged), 1)
}

func TestWarnings(t *testing.T) {
	assert.Equal(t,
		[]string{"spec.dataImportCronTemplates: airgap has no effect, because fedora-image-cron also maintains DataSource kubevirt-os-images/fedora"},
		Warnings(input(t, `{dataImportCronTemplates: [{metadata: {name: airgap}, spec: {managedDataSource: fedora}}]}`).HyperConverged))
	assert.Empty(t, Warnings(input(t, `{deployVmConsoleProxy: false, enableApplicationAwareQuota: false}`).HyperConverged))
	assert.Equal(t, []string{
		"spec.vddkInitImage is deprecated and has no effect",
		"spec.featureGates.nonRoot is deprecated and has no effect",
		"spec.deployVmConsoleProxy has no effect: Keelson does not deploy the console proxy",
		`spec.tlsSecurityProfile.custom.ciphers: KubeVirt does not know "NEW", and will not offer it`,
	}, Warnings(input(t, `{vddkInitImage: a, featureGates: {nonRoot: false}, deployVmConsoleProxy: true, tlsSecurityProfile: {custom: {ciphers: [NEW]}}}`).HyperConverged))
}
