package chaos

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

var all = flag.Bool("all", false, "Run the whole search, not only its quick slice.")

// lab is a sandbox whose operators each reach the API server through a proxy.
type lab struct {
	*harness.Cluster
	t       *testing.T
	box     harness.Sandbox
	proxies map[harness.Operator]*faults.Proxy
	// usersData must outlive everything.
	usersData []client.Object
}

func newLab(t *testing.T) *lab {
	t.Helper()
	harness.NeedsSandbox(t, "it puts a proxy in front of each operator")
	c := harness.New(t, harness.AllStopped(), harness.NoWebhooks())
	l := &lab{Cluster: c, t: t, box: c.Sandbox("it kills processes"), proxies: map[harness.Operator]*faults.Proxy{}}
	for _, op := range harness.Operators {
		// With no election, a successor need not wait for a Lease.
		c.Start(op, harness.Args("--leader-elect=false", "--kubeconfig="+l.proxyFor(op)))
	}

	c.DefaultStorageClass("standard")
	c.Create(the.GoldenNamespace())
	for _, obj := range c.CreateYAML(`
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: win11, namespace: kubevirt-os-images}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: kubevirt-os-images}}`) {
		l.usersData = append(l.usersData, obj)
	}
	return l
}

// proxyFor starts a proxy that acts as the operator's ServiceAccount, and returns a kubeconfig for it.
func (l *lab) proxyFor(op harness.Operator) string {
	account, request := &corev1.ServiceAccount{ObjectMeta: the.OperatorObject(op.Name())}, &authenticationv1.TokenRequest{}
	require.NoError(l.t, l.Client.SubResource("token").Create(l.t.Context(), account, request))
	config := rest.AnonymousClientConfig(l.Config)
	config.BearerToken = request.Status.Token
	proxy, err := faults.Start(config)
	require.NoError(l.t, err)
	l.proxies[op] = proxy
	l.t.Cleanup(func() {
		l.box.Kill(op)
		proxy.Close()
	})

	path := filepath.Join(l.t.TempDir(), "kubeconfig")
	require.NoError(l.t, os.WriteFile(path, fmt.Appendf(nil, `{apiVersion: v1, kind: Config, current-context: a,
  clusters: [{name: a, cluster: {server: %q}}], contexts: [{name: a, context: {cluster: a}}]}`, proxy.URL), 0o600))
	return path
}

// restart kills an operator, and starts it again as a kubelet would.
func (l *lab) restart(op harness.Operator, settings ...harness.Setting) {
	l.box.Kill(op)
	l.proxies[op].Revive()
	l.Start(op, settings...)
}

// await restarts crashed operators until check passes, and returns its last complaint if that takes too long.
func (l *lab) await(check func() error) (err error) {
	for deadline, ticks := time.Now().Add(harness.Timeout), time.Tick(200*time.Millisecond); ; <-ticks {
		crashed := false
		for op, proxy := range l.proxies {
			if proxy.Crashed() {
				crashed = true
				l.restart(op)
			}
		}
		if err = check(); err == nil && !crashed || time.Now().After(deadline) {
			return err
		}
	}
}

// intact fails for an object that was deleted since it was read.
func (l *lab) intact(objects ...client.Object) error {
	for _, obj := range objects {
		now, _ := obj.DeepCopyObject().(client.Object)
		if err := l.Client.Get(l.t.Context(), client.ObjectKeyFromObject(obj), now); err != nil || now.GetUID() != obj.GetUID() || now.GetDeletionTimestamp() != nil {
			return fmt.Errorf("%s is lost (read with error %v)", obj.GetName(), err) //nolint:errorlint // It may be nil.
		}
	}
	return nil
}

func manifest(spec string) string {
	return `{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {name: ` + hcov1.Name +
		`, namespace: ` + harness.OperatorNamespace + `}, spec: ` + spec + `}`
}

// withImage asks for an image under the retention policy that can lose it.
func withImage(schedule, reference string) string {
	return fmt.Sprintf(`dataImportCronTemplates: [{metadata: {name: own}, spec: {schedule: %q, managedDataSource: own, retentionPolicy: None,
  template: {spec: {source: {registry: {url: "docker://mirror.example/own%s"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}]`, schedule, reference)
}
