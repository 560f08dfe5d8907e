package compat

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"keelson.dev/e2e/internal/faults"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
)

var (
	seed      = flag.Uint64("seed", 1, "Chooses the faults of the takeovers.")
	takeovers = flag.Int("takeovers", 0, "How many takeovers to run under random faults.")
)

// TestTakeoversUnderFaults is a part of 'make chaos'.
func TestTakeoversUnderFaults(t *testing.T) {
	if *takeovers == 0 {
		t.Skip("only in 'make chaos'")
	}
	for n := range *takeovers {
		version := []string{"1.18.1", "1.17.3"}[n%2]
		t.Run(fmt.Sprintf("%d-from-%s", n, version), func(t *testing.T) {
			u := newUpstream(t, version, true, nil)
			u.Serve(harness.VirtualMachineInstance)
			u.DefaultStorageClass("standard")
			image := u.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
			machine := harness.VirtualMachineInstance.Object("default", "machine") // Nothing serves upstream's validator of VMs.
			u.Get(image)
			u.Create(machine)
			settings := u.hyperConvergedIn("v1beta1").Object["spec"].(map[string]any)["dataImportCronTemplates"]

			u.takeOverUnderFaults(rand.New(rand.NewPCG(*seed, uint64(n))))
			u.AssertKept(image, machine)
			u.assertPeersAreAsTheyWere()
			hc := u.hyperConvergedIn("v1beta1")
			assert.Equal(t, settings, hc.Object["spec"].(map[string]any)["dataImportCronTemplates"])
			assert.True(t, conditions.IsTrue(conditions.Of(hc), conditions.Available))
			u.WaitGone(u.recorded("Deployment", upstreamHCO), u.recorded("ValidatingWebhookConfiguration", "validate-hco.kubevirt.io"))
			u.AssertQuiet(the.HyperConverged(), the.SSP())
		})
	}
}

// takeOverUnderFaults strikes some of the command's writes, and runs it again until it succeeds.
// Between two runs, one of Keelson's operators may crash as well.
func (u *upstream) takeOverUnderFaults(random *rand.Rand) {
	const mostFaults = 8
	proxy, kubeconfig := u.proxy()
	strikes, left := rand.New(rand.NewPCG(random.Uint64(), 0)), mostFaults
	proxy.OnWrite(func(faults.Write) faults.Fault {
		if left == 0 || strikes.IntN(12) > 0 {
			return faults.None
		}
		left--
		all := []faults.Fault{faults.Conflict, faults.TooManyRequests, faults.ServerError, faults.LostReply, faults.Crash}
		return all[strikes.IntN(len(all))]
	})
	for runs := 1; ; runs++ {
		out := u.takeover(func(string) bool { return proxy.Crashed() }, "--kubeconfig="+kubeconfig)
		if out.Status == 0 {
			u.t.Logf("done in %d runs", runs)
			return
		}
		require.LessOrEqual(u.t, runs, mostFaults, "%s\n%s", out.Stdout, out.Stderr)
		proxy.Revive()
		if len(u.keelson) > 0 && random.IntN(2) == 0 {
			op := u.keelson[random.IntN(len(u.keelson))]
			u.Sandbox("it plays the kubelet").Kill(op)
			u.Start(op)
		}
	}
}
