package chaos

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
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
	"keelson.dev/shared/kube"
)

var all = flag.Bool("all", false, "Run the whole search, not only its quick slice.")

// rollout is how long KubeVirt takes for a change.
const rollout = 300 * time.Millisecond

// setup says what a lab is made of. The zero value has webhooks, KubeVirt's kinds and Templates, and one replica of each operator.
type setup struct {
	// bare leaves out the webhooks and those kinds.
	bare bool
	// standby adds a second replica of each operator, and leader election.
	standby bool
	// v1 serves both API versions, with the conversion webhook.
	v1 bool
	// released, if set, is the release to start from.
	released string
	// shortGrace lets retired images go within a sequence.
	shortGrace bool
}

func (s setup) gracePeriod() time.Duration {
	if s.shortGrace {
		return 5 * time.Second
	}
	return 7 * 24 * time.Hour
}

// lab is a sandbox whose operators each reach the API server through a proxy.
type lab struct {
	*harness.Cluster
	setup
	t       *testing.T
	box     harness.Sandbox
	proxies map[harness.Operator]*faults.Proxy
	// usersData must outlive everything.
	usersData []client.Object
	// upgraded tells the two builds of this checkout apart.
	upgraded bool
	// starts counts how often an operator has been started.
	starts int
	// guardMayBeDown is set from a fault or a start of hco-operator until the next judgement. Its webhooks fail open.
	guardMayBeDown bool
	// due holds what is to be done later, such as the end of a fault.
	due []appointment
}

type appointment struct {
	at time.Time
	do func()
}

func newLab(t *testing.T, with setup) *lab {
	t.Helper()
	harness.NeedsSandbox(t, "it puts a proxy in front of each operator")
	dir := t.TempDir()
	c := harness.New(t, with.options(dir)...)
	l := &lab{Cluster: c, setup: with, t: t, box: c.Sandbox("it kills processes"), proxies: map[harness.Operator]*faults.Proxy{}}
	if !with.bare {
		l.box.ServeVirtualization(rollout)
	}
	if with.v1 {
		l.box.Conversion()
		l.box.ApplyCRD("hco/config/v1")
	}
	for _, op := range harness.Operators {
		l.proxies[op] = l.proxyFor(op, filepath.Join(dir, op.Name()))
		l.start(op)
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

// options give each operator a kubeconfig in the folder.
func (s setup) options(dir string) []harness.Option {
	options := []harness.Option{harness.AllStopped(), harness.ShippedTimings()}
	election := "--leader-elect=false" // A successor then need not wait for a Lease.
	if s.standby {
		election = "--leader-elect=true"
	}
	for _, op := range harness.Operators {
		options = append(options, harness.With(op, harness.Args(election, "--kubeconfig="+filepath.Join(dir, op.Name()))))
	}
	if s.shortGrace {
		options = append(options, harness.With(harness.SSP, harness.Args("--image-grace-period="+s.gracePeriod().String())))
	}
	if s.bare {
		options = append(options, harness.NoWebhooks())
	}
	if s.v1 {
		options = append(options, harness.Converting())
	}
	if s.released != "" {
		options = append(options, harness.Released(s.released))
	}
	return options
}

// proxyFor starts a proxy that acts as the operator's ServiceAccount, and writes a kubeconfig for it.
func (l *lab) proxyFor(op harness.Operator, kubeconfig string) *faults.Proxy {
	account := &corev1.ServiceAccount{ObjectMeta: the.OperatorObject(op.Name())}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	require.NoError(l.t, l.Client.SubResource("token").Create(l.t.Context(), account, request))
	config := rest.AnonymousClientConfig(l.Config)
	config.BearerToken = request.Status.Token
	proxy, err := faults.Start(config)
	require.NoError(l.t, err)
	l.t.Cleanup(func() {
		l.box.Kill(op)
		proxy.Close()
	})
	require.NoError(l.t, proxy.WriteKubeconfig(kubeconfig))
	return proxy
}

// start brings an operator up to its number of replicas, as a kubelet would.
func (l *lab) start(op harness.Operator, settings ...harness.Setting) {
	l.starts++
	l.guardMayBeDown = l.guardMayBeDown || op == harness.HCO
	l.proxies[op].Revive()
	l.proxies[op].FailReads("") // A process that cannot read at its start exits, to be started again.
	if !l.standby {
		l.Start(op, settings...)
		return
	}
	for len(l.box.Replicas(op)) < 2 {
		l.box.AddReplica(op)
	}
}

func (l *lab) restart(op harness.Operator, settings ...harness.Setting) {
	l.box.Kill(op)
	l.start(op, settings...)
}

// switchBuild upgrades the operators, or every second time takes them back.
func (l *lab) switchBuild() {
	l.upgraded = !l.upgraded
	build := harness.Version("")
	if l.upgraded {
		build = harness.Version(harness.NextVersion)
	}
	for _, op := range harness.Operators {
		l.restart(op, build)
	}
}

// after does something once the time has passed, during a wait.
func (l *lab) after(d time.Duration, do func()) {
	l.due = append(l.due, appointment{time.Now().Add(d), do})
}

// tend does what is due, and restarts crashed operators. It reports whether there was one.
func (l *lab) tend() (crashed bool) {
	l.due = slices.DeleteFunc(l.due, func(a appointment) bool {
		isDue := time.Now().After(a.at)
		if isDue {
			a.do()
		}
		return isDue
	})
	for op, proxy := range l.proxies {
		if proxy.Crashed() {
			crashed = true
			l.restart(op)
		}
	}
	return crashed
}

// await tends the lab until check passes, and returns its last complaint if that takes too long.
func (l *lab) await(check func() error) (err error) {
	patience := harness.Timeout
	if l.standby {
		patience *= 2 // Each crash of a leader costs a Lease's time.
	}
	for deadline, ticks := time.Now().Add(patience), time.Tick(200*time.Millisecond); ; <-ticks {
		crashed := l.tend()
		if err = check(); err == nil && !crashed || time.Now().After(deadline) {
			return err
		}
	}
}

// intact fails for an object that was deleted since it was read.
func (l *lab) intact(objects ...client.Object) error {
	for _, obj := range objects {
		now := l.Unstructured(obj)
		if err := l.Client.Get(l.t.Context(), client.ObjectKeyFromObject(obj), now); err != nil || now.GetUID() != obj.GetUID() || kube.Deleting(now) {
			return fmt.Errorf("%s is lost (read with error %v)", kube.Name(l.Unstructured(obj).GetKind(), obj), err) //nolint:errorlint // It may be nil.
		}
	}
	return nil
}

func manifest(spec string) string {
	return `{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, metadata: {name: ` + hcov1.Name +
		`, namespace: ` + harness.OperatorNamespace + `}, spec: ` + spec + `}`
}

// pinned ends the reference of an image that is imported with no poller.
var pinned = "@" + harness.Digest(1)

// ownImage is the claim that such an import fills.
func ownImage() *corev1.PersistentVolumeClaim { return claimNamed(firstBuild) }

// withImage asks for an image under the retention policy that can lose it.
func withImage(schedule, reference string) string {
	return fmt.Sprintf(`dataImportCronTemplates: [{metadata: {name: own}, spec: {schedule: %q, managedDataSource: own, retentionPolicy: None,
  template: {spec: {source: {registry: {url: "docker://mirror.example/own%s"}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}]`, schedule, reference)
}
