package stack

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestWhatAnEditLeadsTo(t *testing.T) {
	harness.NeedsSandbox(t, whyV1)
	s := newStack(t, harness.Converting(), harness.Stopped(harness.HCO))
	box := s.Sandbox(whyV1)
	box.Conversion()
	box.ApplyCRD(baseWithV1)
	s.Start(harness.HCO)
	s.waitStoredVersions("v1")
	s.DefaultStorageClass("standard")

	s.run("a mirror comes and goes, and the image stays", func(t *testing.T, s stack) {
		claim := s.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
		importsFrom := func(want cdiv1.RegistrySource) {
			t.Helper()
			harness.WaitFor(s.Cluster, the.Cron("fedora-image-cron"), func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
				assert.Equal(t, &want, cron.Spec.Template.Spec.Source.Registry)
			})
			s.waitHealthy()
			s.waitServes("fedora", "", claim.Name)
			s.AssertKept(claim)
		}

		require.NoError(t, s.applyAs("git", "v1", `{workloadSources: {commonBootImageMirror: {registry: "mirror.example:5000/quay", secretRef: login, certConfigMap: ca}}}`))
		importsFrom(cdiv1.RegistrySource{URL: "docker://mirror.example:5000/quay/containerdisks/fedora:latest", SecretRef: "login", CertConfigMap: "ca"})
		require.NoError(t, s.applyAs("git", "v1beta1", `{commonBootImageMirror: {registry: mirror.example, pullMethod: node}}`))
		importsFrom(cdiv1.RegistrySource{URL: "docker://mirror.example/containerdisks/fedora:latest", PullMethod: "node"})
		require.NoError(t, s.applyAs("git", "v1beta1", `{}`))
		importsFrom(cdiv1.RegistrySource{URL: "docker://quay.io/containerdisks/fedora:latest"})
		s.assertQuiet()
		s.AssertKept(claim)
	})

	s.run("the plugin, the webhook and an event tell of an image that is retired", func(t *testing.T, s stack) {
		kept := strings.Replace(imageTemplate("kept", "1Gi", ""), "None", "All", 1)
		s.edit(withTemplates(imageTemplate("corp", "1Gi", ""), kept))
		claim, keptClaim := s.Import(the.Cron("corp-cron"), harness.Digest(2)), s.Import(the.Cron("kept-cron"), harness.Digest(3))
		s.waitUntil(imageIs("corp-cron", yes, "UpToDate"))
		told := func(templates string) (byPlugin, byWebhook string) {
			spec := `{dataImportCronTemplates: [` + templates + `]}`
			patch, err := yaml.YAMLToJSON([]byte(`{spec: ` + spec + `}`))
			require.NoError(t, err)
			byWebhook, err = s.warningsOf(func(c client.Client) error {
				return c.Patch(t.Context(), the.HyperConverged(), mergePatch(string(patch)), client.DryRunAll)
			})
			require.NoError(t, err)
			return s.plugin(1, hyperConvergedIn("v1beta1", spec), "diff", "-f", "-"), byWebhook
		}

		byPlugin, byWebhook := told(strings.Replace(imageTemplate("corp", "2Gi", ""), "corp-cron", "renamed", 1))
		assert.NotContains(t, byPlugin+byWebhook, "deletes", "neither a rename nor the policy All deletes anything")
		loss := "retires the golden image kubevirt-os-images/corp, and deletes its PVC " + claim.Name
		byPlugin, byWebhook = told("")
		assert.Contains(t, byPlugin, loss)
		assert.Contains(t, byWebhook, loss)
		var report struct {
			Changes []struct{ DeletesImages []struct{ PVC string } }
		}
		require.NoError(t, json.Unmarshal([]byte(s.plugin(1, hyperConvergedIn("v1", "{workloadSources: {dataImportCronTemplates: []}}"), "diff", "-f", "-", "-o", "json")), &report))
		require.Len(t, report.Changes, 1)
		assert.Equal(t, []struct{ PVC string }{{claim.Name}}, report.Changes[0].DeletesImages)

		s.edit(withTemplates())
		s.WaitGone(the.Cron("kept-cron"))
		s.waitEvent("RetiringImage", "PersistentVolumeClaim "+claim.Name)
		s.Prune(claim)
		s.waitEvent("DeletingImage", "PersistentVolumeClaim "+claim.Name)
		s.AssertKept(keptClaim)
	})

	s.run("kubectl get shows that an edit is refused", func(t *testing.T, s stack) {
		assertColumns := func(ready, reason string) {
			t.Helper()
			for _, version := range []string{"v1", "v1beta1"} {
				row := s.tableRow(version)
				assert.Equal(t, []string{ready, reason, "True"}, []string{row["READY"], row["REASON"], row["AVAILABLE"]}, version)
			}
		}
		assertColumns("True", "ReconcileCompleted")

		webhook := s.BrokenWebhook(`{apiGroups: [cdi.kubevirt.io], apiVersions: ["*"], resources: [cdis], operations: [UPDATE]}`, func() error {
			return s.Client.Patch(t.Context(), the.CDI(), mergePatch(`{"metadata": {"labels": {"a": "b"}}}`), client.DryRunAll)
		})
		t.Cleanup(func() { s.Delete(webhook) })
		s.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: fast}}`)
		s.waitUntil(is(complete, no))
		assertColumns("False", "ReconcileFailed")
	})

	s.Case("the plugin tells of pods that restart", func(t *testing.T) {
		s := stack{Cluster: s.Cluster, t: t}
		s.Serve(harness.KubeVirt)
		s.PeerOperator(harness.OperatorNamespace, "virt-operator", "v1.8.4", map[string]string{"kubevirt.io": "virt-operator"})
		s.WaitExists(kubeVirt())
		diff := func(spec string) string { return s.plugin(1, hyperConvergedIn("v1beta1", spec), "diff", "-f", "-") }
		assert.NotContains(t, diff(`{defaultCPUModel: Haswell}`), "restarts")
		moved := diff(`{infra: {nodePlacement: {nodeSelector: {pool: infra}}}}`)
		assert.Contains(t, moved, "restarts KubeVirt's own pods, since it changes spec.infra")
		assert.NotContains(t, moved, "restarts CDI's", "the stub has no pods to restart")
	})
}

// tableRow returns what 'kubectl get' prints of the HyperConverged, by column. The API server makes that table.
func (s stack) tableRow(version string) map[string]string {
	s.t.Helper()
	headings, cells, _ := strings.Cut(s.shell(kubectlHCO+"get hyperconvergeds."+version+".hco.kubevirt.io"), "\n")
	row := map[string]string{}
	for i, cell := range strings.Fields(cells) {
		row[strings.Fields(headings)[i]] = cell
	}
	return row
}
