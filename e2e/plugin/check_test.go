package plugin

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/harness"
)

// checkReport is what 'check -o json' prints.
type checkReport struct {
	Results     []struct{ Check, Verdict, Message, Fix string }
	UpgradeDiff string
}

func runCheck(t *testing.T, c *harness.Cluster, status int, stdin string, args ...string) (report checkReport) {
	t.Helper()
	output := c.Plugin(stdin, append([]string{"check", "-o", "json"}, args...)...)
	require.Equal(t, status, output.Status, "%s%s", output.Stdout, output.Stderr)
	require.NoError(t, json.Unmarshal([]byte(output.Stdout), &report))
	return report
}

// with returns the results that have the verdict, a line each.
func (r checkReport) with(verdict string) string {
	var lines []string
	for _, result := range r.Results {
		if result.Verdict == verdict {
			lines = append(lines, result.Check+": "+result.Message+" "+result.Fix)
		}
	}
	return strings.Join(lines, "\n")
}

func hyperConvergedWith(spec string) string {
	return "apiVersion: hco.kubevirt.io/v1beta1\nkind: HyperConverged\nmetadata: {name: kubevirt-hyperconverged}\nspec: " + spec
}

func TestCheckBeforeAnInstall(t *testing.T) {
	harness.NeedsSandbox(t, "it needs a cluster without Keelson's CRDs, and makes up its Nodes")
	c := harness.New(t, harness.Only())

	c.Case("an empty cluster fails nothing, and says what cannot be known", func(t *testing.T) {
		c.CreateYAML(`{apiVersion: v1, kind: Node, metadata: {name: only, labels: {disk: ssd}}}`)
		report := runCheck(t, c, 0, "", "--pre")
		assert.Contains(t, report.with("unknown"), "until KubeVirt runs")
		assert.Contains(t, report.with("warning"), "no default storage class")
		assert.Contains(t, expect(t, c, 1, "", "check"), "fix: run 'kubectl hco install'")
		assert.Contains(t, expect(t, c, 2, "", "check", "--pre", "--server=https://127.0.0.1:1"), "cannot ask the cluster")
	})

	c.Case("a file is held against the cluster", func(t *testing.T) {
		c.DefaultStorageClass("fast")
		report := runCheck(t, c, 1, hyperConvergedWith(`{infra: {nodePlacement: {nodeSelector: {disk: tape}}}, vmStateStorageClass: fast,
  scratchSpaceStorageClass: slow, liveMigrationConfig: {network: migration}}`), "--pre", "-f", "-")
		assert.Contains(t, report.with("failed"), "spec.infra.nodePlacement matches no node")
		assert.Contains(t, report.with("failed"), "NetworkAttachmentDefinition kubevirt/migration, which does not exist")
		assert.Equal(t, "references: spec.scratchSpaceStorageClass names StorageClass slow, which does not exist create it, or correct the name", report.with("warning"))
		assert.Contains(t, expect(t, c, 3, hyperConvergedWith(`{infro: {}}`), "check", "-f", "-"), "did you mean infra")
	})

	c.Case("a user without rights is told so", func(t *testing.T) {
		report := runCheck(t, c, 0, "", "--pre", "--as=nobody")
		assert.Regexp(t, `^kubernetes: .*$`, report.with("passed"), "nothing else can be known without rights")
		assert.Contains(t, report.with("unknown"), "you may not read the Nodes")
	})

	c.Case("KubeVirt's operator and namespace are judged before it has a resource", func(t *testing.T) {
		c.Serve(harness.KubeVirt)
		made := c.CreateYAML(`
{apiVersion: v1, kind: Namespace, metadata: {name: virt, labels: {pod-security.kubernetes.io/enforce: baseline}}}
---
{apiVersion: apps/v1, kind: Deployment, metadata: {name: virt-operator, namespace: virt, labels: {kubevirt.io: virt-operator}},
 spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: "virt-operator:v1.2.0"}]}}}}
---
{apiVersion: kubevirt.io/v1, kind: KubeVirt, metadata: {name: kubevirt, namespace: virt}}`)
		report := runCheck(t, c, 1, "", "--pre")
		assert.Contains(t, report.with("failed"), "kubectl label --overwrite namespace virt")
		assert.Contains(t, report.with("failed"), "KubeVirt virt/kubevirt was made by someone else")

		c.Patch(made[0], `{metadata: {labels: {pod-security.kubernetes.io/enforce: privileged}}}`)
		c.Delete(made[2])
		assert.Contains(t, runCheck(t, c, 0, "", "--pre").with("warning"), "KubeVirt v1.2.0 is outside the tested versions")
	})

	c.Case("a webhook fails the check until it has a ready pod", func(t *testing.T) {
		c.CreateYAML(`
{apiVersion: admissionregistration.k8s.io/v1, kind: MutatingWebhookConfiguration, metadata: {name: mesh}, webhooks: [{
  name: mesh.example.com, clientConfig: {service: {namespace: default, name: mesh}}, sideEffects: None, admissionReviewVersions: [v1],
  rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]}]}`)
		assert.Contains(t, runCheck(t, c, 1, "", "--pre").with("failed"), "the Service default/mesh, which does not exist")

		endpoints := c.CreateYAML(`
{apiVersion: v1, kind: Service, metadata: {name: mesh, namespace: default}, spec: {ports: [{port: 443}]}}
---
{apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, metadata: {name: mesh, namespace: default, labels: {kubernetes.io/service-name: mesh}},
 addressType: IPv4, endpoints: [{addresses: [192.0.2.1], conditions: {ready: false}}]}`)[1]
		assert.Contains(t, runCheck(t, c, 1, "", "--pre").with("failed"), "which has no ready pod")

		c.Patch(endpoints, `{endpoints: [{addresses: [192.0.2.1], conditions: {ready: true}}]}`)
		assert.Contains(t, runCheck(t, c, 0, "", "--pre").with("passed"), "every webhook has a ready pod")
	})
}
