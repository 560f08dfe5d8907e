package checks

import (
	"context"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/terminal"
)

// all are the checks, in the order of the report. One that does not apply returns nothing.
var all = []struct {
	name string
	run  func(Observation) []Result
}{
	{"kubernetes", checkKubernetes},
	{"keelson", checkKeelson},
	{"peers", checkPeers},
	{"peers", checkReleases},
	{"spec", checkSpec},
	{"patches", checkPatches},
	{"placement", checkPlacement},
	{"kvm", checkKVM},
	{"kubelet", checkKubelet},
	{"memory", checkMemory},
	{"nodes", checkNodes},
	{"machines", checkMachines},
	{"drain", checkDrain},
	{"pod-security", checkPodSecurity},
	{"storage", checkStorage},
	{"network", checkMultus},
	{"monitoring", checkMonitoring},
	{"references", checkReferences},
	{"webhooks", checkWebhooks},
	{"upgrade", checkUpgrade},
	{"upgrade", checkKubeVirtUpgrade},
}

// Run returns an error only if the cluster cannot be asked at all.
func Run(ctx context.Context, c *cluster.Client, opts Options) (Report, error) {
	seen, err := observe(ctx, c, opts)
	if err != nil {
		return Report{}, err
	}
	return judge(seen), nil
}

func judge(seen Observation) Report {
	report := Report{OK: true, UpgradeDiff: terminal.Lines(seen.upgrade.value.Diff())}
	for _, check := range all {
		for _, r := range check.run(seen) {
			report.Results = append(report.Results, Result{check.name, r.Verdict, terminal.Text(r.Message), terminal.Text(r.Fix)})
			report.OK = report.OK && r.Verdict != Failed
		}
	}
	return report
}

// stopsWorkloads is the verdict on a fault that leaves the stack Available, but keeps virtual machines or images from working.
// It holds back no install or upgrade, since it can be mended as well afterwards.
func (seen Observation) stopsWorkloads() Verdict {
	if seen.pre {
		return Warning
	}
	return Failed
}

// expectsKubeVirt reports whether KubeVirt is installed, or is about to be.
func (seen Observation) expectsKubeVirt() bool {
	return seen.pre || seen.virtOperator.err != nil || seen.virtOperator.value.Namespace != ""
}
