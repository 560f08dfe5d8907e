package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

const cronSpec = `{schedule: "every day", managedDataSource: a, template: {spec: {source: {registry: {url: "docker://mirror.example/a"}}, storage: {}}}}`

// waitRefused repeats a dry run until it is refused for the right reason. The webhooks fail open,
// so one that the API server has only just been told of lets a request through.
func (s stack) waitRefused(request func() error, fragments ...string) {
	s.t.Helper()
	s.Eventually(func(t *assert.CollectT) {
		err := request()
		for _, fragment := range fragments {
			assert.ErrorContains(t, err, fragment)
		}
	})
}

// tryBadSchedule offers HCO's webhook something to refuse.
func (s stack) tryBadSchedule() error {
	bad := the.HyperConverged()
	if err := yaml.UnmarshalStrict([]byte(`dataImportCronTemplates: [{metadata: {name: a}, spec: `+cronSpec+`}]`), &bad.Spec); err != nil {
		return err
	}
	return s.Client.Create(s.t.Context(), bad, client.DryRunAll)
}

// tryEdit returns a dry run of a merge patch, in YAML, on the HyperConverged.
func (s stack) tryEdit(patch string) func() error {
	encoded, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(s.t, err)
	return func() error {
		return s.Client.Patch(s.t.Context(), the.HyperConverged(), mergePatch(string(encoded)), client.DryRunAll)
	}
}

const badScheduleField = "spec.dataImportCronTemplates[0].spec.schedule"

func TestAdmissionRefusesAtOnce(t *testing.T) {
	s := installed(t)
	create := func(manifest string) func() error {
		obj := s.Decode(manifest)[0]
		return func() error { return s.Client.Create(t.Context(), obj.DeepCopy(), client.DryRunAll) }
	}
	const newSSP = `{apiVersion: ssp.kubevirt.io/v1beta3, kind: SSP, metadata: {name: second, namespace: default}, spec: {commonTemplates: {namespace: a`
	const template = `{metadata: {name: a}, spec: ` + cronSpec + `}`

	s.waitRefused(s.tryBadSchedule, badScheduleField, `"every day"`)
	s.waitRefused(func() error {
		const off = `{"metadata": {"name": "a", "annotations": {"dataimportcrontemplate.kubevirt.io/enable": "false"}}}`
		return s.Client.Patch(t.Context(), the.HyperConverged(), mergePatch(`{"spec": {"dataImportCronTemplates": [`+off+`, `+off+`]}}`), client.DryRunAll)
	}, `spec.dataImportCronTemplates[1].metadata.name: Duplicate value: "a"`)
	s.waitRefused(s.tryEdit(withTemplates(imageTemplate("corp_base", "1Gi", ""))), "[0].metadata.name", "[0].spec.managedDataSource")
	s.waitRefused(s.tryEdit(`spec: {commonTemplatesNamespace: A, commonBootImageNamespace: B, infra: {nodePlacement: {nodeSelector: {a: b c}}}}`),
		"spec.commonTemplatesNamespace", "spec.commonBootImageNamespace", "spec.infra.nodePlacement.nodeSelector")
	patchCDI := func(path, value string) string {
		return `metadata: {annotations: {` + hcov1.AnnotationCDIPatch + `: '[{"op": "add", "path": "` + path + `", "value": ` + value + `}]'}}`
	}
	s.waitRefused(s.tryEdit(patchCDI("/spec/config/preallocation", `"true"`)), "CDI's spec.config.preallocation must be true or false")
	s.waitRefused(s.tryEdit(patchCDI("/spec/imagePullPolicy", `"Sometimes"`)), "CDI's spec.imagePullPolicy should be one of")
	s.edit(patchCDI("/spec/config", `{"preallocation": true, "tlsSecurityProfile": null}`))
	// An annotation does not raise the generation, so the status cannot tell whether HCO has seen it.
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, patched *cdiv1.CDI) {
		assert.Equal(t, new(true), patched.Spec.Config.Preallocation)
		assert.Len(t, patched.Spec.Config.FeatureGates, 3)
		assert.Nil(t, patched.Spec.Config.TLSSecurityProfile)
	})

	s.waitRefused(create(newSSP+`}}}`), "metadata.name", "only one SSP resource", the.SSP().Name)
	s.waitRefused(create(newSSP+`, dataImportCronTemplates: [`+template+`, `+template+`]}}}`),
		"spec.commonTemplates.dataImportCronTemplates[0].spec.schedule", "spec.commonTemplates.dataImportCronTemplates[1].metadata.name: Duplicate")
	s.waitRefused(create(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataImportCron, metadata: {name: a, namespace: default}, spec: `+cronSpec+`}`), "spec.schedule")

	volume, claim := s.usersVolume()
	for _, guarded := range []client.Object{the.HyperConverged(), the.CDI()} {
		s.waitRefused(func() error { return s.Client.Delete(t.Context(), guarded, client.DryRunAll) }, "DataVolume "+volume.GetNamespace()+"/precious")
	}
	s.waitHealthy()

	s.Patch(the.HyperConverged(), `{spec: {uninstallStrategy: RemoveWorkloads}}`)
	s.uninstall()
	s.WaitGone(claim)
}

func TestDeadWebhooksBlockNothingAndLoseNothing(t *testing.T) {
	s := installed(t)
	for _, op := range harness.Operators {
		s.Restart(op, harness.Args("--webhook-port=0"))
	}
	volume, claim := s.usersVolume()

	s.Patch(the.CDI(), `{spec: {priorityClass: by-hand}}`)
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) { assert.Empty(t, cdi.Spec.PriorityClass) })
	s.Delete(the.SSP())
	s.waitHealthy()

	release := s.hold(the.HyperConverged())
	s.Delete(the.HyperConverged())
	s.waitUntil(is(complete, no, "UninstallBlocked"))
	s.AssertKept(volume, claim)
	release()
	s.Delete(volume, foreground)
	s.AssertNothingLeft()
}
