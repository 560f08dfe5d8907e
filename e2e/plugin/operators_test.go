package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestRemoveOperators(t *testing.T) {
	s := newSite(t)
	s.Case("what others have stays, and the rest goes in runs that are cut short", s.removeInPieces)
	s.Case("a first install still works", s.firstInstall)
	if !t.Failed() {
		s.Case("with the stack, in one command", s.removeWithTheStack)
	}
}

// leftOfInstall names what has the install's label, and all Leases and Secrets outside the system's namespaces.
func (s site) leftOfInstall(t *testing.T) []string {
	return strings.Fields(shell(t, s.Cluster, `kubectl get -A -o name -l keelson.dev/installed \
  deployments,services,serviceaccounts,roles,rolebindings,clusterroles,clusterrolebindings,validatingwebhookconfigurations,priorityclasses,crds
kubectl get -A -o name --field-selector metadata.namespace!=kube-system leases,secrets`))
}

func (s site) removeInPieces(t *testing.T) {
	const home = "virtualization"
	run := start(t, s.Cluster, s.args("-n", home)...)
	run.await(t, "Wait for the operators")
	run.interrupt(t)
	for _, key := range []string{home + "/hco-operator", "kubevirt/virt-controller", "cdi/cdi-operator-leader-election-helper", "kubevirt/theirs"} {
		namespace, name, _ := strings.Cut(key, "/")
		s.CreateYAML(fmt.Sprintf(`{apiVersion: coordination.k8s.io/v1, kind: Lease, metadata: {namespace: %s, name: %s}}`, namespace, name))
	}
	s.CreateYAML(`{apiVersion: v1, kind: Secret, metadata: {namespace: ` + home + `, name: ssp-operator-self-issued}}
---
{apiVersion: v1, kind: Secret, metadata: {namespace: cdi, name: login}}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: my-copy, labels: {keelson.dev/installed: keelson}}}`)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "node"}}
	s.Patch(node, `{metadata: {labels: {cpu-feature.node.kubevirt.io/aes: "true", cpumanager: "false"},
  annotations: {kubevirt.io/heartbeat: now, kubevirt.io/ksm-handler-managed: "false"}}}`, client.FieldOwner("virt-handler"))
	s.Patch(node, `{metadata: {labels: {cpu-model.node.kubevirt.io/Mine: "true"}, annotations: {mine: "true"}}}`)

	t.Log("An operator that serves a resource of the user's stays whole, and so does one that Helm has taken over.")
	theirs := harness.KubeVirt.Object("kubevirt", "their-own")
	s.Create(theirs)
	cdiOperator := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: "cdi", Name: "cdi-operator"}}
	s.Patch(cdiOperator, `{metadata: {annotations: {meta.helm.sh/release-name: cdi}}}`)
	var report struct{ Plan, OperatorsKept []string }
	require.NoError(t, json.Unmarshal([]byte(s.Plugin("", "uninstall", "--remove-operators", "--dry-run", "-o", "json").Stdout), &report))
	assert.Regexp(t, `their-own is not the stack's.*Helm manages Deployment cdi/cdi-operator.*my-copy`, strings.Join(report.OperatorsKept, " "))
	assert.Contains(t, report.Plan, "delete Deployment "+home+"/hco-operator")
	assert.NotRegexp(t, `kubevirt/|cdi|Node|kubevirts|my-copy`, strings.Join(report.Plan, " "))
	assert.Contains(t, expect(t, s.Cluster, 3, "", "uninstall", "-o", "json"), "needs --yes or --dry-run")
	s.Delete(theirs)
	s.Patch(cdiOperator, `{metadata: {annotations: null}}`)

	t.Log("Each run finds the namespace again, and goes on where the last was killed.")
	var runs int
	for s.killedAfterWrites(t, 3, "uninstall", "--remove-operators", "--yes") {
		runs++
		require.Less(t, runs, 30)
	}
	assert.Greater(t, runs, 5)
	assert.ElementsMatch(t, []string{"clusterrole.rbac.authorization.k8s.io/my-copy", "lease.coordination.k8s.io/theirs", "secret/login"}, s.leftOfInstall(t))
	s.Get(node)
	assert.Equal(t, map[string]string{corev1.LabelOSStable: "linux", "cpu-model.node.kubevirt.io/Mine": "true"}, node.Labels)
	assert.Equal(t, map[string]string{"mine": "true"}, node.Annotations)
	shell(t, s.Cluster, "kubectl delete clusterrole my-copy; kubectl delete -n kubevirt lease theirs; kubectl delete -n cdi secret login")
}

func (s site) removeWithTheStack(t *testing.T) {
	s.Patch(hyperConvergedInV1(), `{spec: {storage: {scratchSpaceStorageClass: remembered}}}`)
	var lingering []client.Object
	for _, op := range harness.Operators {
		deployment, pod := harness.Deployment(op), &corev1.Pod{ObjectMeta: the.OperatorObject(op.Name())}
		s.Get(deployment)
		s.Patch(pod, fmt.Sprintf(`{metadata: {finalizers: [example.com/ending],
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: %s, uid: %s, blockOwnerDeletion: true}]}}`, deployment.Name, deployment.UID))
		lingering = append(lingering, pod)
	}

	t.Log("An operator keeps its rights until its pods have ended.")
	run := start(t, s.Cluster, "uninstall", "--remove-operators", "--yes")
	run.await(t, "-operator is still there, held by the finalizers foregroundDeletion")
	assert.NotContains(t, run.output(), "DESTROYED")
	s.WaitExists(the.CRD(hcov1.CRDName))
	for _, op := range harness.Operators {
		s.Stop(op)
	}
	for _, pod := range lingering {
		s.Patch(pod, `{metadata: {finalizers: null}}`)
	}
	require.Zero(t, run.status(), run.output())
	assert.Empty(t, s.leftOfInstall(t))
	assert.Contains(t, expect(t, s.Cluster, 0, "", "uninstall", "--remove-operators"), "Nothing of the stack is left")
	assert.Contains(t, expect(t, s.Cluster, 0, "", "history", "2"), "remembered")
}

// killedAfterWrites runs the plugin through a proxy, and kills it when it sends one write more. It is false if the run ends before.
func (s site) killedAfterWrites(t *testing.T, allowed int64, args ...string) bool {
	t.Helper()
	forward := s.forwarder(t)
	var writes atomic.Int64
	exceeded := make(chan struct{}, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodGet || writes.Add(1) <= allowed {
			forward.ServeHTTP(w, r)
			return
		}
		select {
		case exceeded <- struct{}{}:
		default:
		}
		w.WriteHeader(http.StatusServiceUnavailable)
	}))
	defer server.Close()

	run := start(t, s.Cluster, append(args, "--server="+server.URL)...)
	select {
	case <-exceeded:
		_ = run.cmd.Process.Kill() // It may have ended.
		run.status()
		return true
	case <-run.ended:
		require.Zero(t, run.status(), run.output())
		return false
	}
}

// forwarder passes requests on to the API server, as its administrator.
func (s site) forwarder(t *testing.T) http.Handler {
	t.Helper()
	target, err := url.Parse(s.Config.Host)
	require.NoError(t, err)
	transport, err := rest.TransportFor(s.Config)
	require.NoError(t, err)
	forward := &httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) }}
	forward.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {} // The kill cuts requests off.
	return forward
}
