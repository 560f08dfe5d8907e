package stack

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

func TestABlockedUninstallIsCarefulAndTruthful(t *testing.T) {
	harness.NeedsSandbox(t, "it leaves a CRD that serves nothing")
	s := newStack(t, harness.NoWebhooks())

	s.run("the advice for a CDI resource that was deleted by mistake destroys nothing", func(t *testing.T, s stack) {
		volume, claim := s.usersVolume()
		t.Cleanup(func() { s.Discard(volume, claim) })
		s.Delete(the.CDI())
		s.waitDiagnosed("/precious", cdiv1.AnnotationAbandonUninstall)
		assert.NotContains(t, s.Plugin("", "status").Stdout, "--remove-workloads")

		entry := s.waitComponent("CDI", func(t *assert.CollectT, entry map[string]any) {
			assert.NotEmpty(t, entry["reason"])
			assert.Contains(t, fmt.Sprint(entry["next"]), cdiv1.AnnotationAbandonUninstall)
		})
		s.waitDiagnosed(fmt.Sprint(entry["next"]))

		t.Log("the advice works")
		s.annotate(the.CDI(), cdiv1.AnnotationAbandonUninstall, "true")
		s.waitHealthy()
		s.AssertSurvive(volume, claim)
	})

	s.run("an uninstall that is blocked halfway makes nothing anew", func(t *testing.T, s stack) {
		// HCO's dry run passes, so it deletes SSP before it learns that CDI cannot go. The label serves the probe.
		const when = `request.operation == 'DELETE' ? !request.dryRun : has(object.metadata.labels) && 'probe' in object.metadata.labels`
		lift := sync.OnceFunc(s.refuse(rule("cdi.kubevirt.io", "cdis", "UPDATE, DELETE"), when, "not today", func() error {
			return s.Client.Patch(t.Context(), the.CDI(), mergePatch(`{"metadata": {"labels": {"probe": ""}}}`), client.DryRunAll)
		}))
		t.Cleanup(lift)
		mark := s.Mark()
		s.Delete(the.HyperConverged())
		s.WaitGone(the.SSP())
		volume, claim := s.usersVolume()
		t.Cleanup(func() { s.Discard(volume, claim) })
		lift()

		s.Poll("the workload to be named", func() bool { return strings.Contains(s.statusText(the.HyperConverged()), "/precious") })
		s.Settle()
		assert.NotContains(t, s.statusText(the.HyperConverged()), "nothing has been deleted")
		assert.Empty(t, s.WritesSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Code == http.StatusCreated && e.Resource == "ssps" }))
		s.AssertSurvive(volume, claim)

		s.Delete(volume)
		s.AssertNothingLeft()
	})

	s.run("the plugin refuses while machines cannot be listed", func(t *testing.T, s stack) {
		resources := []client.Object{the.HyperConverged(), the.SSP(), the.CDI()}
		s.WaitExists(resources...)
		s.hideAMachine()
		output := s.Plugin("", "uninstall", "--yes", "--timeout=20s")
		assert.NotZero(t, output.Status)
		assert.Contains(t, strings.ToLower(output.Stderr), "virtualmachine")
		s.AssertSurvive(resources...)
	})

	s.run("HCO refuses while machines cannot be listed", func(_ *testing.T, s stack) {
		components := []client.Object{the.SSP(), the.CDI()}
		s.WaitExists(components...)
		s.hideAMachine()
		s.Delete(the.HyperConverged())
		s.waitUntil(is(complete, no, "UninstallBlocked", "does not answer"))
		s.AssertSurvive(components...)
	})
}

// hideAMachine creates a VirtualMachine, and stops serving its kind until the test ends.
func (s stack) hideAMachine() {
	s.t.Helper()
	s.Serve(harness.VirtualMachine)
	machine := harness.VirtualMachine.Object(s.Namespace(), "hidden")
	s.Create(machine)
	serve := func(served bool) {
		patch := fmt.Sprintf(`[{"op": "replace", "path": "/spec/versions/0/served", "value": %t}]`, served)
		require.NoError(s.t, s.Client.Patch(s.Context(), harness.VirtualMachine.CRD(), client.RawPatch(types.JSONPatchType, []byte(patch))))
	}
	serve(false)
	s.t.Cleanup(func() {
		serve(true)
		s.WaitExists(machine)
		s.Withdraw(harness.VirtualMachine)
	})
	s.WaitGone(machine)
}
