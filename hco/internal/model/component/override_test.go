package component

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/ownership"
)

func overriding(t *testing.T, c Component, fragment string) settings.Input {
	t.Helper()
	return rendertest.Input(t, `overrides: {`+c.OverrideField+`: `+fragment+`}`)
}

func withSchema(t *testing.T, in settings.Input, c Component, properties string) settings.Input {
	t.Helper()
	crd := rendertest.Object(t, `spec: {versions: [{name: `+c.Version+`, schema: {openAPIV3Schema: {properties: {spec: {type: object, properties: {`+properties+`}}}}}}]}`)
	in.Schemas = map[string]served.Schema{c.Kind: served.SchemaOf(crd, c.Version)}
	return in
}

func TestAnOverrideIsMerged(t *testing.T) {
	for _, tc := range []struct {
		c                    Component
		fragment, path, want string
	}{
		{kubeVirt, `{monitorAccount: a}`, "monitorAccount", `a`},
		{kubeVirt, `{configuration: {smbios: {product: box}}}`, "configuration.smbios", `{manufacturer: KubeVirt, product: box, family: KubeVirt}`},
		{kubeVirt, `{configuration: {smbios: (unset)}}`, "configuration.smbios", `null`},
		{kubeVirt, `{configuration: {smbios: {family: (unset), product: null}}}`, "configuration.smbios", `{manufacturer: KubeVirt, product: None}`},
		{kubeVirt, `{configuration: {ksmConfiguration: {nodeLabelSelector: (unset)}}}`, "configuration.ksmConfiguration", `{}`},
		{kubeVirt, `{configuration: {architectureConfiguration: {arm64: {emulatedMachines: [a]}}}}`, "configuration.architectureConfiguration.arm64.emulatedMachines", `[a]`},
		{kubeVirt, `{workloadUpdateStrategy: {batchEvictionInterval: 90s}}`, "workloadUpdateStrategy.batchEvictionInterval", `1m30s`},
		{cdi, `{config: {featureGates: {A: true, WebhookPvcRendering: false}}}`, "config.featureGates", `[HonorWaitForFirstConsumer, DataVolumeClaimAdoption, A]`},
		{cdi, `{config: {featureGates: [A]}}`, "config.featureGates", `[HonorWaitForFirstConsumer, DataVolumeClaimAdoption, WebhookPvcRendering, A]`},
		{cdi, `{config: {featureGates: []}}`, "config.featureGates", `[HonorWaitForFirstConsumer, DataVolumeClaimAdoption, WebhookPvcRendering]`},
		{networkAddons, `{macvtap: {}, multus: (unset)}`, "macvtap", `{}`},
		{networkAddons, `{macvtap: {}, multus: (unset)}`, "multus", `null`},
		{ssp, `{templateValidator: {replicas: 5}}`, "templateValidator.replicas", `5`},
		{migController, `{imagePullPolicy: Always}`, "imagePullPolicy", `Always`},
		{fileRestore, `{imagePullPolicy: Always}`, "imagePullPolicy", `Always`},
		{aaq, `{priorityClass: high}`, "priorityClass", `high`},
	} {
		t.Run(tc.fragment, func(t *testing.T) {
			in := overriding(t, tc.c, tc.fragment)
			rendertest.AssertRenders(t, tc.c, in, tc.path, tc.want)
			assert.Empty(t, Tainted(in.HyperConverged))
		})
	}
}

func TestEveryComponentHasAnOverride(t *testing.T) {
	for _, c := range All {
		rendertest.AssertRenders(t, c, overriding(t, c, `{anything: 1}`), "anything", `1`)
	}
}

func TestAGateIsOnOffOrLeftToKubeVirt(t *testing.T) {
	in := overriding(t, kubeVirt, `{configuration: {developerConfiguration: {featureGates: {Snapshot: false, ImageVolume: true, RebootPolicy: (unset), CPUManager: (unset)}}}}`)
	in.VirtOperator.Version = "v1.9.0"
	rendered, err := kubeVirt.Render(in)
	require.NoError(t, err)
	spec, _ := rendered.Object["spec"].(map[string]any)
	enabled, disabled := kubeVirt.Gates.Listed(spec)
	assert.Subset(t, enabled, []string{"ImageVolume", "HostDevices"})
	assert.Subset(t, disabled, []string{"Snapshot", "GPUsWithDRA"})
	assert.NotContains(t, enabled, "Snapshot")
	assert.NotContains(t, disabled, "ImageVolume")
	for _, left := range []string{"RebootPolicy", "CPUManager"} {
		assert.NotContains(t, append(enabled, disabled...), left)
	}
}

func TestAGateGoesOffWhereNoneCanBeListedAsDisabled(t *testing.T) {
	in := overriding(t, kubeVirt, `{configuration: {developerConfiguration: {featureGates: {VMExport: false}, disabledFeatureGates: (unset)}}}`)
	rendered, err := kubeVirt.Render(withSchema(t, in, kubeVirt,
		`configuration: {type: object, properties: {developerConfiguration: {type: object, properties: {featureGates: {type: array}}}}}`))
	require.NoError(t, err)
	spec, _ := rendered.Object["spec"].(map[string]any)
	enabled, disabled := kubeVirt.Gates.Listed(spec)
	assert.Contains(t, enabled, "Snapshot")
	assert.NotContains(t, enabled, "VMExport")
	assert.Empty(t, disabled)
}

func TestAnOverrideComesAfterThePatchAndBeforeAnUninstall(t *testing.T) {
	in := rendertest.Annotated(overriding(t, cdi, `{priorityClass: override, uninstallStrategy: RemoveWorkloads}`), hcov1.AnnotationCDIPatch,
		`[{"op": "add", "path": "/spec/priorityClass", "value": "patch"}, {"op": "add", "path": "/spec/imagePullPolicy", "value": "Always"}]`)
	rendertest.AssertRenders(t, cdi, in, "priorityClass", `override`)
	rendertest.AssertRenders(t, cdi, in, "imagePullPolicy", `Always`)
	in.DeletionTimestamp = new(metav1.Now())
	rendertest.AssertRenders(t, cdi, in, "uninstallStrategy", `BlockUninstallIfWorkloadsExist`)
}

func TestABadOverrideIsRefused(t *testing.T) {
	const schema = `monitorAccount: {type: string, maxLength: 3}, imagePullSecrets: {type: array, items: {type: object, properties: {name: {type: string}}}},
  configuration: {type: object, x-kubernetes-preserve-unknown-fields: true}`
	for fragment, want := range map[string]string{
		`{monitorAcount: a}`:               "KubeVirt's spec.monitorAcount is not in its CRD; did you mean monitorAccount?",
		`{monitorAcount: (unset)}`:         "KubeVirt's spec.monitorAcount is not in its CRD",
		`{spec: {monitorAccount: a}}`:      "KubeVirt's spec.spec is not in its CRD",
		`{imagePullSecrets: [{nane: a}]}`:  "spec.imagePullSecrets[0].nane is not in its CRD; did you mean name?",
		`{monitorAccount: long}`:           "spec.monitorAccount should be at most 3 chars long",
		`{configuration: {cpuModel: [a]}}`: "spec.configuration.cpuModel must be a string",

		`{configuration: {developerConfiguration: {useEmulation: "true"}}}`:                         "must be true or false, without quotes",
		`{configuration: {developerConfiguration: {featureGates: {A: "true"}}}}`:                    "featureGates has A: true, which must be true, false or (unset), without quotes",
		`{configuration: {developerConfiguration: {featureGates: (unset)}}}`:                        "featureGates must name each gate",
		`{configuration: {developerConfiguration: {featureGates: A}}}`:                              "featureGates must name each gate",
		`{configuration: {developerConfiguration: {featureGates: [{name: A}]}}}`:                    "not the name of a gate",
		`{configuration: {developerConfiguration: {featureGates: [A], disabledFeatureGates: [A]}}}`: "the gate A is both enabled and disabled",
		`{configuration: {liveUpdateConfiguration: {maxGuest: "1e999999999"}}}`:                     "maxGuest",
	} {
		problems := Validate(withSchema(t, overriding(t, kubeVirt, fragment), kubeVirt, schema))
		if assert.Len(t, problems, 1, fragment) {
			assert.Equal(t, "spec.overrides.kubevirt", problems[0].Field)
			assert.Contains(t, problems[0].Detail, want)
		}
	}
}

func TestASpecThatCannotWorkDrawsAWarning(t *testing.T) {
	for _, tc := range []struct {
		c              Component
		fragment, want string
	}{
		{kubeVirt, `{configuration: {developerConfiguration: {featureGates: [VSOCK]}}}`, ""},
		{kubeVirt, `{configuration: {developerConfiguration: {featureGates: [Sidecars]}}}`, `gate "Sidecars" is unknown up to version 1.9; did you mean Sidecar?`},
		{kubeVirt, `{configuration: {developerConfiguration: {featureGates: {KubevirtSeccompProfile: false}}}}`, "no virtual machine can start"},
		{kubeVirt, `{configuration: {seccompConfiguration: (unset), developerConfiguration: {featureGates: {KubevirtSeccompProfile: false}}}}`, ""},
		{kubeVirt, `{configuration: {network: {defaultNetworkInterface: bridge, permitBridgeInterfaceOnPodNetwork: false}}}`, "forbids"},
		{kubeVirt, `{configuration: {architectureConfiguration: {amd64: {machineType: pc-i440fx-9.0}}}}`, "amd64.machineType is not among"},
		{kubeVirt, `{configuration: {architectureConfiguration: {amd64: {machineType: pc-q35-9.0}}}}`, ""},
		{kubeVirt, `{infra: {replicas: 0}}`, "refuses"},
		{kubeVirt, `{configuration: {smbios: null}}`, "spec.overrides.kubevirt.configuration.smbios is null, and has no effect: to remove it, write (unset)"},
		{networkAddons, `{multus: (unset), multusDynamicNetworks: {}}`, "needs spec.multus"},
	} {
		warnings := strings.Join(Warnings(overriding(t, tc.c, tc.fragment).HyperConverged), "\n")
		assert.Equal(t, tc.want == "", warnings == "", "%s: %s", tc.fragment, warnings)
		assert.Contains(t, warnings, tc.want)
	}
	patched := rendertest.Annotated(rendertest.Input(t, `{}`), hcov1.AnnotationKubeVirtPatch,
		`[{"op": "add", "path": "/spec/configuration/developerConfiguration/featureGates", "value": ["VSOCK"]}]`)
	assert.Len(t, Warnings(patched.HyperConverged), 1, "a patch that replaces the list takes the seccomp gate along")
}

func TestAWarningAboutADefaultYieldsToTheOverride(t *testing.T) {
	for fragment, want := range map[string]string{`{}`: "is left out", `{kubevirtIpamController: {}}`: "deploy nothing", `{kubevirtIpamController: (unset)}`: "^$"} {
		in := overriding(t, networkAddons, fragment)
		in.NoCertificateIssuer = true
		assert.Regexp(t, want, strings.Join(networkAddons.ClusterWarnings(in), ""))
	}
	for fragment, want := range map[string]string{`{}`: "a drain stops", `{configuration: {evictionStrategy: LiveMigrate}}`: "^$"} {
		in := overriding(t, kubeVirt, fragment)
		in.Cluster.Nodes = 2
		assert.Regexp(t, want, strings.Join(kubeVirt.ClusterWarnings(in), ""))
	}
}

func TestAnOverrideThatDropsTheKubeletsMountIsNamed(t *testing.T) {
	for patches, want := range map[string]string{`[{patch: other}]`: "lacks the one", `[{patch: other}, {patch: /var/lib/k0s/kubelet}]`: "^$"} {
		in := overriding(t, kubeVirt, `{customizeComponents: {patches: `+patches+`}}`)
		in.Cluster.Distribution = topology.K0s
		assert.Regexp(t, want, strings.Join(kubeVirt.ClusterWarnings(in), ""))
	}
}

func TestAnEditThatAnOverrideMasksIsNamed(t *testing.T) {
	const masking = `overrides: {kubevirt: {configuration: {migrations: (unset)}}}`
	before := rendertest.Input(t, `{`+masking+`}`)
	assert.Equal(t, []string{"this edit does not reach KubeVirt's configuration.migrations.progressTimeout, because spec.overrides.kubevirt has the last word: take it out there"},
		kubeVirt.Masked(before, rendertest.Input(t, `{defaultCPUModel: a, liveMigrationConfig: {progressTimeout: 9}, `+masking+`}`)))
	assert.Empty(t, kubeVirt.Masked(before, rendertest.Input(t, `{defaultCPUModel: a, `+masking+`}`)))
}

func TestWhatTheServedCRDLacksIsLeftOut(t *testing.T) {
	const old = `imagePullPolicy: {type: string}, infra: {type: object, x-kubernetes-preserve-unknown-fields: true}`
	plain := withSchema(t, rendertest.Input(t, `{}`), migController, old)
	rendertest.AssertRenders(t, migController, plain, "tlsSecurityProfile", `null`)
	rendertest.AssertRenders(t, migController, plain, "imagePullPolicy", `IfNotPresent`)
	assert.Empty(t, migController.ClusterWarnings(plain), "nobody has asked for it")
	require.NoError(t, migController.CheckAge(plain))

	asking := withSchema(t, rendertest.Input(t, `tlsSecurityProfile: {type: Modern, modern: {}}`), migController, old)
	assert.Equal(t, []string{"MigController's spec.tlsSecurityProfile is left out, because its CRD has no such field: upgrade its operator"},
		migController.ClusterWarnings(asking))
	assert.ErrorContains(t, cdi.CheckAge(withSchema(t, plain, cdi, old)), "CDI is too old, since its CRD has no spec.certConfig, spec.config")
}

func TestAnAdoptedPeerKeepsItsSpellingAndLabels(t *testing.T) {
	existing := rendertest.Object(t, `{kind: CDI, metadata: {labels: {app: mine}, annotations: {`+ownership.AdoptAnnotation+`: "true"}},
  spec: {infra: {}, config: {featureGates: [B, A], podResourceRequirements: {limits: {cpu: 1000m}}}}}`)
	in := overriding(t, cdi, `{certConfig: (unset), uninstallStrategy: (unset), config: {tlsSecurityProfile: (unset), podResourceRequirements: {limits: {cpu: "1"}},
  featureGates: {A: true, B: true, HonorWaitForFirstConsumer: false, DataVolumeClaimAdoption: false, WebhookPvcRendering: false}}}`)
	rendered, err := cdi.Render(WithPreviousValues(in, []*unstructured.Unstructured{existing}))
	require.NoError(t, err)
	assert.Equal(t, existing.Object["spec"], rendered.Object["spec"])
	assert.Equal(t, map[string]string{"app": "mine", ownership.OwnerLabel: Owner.Operator}, rendered.GetLabels())
}
