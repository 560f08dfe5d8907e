package stack

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

// The counts are those of HCO and SSP together, and a watch counts as a read. docs/performance.md has the measured ones.
const (
	maxReadsToInstall   = 90
	maxReadsToRestart   = 90
	maxWritesBeyondOurs = 15
	// The target is 100. On a busy machine a pass may lose a race, and the next asks every guard again.
	maxReadsToUninstall = 150
)

// steadyReads leaves out what depends on how long the API server takes over a new CRD: discovery, and the watches that it puts off.
func steadyReads(requests harness.Entries) harness.Entries {
	return slices.Concat(requests.Reads(), requests.Watches()).Where(func(e harness.Entry) bool {
		return e.Resource != "" && e.Code != http.StatusTooManyRequests
	})
}

func TestRequestCounts(t *testing.T) {
	const why = "it plays the peers, and starts from a cluster that has never had a stack"
	harness.NeedsSandbox(t, why)
	s := newStack(t, harness.AllStopped(), harness.ShippedTimings(), harness.Alone())
	s.Sandbox(why).ServeVirtualization(0)
	start := s.CostOf(func() {
		for _, op := range harness.Operators {
			s.Start(op)
		}
	})

	install := s.CostOf(s.install)
	require.Greater(t, len(install.Creations()), 100, "the templates and their validator are part of the job")
	reads := steadyReads(slices.Concat(start, install))
	assert.LessOrEqual(t, len(reads), maxReadsToInstall, reads)
	writes := install.Where(func(e harness.Entry) bool { return e.IsWrite() && e.Resource != "events" })
	assert.LessOrEqual(t, len(writes), len(install.Creations())+maxWritesBeyondOurs, writes)

	restart := s.CostOf(func() {
		s.Restart(harness.HCO)
		s.Restart(harness.SSP)
		s.assertQuiet()
	})
	reads = steadyReads(restart)
	assert.LessOrEqual(t, len(reads), maxReadsToRestart, reads)
	assert.Empty(t, restart.Where(harness.Entry.IsWrite))
	assert.Empty(t, s.RequestsSince(0).Watches().Where(func(e harness.Entry) bool {
		return strings.HasPrefix(e.Resource, "virtualmachine") || e.Operator == harness.HCO && e.Resource == "datavolumes"
	}), "workloads are followed only during an uninstall")

	namespace := &corev1.Namespace{ObjectMeta: named("", s.Namespace())}
	machine := harness.VirtualMachine.Object(namespace.Name, "machine")
	assert.Empty(t, s.CostOf(func() {
		s.Create(machine)
		for i := range 40 {
			s.annotate(namespace, "example.com/edit", fmt.Sprint(i))
			s.annotate(machine, "example.com/edit", fmt.Sprint(i))
		}
	}), "others' objects cost nothing")

	role := &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")}
	repair := s.CostOf(func() {
		s.Delete(role)
		s.WaitExists(role)
	})
	assert.Len(t, repair, 1, "a creation needs no read")

	s.Delete(machine)
	reads = steadyReads(s.CostOf(s.uninstall))
	assert.LessOrEqual(t, len(reads), maxReadsToUninstall, reads)
}
