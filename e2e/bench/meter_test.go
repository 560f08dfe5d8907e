package bench

import (
	"context"
	"flag"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

var (
	measure      = flag.Bool("measure", false, "Take the measurements.")
	rounds       = flag.Int("rounds", 5, "How many new clusters each build gets for the whole job.")
	listRequests = flag.Bool("requests", false, "List the requests behind each count.")
)

const (
	// restTime is how long the operators idle before their memory is read.
	restTime = 10 * time.Second
	// crdWarmUp is how long the API server counts a CRD as new, and holds each create for two seconds.
	crdWarmUp = 5 * time.Second
	patience  = 10 * time.Minute

	// storeOnlyV1 leaves nothing to migrate, as on a cluster that has had v1 from the start.
	storeOnlyV1 = `kubectl patch crd ` + hcov1.CRDName + ` --subresource=status --type=merge -p '{"status": {"storedVersions": ["v1"]}}'`
)

// measured are the operators that upstream has too.
var measured = []harness.Operator{harness.HCO, harness.SSP}

// build is what is being measured.
type build struct {
	name    string
	options []harness.Option
}

var (
	current = build{name: "this checkout"}
	builds  = []build{current, {harness.LastRelease, []harness.Option{harness.Released(harness.LastRelease)}}}
)

// meter is a cluster to take figures from. They are reported and never asserted, as they depend on the machine.
type meter struct {
	*harness.Cluster
	t     *testing.T
	box   harness.Sandbox
	table *table
	build string
}

// onNewCluster measures on one that serves the whole job and v1, and whose operators have not started yet.
func (tb *table) onNewCluster(b build, take func(meter)) {
	tb.t.Run(b.name, func(t *testing.T) {
		t.Run("alone", func(t *testing.T) { // Its parent waits for it, although the harness makes it parallel.
			c := harness.New(t, append(slices.Clip(b.options), harness.FullSpeed(), harness.AllStopped(), harness.Converting())...)
			m := meter{Cluster: c, t: t, box: c.Sandbox("it reads the processes' memory"), table: tb, build: b.name}
			m.box.Conversion()
			m.box.ApplyCRD("hco/config/v1")
			require.Zero(t, m.box.Shell(storeOnlyV1).Status)
			m.box.ServeVirtualization(0)
			time.Sleep(crdWarmUp)
			take(m)
		})
	})
}

func (m meter) report(what string, value float64) { m.table.add(what, m.build, value) }

func (m meter) reportCount(what string, requests harness.Entries) {
	m.report(what, float64(len(requests)))
	if *listRequests {
		m.t.Logf("%s:%s", what, requests)
	}
}

func (m meter) start() {
	for _, op := range harness.Operators {
		m.Start(op)
	}
	m.Settle()
}

func (m meter) restart() {
	for _, op := range harness.Operators {
		m.Restart(op)
	}
}

// reportMemory lets the operators come to rest first.
func (m meter) reportMemory(when string, ops ...harness.Operator) {
	m.Settle()
	time.Sleep(restTime)
	for _, op := range ops {
		m.report(fmt.Sprintf("%s: MiB of %s", when, op.Name()), m.memory(op))
	}
}

// timeUntil does something, and returns the seconds until a watch then shows an object as wanted. It is nil once it is gone.
func (m meter) timeUntil(obj client.Object, do func(), wanted func(*unstructured.Unstructured) bool) float64 {
	ctx, cancel := context.WithTimeout(m.t.Context(), patience)
	defer cancel()
	list := kube.KindOf(m.Unstructured(obj).GroupVersionKind()).EmptyList()
	named := []client.ListOption{client.InNamespace(obj.GetNamespace()), client.MatchingFields{"metadata.name": obj.GetName()}}
	m.List(list, named...)
	watcher, err := m.Client.Watch(ctx, list, append(named, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}})...)
	require.NoError(m.t, err)
	defer watcher.Stop()

	start := time.Now()
	do()
	for event := range watcher.ResultChan() {
		seen, _ := event.Object.(*unstructured.Unstructured)
		if event.Type == apiwatch.Deleted {
			seen = nil
		}
		if wanted(seen) {
			return time.Since(start).Seconds()
		}
	}
	require.FailNow(m.t, obj.GetName()+" did not get there")
	return 0
}

func exists(obj *unstructured.Unstructured) bool { return obj != nil }

func says(conditionType string, status metav1.ConditionStatus) func(*unstructured.Unstructured) bool {
	return func(obj *unstructured.Unstructured) bool {
		return obj != nil && conditions.Find(conditions.Of(obj), conditionType).Status == status
	}
}

func isHealthy(hc *unstructured.Unstructured) bool {
	return says(conditions.Available, metav1.ConditionTrue)(hc) && says(conditions.Progressing, metav1.ConditionFalse)(hc)
}

func (m meter) install(hc *hcov1.HyperConverged) float64 {
	return m.timeUntil(hc, func() { m.Create(hc) }, isHealthy)
}

func (m meter) uninstall() float64 {
	hc := the.HyperConverged()
	return m.timeUntil(hc, func() { m.Delete(hc) }, func(hc *unstructured.Unstructured) bool { return hc == nil })
}

func (m meter) repairRole() float64 {
	role := &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")}
	m.WaitExists(role)
	return m.timeUntil(role, func() { m.Delete(role) }, exists)
}

// waitIdle outlasts work that is too long for Settle.
func (m meter) waitIdle() {
	mark := m.Mark()
	require.NoError(m.t, wait.PollUntilContextTimeout(m.t.Context(), 2*time.Second, patience, false, func(context.Context) (bool, error) {
		idle := len(m.RequestsSince(mark).Where(harness.IsWork)) == 0
		mark = m.Mark()
		return idle, nil
	}))
}

// createMany creates the objects numbered from first up to end.
func (m meter) createMany(first, end int, object func(name string, i int) client.Object) {
	var group errgroup.Group
	group.SetLimit(8)
	for i := first; i < end; i++ {
		group.Go(func() error { return m.Client.Create(m.t.Context(), object(numbered(i), i)) })
	}
	require.NoError(m.t, group.Wait())
}

func numbered(i int) string { return fmt.Sprint("object-", i) }
