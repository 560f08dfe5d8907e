package checks

import (
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/shared/kube"
)

func checkKubernetes(seen Observation) []Result {
	if tooOld := kubernetesTooOld(seen.kubernetes); tooOld != "" {
		return []Result{result(Failed, "%s", tooOld).withFix("upgrade Kubernetes")}
	}
	return []Result{result(Passed, "Kubernetes %s", seen.kubernetes)}
}

func checkKeelson(seen Observation) []Result {
	results := checkUpstream(seen)
	switch {
	case seen.elsewhere.value != "":
		why := health.Misplaced(seen.namespace, seen.elsewhere.value)
		return append(results, result(Failed, "%s", why.Message).withFix("%s", why.Next))
	case seen.applied.err != nil:
		results = append(results, unread("the HyperConverged", seen.applied.err))
	case seen.applied.value != nil && kube.Deleting(seen.applied.value):
		results = append(results, result(Failed, "the HyperConverged is being deleted").withFix("see what holds it: kubectl hco status"))
	case seen.applied.value == nil && seen.pre:
		return orPassed(results, "there is no HyperConverged in the namespace %s yet", seen.namespace)
	case seen.applied.value == nil:
		return append(results, result(Failed, "there is no HyperConverged in the namespace %s", seen.namespace).
			withFix("run 'kubectl hco install', or check for an install with --pre"))
	}
	if seen.skew.Exists() && !seen.skew.PluginIsNewer() {
		results = append(results, result(Warning, "%s", seen.skew).withFix("%s", seen.skew.Fix()))
	}
	return orPassed(append(results, checkOperators(seen)...), "its operators are running")
}

func checkUpstream(seen Observation) []Result {
	const takeOver = "see what a takeover would do: kubectl hco takeover --dry-run"
	switch traces := seen.upstream.value; {
	case seen.upstream.err != nil:
		return []Result{unread("whether upstream's operator is installed", seen.upstream.err)}
	case traces.Running != "":
		return []Result{result(Failed, "Keelson changes nothing while upstream's operator runs, as %s", traces.Running).withFix(takeOver)}
	case len(traces.Webhooks) > 0:
		return []Result{result(Failed, "%s", health.UpstreamWebhooks(traces.Webhooks).Message).withFix(takeOver)}
	}
	return nil
}

// checkOperators lets an upgrade go ahead although an operator is down, since the upgrade may be the cure.
func checkOperators(seen Observation) (results []Result) {
	if seen.operators.err != nil {
		return []Result{unread("the operators' Leases and Deployments", seen.operators.err)}
	}
	verdict := Failed
	if seen.pre {
		verdict = Warning
	}
	for _, name := range cluster.OperatorNames() {
		switch op := seen.operators.value[name]; {
		case op.State == cluster.Running:
		case op.State == cluster.Unknown:
			results = append(results, result(Unknown, "%s: %s", name, op.Why))
		case name == cluster.CDI && (op.State == cluster.NotFound || seen.realCDI.value != nil): // The stub is optional.
		default:
			results = append(results, result(verdict, "%s is not running: %s", name, op.Why).withFix("see the next step: kubectl hco status"))
		}
	}
	return results
}

func checkPeers(seen Observation) (results []Result) {
	if err := seen.virtOperator.err; errors.As(err, &peeroperator.AmbiguousError{}) {
		// HCO goes on managing a KubeVirt resource that it has made already.
		verdict := Failed
		if seen.components[component.KubeVirtKind].value.Ours != nil {
			verdict = Warning
		}
		several := health.SeveralVirtOperators(err)
		results = append(results, result(verdict, "%s", several.Message).withFix("%s", several.Advice()))
	} else if err != nil {
		results = append(results, unread("the Deployments, to find the peers' operators", err))
	}
	if overwritten := seen.cdi.value.Overwritten(); overwritten.Found() {
		results = append(results, result(Failed, "%s", overwritten.Message).withFix("%s", overwritten.Next))
	}
	for _, c := range component.Wanted(seen.input) {
		results = append(results, checkComponent(seen, c)...)
	}
	return results
}

func checkComponent(seen Observation, c component.Component) []Result {
	state, tooOld := seen.components[c.Kind], c.CheckAge(seen.input)
	switch found := state.value; {
	case state.err != nil:
		return []Result{unread("the "+c.Kind+" resources", state.err)}
	case !found.installed:
		return checkAbsent(seen, c)
	case tooOld != nil:
		return []Result{result(Failed, "%v", tooOld)}
	case found.Offered != nil:
		return slices.Concat(checkHandOver(seen, c), checkApplier(found.Offered))
	case found.Ours == nil && len(found.Foreign) > 0 && c.IsOptional():
		return []Result{result(Passed, "%s is yours, and is left alone", kube.Name(c.Kind, found.Foreign[0]))}
	case found.Ours == nil && len(found.Foreign) > 0:
		inTheWay := c.InTheWay(kube.Name(c.Kind, found.Foreign[0]))
		return []Result{result(Failed, "%s", inTheWay.Message).withFix("%s", inTheWay.Advice())}
	case c.Peer == nil:
		return nil
	case found.Ours != nil && !gitops.IsKept(found.Ours): // The tool's labels stay after its file has gone.
		return slices.Concat(checkPeerVersion(seen, c), checkApplier(found.Ours))
	}
	return checkPeerVersion(seen, c)
}

// checkApplier warns of a tool that would go on applying a resource that is handed over.
func checkApplier(offered *unstructured.Unstructured) []Result {
	if advice := gitops.HowToRelease(offered); advice.Found() {
		return []Result{result(Warning, "%s", advice.Message).withFix("%s", advice.Next)}
	}
	return nil
}

// checkHandOver holds back no install, since hco-operator leaves the resource alone until nothing is lost.
func checkHandOver(seen Observation, c component.Component) []Result {
	switch waits := seen.handOvers[c.Kind]; {
	case waits.err != nil:
		return []Result{unread("what the hand-over of "+c.Kind+" would drop", waits.err)}
	case waits.value.Found():
		return []Result{result(seen.stopsWorkloads(), "%s", waits.value.Message).withFix("%s", waits.value.Next)}
	}
	return []Result{result(Passed, "your %s can be handed over", c.Kind)}
}

func checkAbsent(seen Observation, c component.Component) []Result {
	switch isKubeVirt := c.Kind == component.KubeVirtKind; {
	case seen.pre && c.Peer != nil && (isKubeVirt || c.Required):
		return []Result{result(Passed, "%s is not installed yet", c.Kind)}
	case isKubeVirt:
		return []Result{result(Warning, "KubeVirt is not installed, so no virtual machine can run").withFix("%s", health.InstallKubeVirt)}
	case c.Required && !seen.pre:
		return []Result{result(Failed, "%s is not installed", c.Kind).withFix("run 'kubectl hco install'")}
	case c.IsSwitchedOn(seen.input.HyperConverged):
		return []Result{result(Warning, "%s is turned on, but is not installed", c.Kind).withFix("install its operator")}
	}
	return nil
}

func checkPeerVersion(seen Observation, c component.Component) (results []Result) {
	report := c.Report(seen.input.ExistingOrEmpty(c.Kind))
	version, warnings := report.Version, c.ClusterWarnings(seen.input)
	if version == "" && c.BesideVirtOperator {
		version = seen.virtOperator.value.Version
		warnings = append(warnings, c.UntestedVersion(version)...)
	}
	for _, warning := range warnings {
		if !slices.Contains(kubevirt.NodeWarnings(seen.input), warning) { // The checks of a drain and of the memory have those.
			results = append(results, result(Warning, "%s", seen.wording.Text(warning)))
		}
	}
	switch {
	case report.IsKeelsons():
		return append(results, result(Warning, "%s is Keelson's stub, which imports no disk", c.Kind).
			withFix("for virtual machines with disks, install the real CDI in its place"))
	case version == "":
		return append(results, result(Unknown, "%s is installed, and has not reported its version yet", c.Kind))
	}
	return orPassed(results, "%s %s", c.Kind, version)
}
