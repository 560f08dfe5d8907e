package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// The cases share one stack, of which the last stops hco-operator.
func TestThePluginIsNotMisled(t *testing.T) {
	harness.NeedsSandbox(t, "it plays other projects' operators, and a server with another clock")
	c := harness.New(t)
	c.Case("under upstream", func(t *testing.T) { testUnderUpstream(t, c) })
	install(t, c)
	c.Case("the context", func(t *testing.T) { testContext(t, c) })
	c.Case("the stub over the real CDI", func(t *testing.T) { testOverwrittenCRD(t, c) })
	c.Case("a tenant's look-alikes", func(t *testing.T) { testLookAlikes(t, c) })
	c.Case("another clock", func(t *testing.T) { testAnotherClock(t, c) })
}

func testUnderUpstream(t *testing.T, c *harness.Cluster) {
	c.Stop(harness.HCO)
	defer c.Start(harness.HCO)
	hc := the.HyperConverged()
	c.Create(hc)
	defer c.Discard(hc)
	for _, name := range []string{"hyperconverged-cluster-operator", "hco-operator"} { // The second is its name under OLM.
		operator := c.PeerOperator(harness.OperatorNamespace, name, "1.18.0", map[string]string{"name": "hyperconverged-cluster-operator"})
		status := expect(t, c, 1, "", "status")
		c.Discard(operator)
		assert.Regexp(t, `(?s)upstream's HCO manages this stack, as Deployment \S+/`+name+`.*kubectl hco takeover`, status)
		assert.NotRegexp(t, "uninstall|not running", status)
	}
}

// dryInstall returns a command that downloads from a stand-in, should it come that far.
func dryInstall(t *testing.T) string {
	return "install --dry-run --releases-url=" + serveReleases(t).URL
}

func testContext(t *testing.T, c *harness.Cluster) {
	kubeconfig, err := clientcmd.LoadFromFile(c.Kubeconfig())
	require.NoError(t, err)
	name := kubeconfig.CurrentContext
	banner := fmt.Sprintf("Context %s, server %s\n", name, kubeconfig.Clusters[kubeconfig.Contexts[name].Cluster].Server)
	for _, command := range []string{dryInstall(t), "takeover --dry-run", "uninstall", "prune", "rollback", "test --timeout=1s", "resume"} {
		out := c.Plugin("n\n", strings.Fields(command)...)
		assert.True(t, strings.HasPrefix(out.Stderr, banner), "%s: %s", command, out.Stderr)
	}
	assert.NotContains(t, expect(t, c, 0, "", "status"), "Context")

	given, carried := "--context="+name, "kubectl hco resume --context="+name+" --kubeconfig="+c.Kubeconfig()
	defer expect(t, c, 0, "", "resume", "--yes")
	assert.Contains(t, expect(t, c, 0, "", "pause", "cdi", given), carried+" cdi")
	for _, command := range []string{"status", "resume --dry-run"} {
		out := c.Plugin("", append(strings.Fields(command), "-o", "json", given)...)
		assert.True(t, json.Valid([]byte(out.Stdout)), out.Stdout)
	}
	assert.Contains(t, expect(t, c, 1, "", "status", "-o", "json", given), carried)
}

// bind gives a namespace the rights of a peer's operator, as its manifest does.
func bind(c *harness.Cluster, name, namespace string) client.Object {
	return c.CreateYAML(fmt.Sprintf(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: %s},
  roleRef: {kind: ClusterRole, name: %[1]s-cluster}, subjects: [{kind: ServiceAccount, name: %[1]s, namespace: %s}]}`, name, namespace))[0]
}

func testOverwrittenCRD(t *testing.T, c *harness.Cluster) {
	namespace := c.Namespace()
	operator := c.PeerOperator(namespace, "cdi-operator", "v1.65.0", map[string]string{"name": "cdi-operator"})
	defer c.Discard(operator)
	expect(t, c, 0, "", "wait", "--timeout=1m") // So far it may be a tenant's.

	shell(t, c, `kubectl patch clusterrolebinding cdi-operator --type=json -p '[{"op": "add", "path": "/subjects/-", "value":
  {"kind": "ServiceAccount", "name": "cdi-operator", "namespace": "`+namespace+`"}}]'`)
	defer shell(t, c, `kubectl patch clusterrolebinding cdi-operator --type=json -p '[{"op": "remove", "path": "/subjects/1"}]'`)
	c.Patch(the.CRD(hcov1.CRDName), `{metadata: {labels: {app.kubernetes.io/name: hco-operator}}}`) // A sandbox applies it without its labels.
	for _, command := range []string{"status", "check", dryInstall(t), dryInstall(t) + " --cdi-stub"} {
		out := c.Plugin("", strings.Fields(command)...)
		assert.Equal(t, 1, out.Status, command)
		assert.Contains(t, out.Stdout+out.Stderr, "stub has overwritten its CRD cdis.cdi.kubevirt.io", command)
	}
}

func testLookAlikes(t *testing.T, c *harness.Cluster) {
	const home, tenant = "virt", "a-tenant" // The tenant's comes first in a list.
	for _, name := range []string{home, tenant} {
		c.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}})
	}
	binding := bind(c, "kubevirt-operator", home)
	c.PeerOperator(tenant, "mine", "v9.9.9", map[string]string{"kubevirt.io": "virt-operator"})
	c.PeerOperator(tenant, "cdi-operator", "v9.9.9", map[string]string{"name": "cdi-operator"})
	operator := c.ServeKubeVirt(home, "v1.8.4")
	c.Replay(harness.KubeVirt.Object(home, kubeVirt().GetName()), harness.KubeVirtReady, "v1.8.4")
	expect(t, c, 0, "", "wait", "--timeout=1m")

	c.PatchStatus(operator, `{status: {readyReplicas: 0}}`)
	assert.Contains(t, expect(t, c, 1, "", "status"), "virt-operator is not running")
	t.Log("With no binding of the usual name, as under OLM, the resource that virt-operator has served tells where it is.")
	c.Discard(binding)
	assert.Contains(t, expect(t, c, 1, "", "status"), "virt-operator is not running")
	c.Discard(operator)
	assert.NotContains(t, c.Plugin("", "status").Stdout, tenant)
	assert.NoError(t, c.Client.Delete(c.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant}}, client.DryRunAll))

	c.Stop(harness.CDI)
	defer c.Start(harness.CDI)
	assert.NotContains(t, c.Plugin("", "status").Stdout, tenant)
}

func testAnotherClock(t *testing.T, c *harness.Cluster) {
	c.Stop(harness.HCO)
	defer c.Start(harness.HCO)
	lease := &coordinationv1.Lease{ObjectMeta: the.OperatorObject(harness.HCO.Name())}
	for _, ahead := range []time.Duration{-3 * time.Hour, 3 * time.Hour} {
		server := "--server=" + serveWithClock(t, c, ahead)
		renew := func(ago time.Duration) {
			c.Patch(lease, fmt.Sprintf(`{spec: {holderIdentity: someone, leaseDurationSeconds: 60, renewTime: %q}}`,
				time.Now().Add(ahead-ago).UTC().Format(metav1.RFC3339Micro)))
		}
		renew(0)
		assert.Contains(t, c.Plugin("", "status", server).Stdout, "hco-operator  Running", ahead)
		renew(time.Hour)
		assert.Contains(t, c.Plugin("", "status", server).Stdout, "hco-operator  NotRunning", ahead)

		record := func(ago time.Duration) string {
			message := fmt.Sprintf("%s ago, by a clock that is %s ahead", ago, ahead)
			c.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Event, metadata: {generateName: e, namespace: %s}, involvedObject: {namespace: %[1]s}, message: %q, lastTimestamp: %q}`,
				harness.OperatorNamespace, message, time.Now().Add(ahead-ago).UTC().Format(time.RFC3339)))
			return message
		}
		recent, old := record(time.Minute), record(time.Hour)
		events := c.Plugin("", "events", "--since=10m", server).Stdout
		assert.Contains(t, events, recent)
		assert.NotContains(t, events, old)
	}
	c.Discard(lease)
}

// serveWithClock returns the address of the API server as it would answer if its clock were ahead of ours.
func serveWithClock(t *testing.T, c *harness.Cluster, ahead time.Duration) string {
	config, err := clientcmd.BuildConfigFromFlags("", c.Kubeconfig())
	require.NoError(t, err)
	address, err := url.Parse(config.Host)
	require.NoError(t, err)
	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.Transport, err = rest.TransportFor(config)
	require.NoError(t, err)
	proxy.ModifyResponse = func(response *http.Response) error {
		response.Header.Set("Date", time.Now().Add(ahead).UTC().Format(http.TimeFormat))
		return nil
	}
	server := httptest.NewServer(proxy)
	t.Cleanup(server.Close)
	return server.URL
}
