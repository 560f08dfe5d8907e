package component

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/shared/api"
)

func TestRenderMarksButSetsNoOwnerReference(t *testing.T) {
	const (
		labels = `app: kubevirt-hyperconverged, keelson.dev/owner: hco-operator, app.kubernetes.io/managed-by: hco-operator,
			app.kubernetes.io/part-of: hyperconverged-cluster, app.kubernetes.io/component: `
		parent = `operator-sdk/primary-resource: ns/kubevirt-hyperconverged, operator-sdk/primary-resource-type: HyperConverged.hco.kubevirt.io`
	)
	for c, want := range map[*Component]string{
		&cdi: `{name: cdi-kubevirt-hyperconverged, labels: {` + labels + `storage, app.kubernetes.io/version: unversioned}, annotations: {` + parent + `, cdi.kubevirt.io/configAuthority: ""}}`,
		&ssp: `{name: ssp-kubevirt-hyperconverged, namespace: ns, labels: {` + labels + `schedule, app.kubernetes.io/version: 1.2.3}, annotations: {` + parent + `}}`,
	} {
		obj, err := c.Render(rendertest.Input(t, `{}`))
		require.NoError(t, err)
		assert.Equal(t, rendertest.Object(t, want).Object, obj.Object["metadata"])
	}
}

func TestRenderSpec(t *testing.T) {
	const (
		gates        = `featureGates: [HonorWaitForFirstConsumer, DataVolumeClaimAdoption, WebhookPvcRendering]`
		intermediate = `tlsSecurityProfile: {type: Intermediate, intermediate: {}}`
		infra        = `{nodeSelector: {role: infra}, tolerations: [{key: infra, operator: Exists}]}`
		placed       = `{infra: {nodePlacement: ` + infra + `}, workloads: {nodePlacement: {nodeSelector: {role: vm}}}}`
		custom       = `{type: Custom, custom: {minTLSVersion: VersionTLS11, ciphers: [B, ECDHE-RSA-AES128-GCM-SHA256]}}`
	)
	for _, tc := range []struct {
		name string
		Component
		spec, path, want string
	}{
		{"an unset strategy blocks", cdi, `{}`, "uninstallStrategy", `BlockUninstallIfWorkloadsExist`},
		{"an unknown strategy blocks", cdi, `uninstallStrategy: removeworkloads`, "uninstallStrategy", `BlockUninstallIfWorkloadsExist`},
		{"CDI blocks at rest", cdi, `uninstallStrategy: RemoveWorkloads`, "uninstallStrategy", `BlockUninstallIfWorkloadsExist`},
		{"so does KubeVirt", Named(KubeVirtKind), `uninstallStrategy: RemoveWorkloads`, "uninstallStrategy", `BlockUninstallIfWorkloadsExist`},
		{"CDI's default config", cdi, `{}`, "config", `{` + gates + `, ` + intermediate + `}`},
		{"storage settings land in CDI's config", cdi, `
scratchSpaceStorageClass: fast
filesystemOverhead: {global: "0.1", storageClass: {fast: "0"}}
storageImport: {insecureRegistries: [registry.test]}
resourceRequirements: {storageWorkloads: {limits: {cpu: "0.5", memory: 1024Mi}}}
logVerbosityConfig: {cdi: 0}`, "config", `{` + gates + `, ` + intermediate + `,
  scratchSpaceStorageClass: fast,
  filesystemOverhead: {global: "0.1", storageClass: {fast: "0"}},
  insecureRegistries: [registry.test],
  podResourceRequirements: {limits: {cpu: 500m, memory: 1Gi}},
  logVerbosity: 0}`},
		{"infra placement reaches CDI", cdi, placed, "infra", infra},
		{"workload placement reaches CDI", cdi, placed, "workload", `{nodeSelector: {role: vm}}`},
		{"infra placement reaches the validator", ssp, placed, "templateValidator", `{replicas: 2, placement: ` + infra + `}`},
		{"durations are spelled as CDI writes them back", cdi, `certConfig: {ca: {duration: 48h, renewBefore: 90m}, server: {duration: 1.5h, renewBefore: 600s}}`,
			"certConfig", `{ca: {duration: 48h0m0s, renewBefore: 1h30m0s}, server: {duration: 1h30m0s, renewBefore: 10m0s}}`},
		{"a custom TLS profile reaches CDI", cdi, `tlsSecurityProfile: ` + custom, "config.tlsSecurityProfile", custom},
		{"a custom TLS profile reaches SSP", ssp, `tlsSecurityProfile: ` + custom, "tlsSecurityProfile", custom},
		{"a custom TLS profile gets what CDI requires", cdi, `tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS13}}`,
			"config.tlsSecurityProfile.custom", `{minTLSVersion: VersionTLS13, ciphers: []}`},
		{"SSP's default TLS profile", ssp, `{}`, "tlsSecurityProfile", `{type: Intermediate, intermediate: {}}`},
		{"templates go to openshift", ssp, `enableCommonBootImageImport: false`, "commonTemplates", `{namespace: openshift}`},
		{"templates can be moved", ssp, `commonTemplatesNamespace: mine`, "commonTemplates.namespace", `mine`},
		{"the console proxy is passed on", ssp, `deployVmConsoleProxy: true`, "tokenGenerationService", `{enabled: true}`},
		{"multiple architectures are written even when off", ssp, `{}`, "enableMultipleArchitectures", `false`},
		{"multiple architectures wait for a Node", ssp, `featureGates: {enableMultiArchBootImageImport: true}`, "enableMultipleArchitectures", `false`},
		{"a built-in image in full", ssp, `{commonBootImageNamespace: images, dataImportCronTemplates: [` +
			rendertest.DisabledTemplate("centos-stream9-image-cron") + `, ` + rendertest.DisabledTemplate("centos-stream10-image-cron") + `]}`, "commonTemplates.dataImportCronTemplates", `[{
  metadata: {name: fedora-image-cron, namespace: images, annotations: {cdi.kubevirt.io/storage.bind.immediate.requested: "true"}},
  spec: {schedule: "7 3/12 * * *", managedDataSource: fedora, garbageCollect: Outdated, importsToKeep: 1, retentionPolicy: None,
    template: {spec: {source: {registry: {url: "docker://quay.io/containerdisks/fedora:latest"}}, storage: {resources: {requests: {storage: 5Gi}}}}}}}]`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			in := rendertest.Input(t, tc.spec)
			obj, err := tc.Render(in)
			require.NoError(t, err)
			got, _, err := unstructured.NestedFieldNoCopy(obj.Object, strings.Split("spec."+tc.path, ".")...)
			require.NoError(t, err)
			assert.Equal(t, rendertest.Object(t, `want: `+tc.want).Object["want"], got)
			assert.Equal(t, rendertest.Input(t, tc.spec), in, "rendering leaves its input alone")
		})
	}
}

func TestABadFieldIsNamedAndFailsOnlyItsOwnComponent(t *testing.T) {
	for _, tc := range []struct {
		spec, field     string
		fails, succeeds Component
	}{
		{`certConfig: {server: {renewBefore: 2d}}`, "spec.certConfig.server.renewBefore", cdi, ssp},
		{`dataImportCronTemplates: [` + strings.Repeat("{}, ", 1001) + `]`, "spec.dataImportCronTemplates", ssp, cdi},
	} {
		_, err := tc.fails.Render(rendertest.Input(t, tc.spec))
		assert.ErrorContains(t, err, tc.field)
		_, err = tc.succeeds.Render(rendertest.Input(t, tc.spec))
		assert.NoError(t, err)
	}
}

func TestIntentOwnsTheSpecButIgnoresEmptyObjectsThatMeanNothing(t *testing.T) {
	obj := rendertest.Object(t, `spec: {infra: {}, customizeComponents: {}, workload: {nodeSelector: {a: b}},
  tlsSecurityProfile: {intermediate: {}}, crons: [{template: {metadata: {}, status: {}, spec: {storage: {resources: {}}}}}]}`)
	intent := Intent(obj)
	intent.Normalize(obj.Object)

	assert.Equal(t, []string{"spec"}, intent.Whole)
	assert.Equal(t, rendertest.Object(t, `spec: {workload: {nodeSelector: {a: b}},
  tlsSecurityProfile: {intermediate: {}}, crons: [{template: {spec: {storage: {}}}}]}`), obj)
}

func TestReport(t *testing.T) {
	for _, tc := range []struct {
		name string
		Component
		status string
		want   Report
	}{
		{"a current report", ssp, `{observedGeneration: 2, observedVersion: v1, conditions: [{type: Available, status: "True", reason: R, message: m}]}`,
			Report{Current: true, Version: "v1", Conditions: []api.Condition{{Type: "Available", Status: "True", Reason: "R", Message: "m"}}}},
		{"an older generation is not current", ssp, `{observedGeneration: 1}`, Report{}},
		{"a generation from before a restore is not current", ssp, `{observedGeneration: 9}`, Report{}},
		{"CDI reports no generation, and is believed", cdi, `{}`, Report{Current: true}},
		{"what is malformed is not reported", ssp, `{observedGeneration: two, observedVersion: 1, conditions: none}`, Report{}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			assert.Equal(t, tc.want, tc.Report(rendertest.Object(t, `{metadata: {generation: 2}, status: `+tc.status+`}`)))
		})
	}
}

func TestAnUninstallOverridesAPatchOfItsStrategy(t *testing.T) {
	in := rendertest.Input(t, `{uninstallStrategy: BlockUninstallIfWorkloadsExist}`)
	in.Annotations = map[string]string{cdi.PatchAnnotation: `[{"op": "replace", "path": "/spec/uninstallStrategy", "value": "RemoveWorkloads"}]`}
	for want, deleted := range map[api.UninstallStrategy]*metav1.Time{api.RemoveWorkloads: nil, api.BlockUninstallIfWorkloadsExist: {}} {
		in.DeletionTimestamp = deleted
		obj, err := cdi.Render(in)
		require.NoError(t, err)
		got, _, _ := unstructured.NestedString(obj.Object, "spec", "uninstallStrategy")
		assert.EqualValues(t, want, got)
	}
}
