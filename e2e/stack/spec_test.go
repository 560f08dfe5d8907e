package stack

import (
	"context"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const hyperConvergedYAML = `{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {name: kubevirt-hyperconverged, namespace: kubevirt-hyperconverged}, spec: `

func TestTheSchemaRefusesWithNoWebhook(t *testing.T) {
	s := newStack(t, harness.Only(harness.HCO), harness.AllStopped(), harness.NoWebhooks())
	const off = `{metadata: {name: a, annotations: {dataimportcrontemplate.kubevirt.io/enable: "false"}}}`
	for _, tc := range []struct{ spec, refusal string }{
		{`certConfig: {ca: {renewBefore: 9m}}`, "spec.certConfig.ca.renewBefore"},
		{`certConfig: {server: {duration: 1h}}`, "spec.certConfig.server.duration"},
		{`certConfig: {server: {duration: 49h}}`, "spec.certConfig.ca.duration"},
		{`tlsSecurityProfile: {type: Custom}`, "spec.tlsSecurityProfile.custom"},
		{`tlsSecurityProfile: {type: Custom, custom: {}}`, "spec.tlsSecurityProfile.custom.minTLSVersion"},
		{`tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS13, ciphers: [a]}}`, "TLS 1.3"},
		{`tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS12, ciphers: [a]}}`, "HTTP/2"},
		{`mediatedDevicesConfiguration: {mediatedDeviceTypes: [a], mediatedDevicesTypes: [b]}`, "spec.mediatedDevicesConfiguration.mediatedDevicesTypes"},
		{`commonBootImageMirror: {registry: "docker://mirror.example"}`, "with no scheme"},
		{`commonBootImageMirror: {registry: mirror.example/}`, "no slash at the end"},
		{`commonBootImageMirror: {registry: mirror.example, secretRef: My_Login}`, "spec.commonBootImageMirror.secretRef"},
		{`commonBootImageMirror: {registry: mirror.example, secretRef: login, pullMethod: node}`, "the node's own credentials"},
		{`commonBootImageMirror: {registry: "192.0.2.1:5000/a/b-c", secretRef: login, certConfigMap: ca.example, pullMethod: pod}`, ""},
		{`dataImportCronTemplates: [{metadata: {name: a}}]`, "spec.dataImportCronTemplates[0].spec"},
		{`dataImportCronTemplates: [` + strings.Replace(off, "false", "nope", 1) + `]`, "must be true or false"},
		{`dataImportCronTemplates: [` + strings.Repeat(off+",", 1001) + `]`, "at most 1000"},
		{`tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS13}}, dataImportCronTemplates: [` + off + `]`, ""},
		{`tlsSecurityProfile: {type: Modern, modern: {}, custom: null}`, ""},
	} {
		err := s.Client.Create(t.Context(), s.Decode(hyperConvergedYAML + `{` + tc.spec + `}}`)[0], client.DryRunAll)
		if tc.refusal == "" {
			assert.NoError(t, err, tc.spec)
		} else {
			assert.ErrorContains(t, err, tc.refusal)
		}
	}
}

// warnings collects what the API server warns a client of.
type warnings []string

func (w *warnings) HandleWarningHeaderWithContext(_ context.Context, _ int, _, text string) {
	*w = append(*w, text)
}

// warningsOf returns the warnings that a request draws.
func (s stack) warningsOf(request func(client.Client) error) (string, error) {
	var collected warnings
	config := rest.CopyConfig(s.Config)
	config.WarningHandlerWithContext = &collected
	c, err := client.New(config, client.Options{Scheme: s.Client.Scheme(), Mapper: s.Client.RESTMapper()})
	if err == nil {
		err = request(c)
	}
	return strings.Join(collected, "\n"), err
}

func TestNothingIsIgnoredInSilence(t *testing.T) {
	s := installed(t)
	const edit = `{"spec": {"vddkInitImage": "a", "liveMigrationConfig": {"bandwidthPerMigration": "256m"}}}`
	s.Eventually(func(c *assert.CollectT) {
		warned, err := s.warningsOf(func(c client.Client) error {
			return c.Patch(t.Context(), the.HyperConverged(), mergePatch(edit), client.DryRunAll)
		})
		assert.NoError(c, err)
		assert.Contains(c, warned, "spec.vddkInitImage is deprecated")
		assert.Contains(c, warned, `spec.liveMigrationConfig.bandwidthPerMigration: "256m"`)
	})
	s.edit(edit)
	s.waitUntil(is(conditions.SpecWarnings, yes, "spec.vddkInitImage", "spec.liveMigrationConfig.bandwidthPerMigration"))
	s.waitRefused(func() error {
		return s.Client.Patch(t.Context(), the.HyperConverged(), mergePatch(`{"metadata": {"annotations": {"`+hcov1.AnnotationSSPPatch+`": "no"}}}`), client.DryRunAll)
	}, hcov1.AnnotationSSPPatch, "not a JSON patch")

	t.Log("SSP's older version keeps its retired fields, and says that they do nothing")
	s.uninstall()
	old := s.Decode(`{apiVersion: ssp.kubevirt.io/v1beta2, kind: SSP, metadata: {name: old, namespace: default},
  spec: {commonTemplates: {namespace: default}, tektonTasks: {namespace: ci}}}`)[0]
	s.Eventually(func(t *assert.CollectT) {
		warned, err := s.warningsOf(func(c client.Client) error { return c.Create(s.t.Context(), old.DeepCopy(), client.DryRunAll) })
		require.NoError(t, err)
		assert.Contains(t, warned, "use v1beta3")
		assert.Contains(t, warned, "spec.tektonTasks is deprecated")
	})
	s.Create(old)
	harness.WaitFor(s.Cluster, &sspv1.SSP{ObjectMeta: named("default", "old")}, func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Equal(t, &sspv1.RetiredTarget{Namespace: "ci"}, ssp.Spec.TektonTasks)
		assert.Contains(t, conditions.Find(ssp.Status.Conditions, conditions.SpecWarnings).Message, "spec.tektonTasks")
	})
}

func TestTheDocumentedExamplesWork(t *testing.T) {
	page, err := os.ReadFile("../../docs/configuration.md")
	require.NoError(t, err)
	examples := regexp.MustCompile("(?s)```yaml\n(apiVersion: hco.*?)```").FindAllSubmatch(page, -1)
	require.GreaterOrEqual(t, len(examples), 3)

	s := newStack(t)
	s.ServeKubeVirt(harness.OperatorNamespace, tested)
	s.Serve(harness.NetworkAddonsConfig)
	for _, example := range examples {
		s.CreateYAML(string(example[1]))
		s.reportDeployed(kubeVirt(), "v1")
		s.reportDeployed(networkAddons(), "v1")
		status := s.waitHealthy().Status
		assert.Equal(t, hcov1.SystemHealthHealthy, status.SystemHealthStatus)
		for _, image := range status.DataImportCronTemplates {
			s.Get(the.Cron(image.Name))
		}
		s.uninstall()
	}
}
