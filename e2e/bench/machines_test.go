package bench

import (
	"bytes"
	"fmt"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

const machinesPerNode = 100

// TestManyMachines gives each a VirtualMachine, an instance and a pod. One in fifty cannot migrate, and the first node is down.
func TestManyMachines(t *testing.T) {
	newTable(t).onNewCluster(current, func(m meter) {
		m.storeStatusInline()
		m.start()
		m.install(the.HyperConverged())
		tenant, made := m.Namespace(), 0
		m.WaitExists(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: "default"}})
		for _, count := range []int{500, 50_000} {
			m.build = fmt.Sprintf("%d machines", count)
			m.createMany(made/machinesPerNode, count/machinesPerNode, host)
			for i := made / machinesPerNode; i < count/machinesPerNode; i++ {
				m.Patch(host(numbered(i), i), `{spec: {taints: null}}`) // The API server gives a new Node the taint not-ready.
			}
			m.waitIdle()
			m.reportCount("Requests of the operators while the machines are made", m.CostOf(func() { m.createMachines(tenant, made, count) }).Where(harness.IsWork))
			made = count
			m.reportMemory("At rest", measured...)
			for _, command := range []string{"status", "check", "nodes", "drain object-1 --stop --dry-run", "failover object-0 --dry-run"} {
				m.reportCommand(command)
			}
			start := time.Now()
			edit := m.MergePatch(`{spec: {workloads: {nodePlacement: {nodeSelector: {example.com/none: "true"}}}}}`)
			require.ErrorContains(m.t, m.Client.Patch(m.t.Context(), the.HyperConverged(), edit), "takes virt-handler from")
			m.report("An edit that strands them all is refused: seconds", time.Since(start).Seconds())
		}
	})
}

// storeStatusInline saves a second write of each object. The real instances have no subresource either.
func (m meter) storeStatusInline() {
	for _, kind := range []harness.StandIn{harness.VirtualMachine, harness.VirtualMachineInstance} {
		crd := kind.CRD()
		m.Get(crd)
		crd.Spec.Versions[0].Subresources = nil
		require.NoError(m.t, m.Client.Update(m.t.Context(), crd))
	}
}

func host(name string, i int) client.Object {
	node := harness.Host(name, 512)
	for feature := range 300 {
		node.Labels[fmt.Sprint("cpu-feature.node.kubevirt.io/feature-", feature)] = "true"
	}
	if i == 0 {
		node.Status.Conditions[0].Status = corev1.ConditionUnknown
	}
	return node
}

func (m meter) createMachines(namespace string, first, end int) {
	var group errgroup.Group
	group.SetLimit(8)
	for i := first; i < end; i++ {
		group.Go(func() error {
			g := harness.Guest{Namespace: namespace, Name: numbered(i), Node: numbered(i / machinesPerNode), GiB: 2, Local: i%50 == 0}
			definition, instance := g.Definition(), g.Instance(harness.Launcher(harness.KubeVirtVersion))
			if err := m.Client.Create(m.t.Context(), definition); err != nil {
				return err
			}
			instance.SetOwnerReferences([]metav1.OwnerReference{*metav1.NewControllerRef(definition, definition.GroupVersionKind())})
			if err := m.Client.Create(m.t.Context(), instance); err != nil {
				return err
			}
			return m.Client.Create(m.t.Context(), g.Pod(instance))
		})
	}
	require.NoError(m.t, group.Wait())
}

// reportCommand runs one of the plugin's three times. It must come to a verdict.
func (m meter) reportCommand(command string) {
	name, _, _ := strings.Cut(command, " ")
	for range 3 {
		var out harness.Transcript
		cmd, start := m.PluginCommand(strings.Fields(command)...), time.Now()
		cmd.Stdout, cmd.Stderr = &out, &out
		require.NoError(m.t, cmd.Start())
		peak := m.peakMemory(cmd.Process.Pid)
		_ = cmd.Wait() // The status says it all.
		require.Contains(m.t, []int{0, 1}, cmd.ProcessState.ExitCode(), out.String())
		m.report(name+": seconds", time.Since(start).Seconds())
		m.report(name+": its own CPU seconds", (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds())
		m.report(name+": MiB at most", peak)
	}
}

// peakMemory follows a child until it has ended. The figure that the kernel gives afterwards includes the parent's memory.
func (m meter) peakMemory(pid int) (mib float64) {
	for range time.Tick(5 * time.Millisecond) {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if !bytes.Contains(status, []byte("VmHWM")) {
			break
		}
		mib = m.number(status, `VmHWM:\s+(\d+) kB`) / 1024
	}
	return mib
}
