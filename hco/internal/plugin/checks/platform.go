package checks

import (
	"slices"
	"strings"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
)

// checkKubelet can fail nothing: a Node tells its distribution, but not whether its kubelet was moved from that one's default folder.
func checkKubelet(seen Observation) []Result {
	distribution := seen.input.Cluster.Distribution
	root := distribution.KubeletRoot()
	if root == "" || seen.rendered.err != nil || !seen.expectsKubeVirt() {
		return nil
	}
	const found = "%s keeps the kubelet in %s by default, and "
	fix := seen.overrideFix(kubevirt.OverrideField, fields{"customizeComponents": kubevirt.ForKubeletRoot(root)})
	movesPods := slices.ContainsFunc(seen.rendered.value.kubeVirt.Customizations.Patches, func(patch foreign.Patch) bool {
		return strings.Contains(patch.Patch, "kubelet-pods")
	})
	switch {
	case !movesPods:
		return []Result{result(Warning, found+"virt-handler looks in /var/lib/kubelet: unless yours is there, no virtual machine can start", distribution, root).
			withFix("%s", fix)}
	case seen.input.Existing[component.KubeVirtKind] == nil:
		return []Result{result(Warning, found+"virt-handler will be given that folder; no node tells if yours is another", distribution, root).
			withFix("only if it is, with your folder: %s", fix)}
	}
	return []Result{result(Passed, "virt-handler is given the kubelet's folder, as %s needs", distribution)}
}

func checkMemory(seen Observation) (results []Result) {
	overcommit := api.OrZero(seen.rendered.value.kubeVirt.Configuration.Developer.MemoryOvercommit)
	for _, warning := range kubevirt.SwapWarnings(overcommit, seen.input.Cluster) {
		results = append(results, result(Warning, "%s", warning).
			withFix("give the nodes swap, with the kubelet's swapBehavior LimitedSwap; or set %s to 100", seen.wording.Text("spec.higherWorkloadDensity.memoryOvercommitPercentage")))
	}
	return results
}

// checkMultus is about the add-ons' Multus, which goes into /etc/cni/net.d and /opt/cni/bin whatever the runtime reads.
func checkMultus(seen Observation) []Result {
	if !seen.addsNetworkAddons && !seen.components[networkaddons.Kind].value.installed {
		return nil
	}
	rendered, err := component.Named(networkaddons.Kind).Render(seen.input)
	if err != nil { // The check of the spec says why.
		return nil
	}
	spec, _ := rendered.Object["spec"].(map[string]any)
	_, isAsked := spec["multus"]
	switch distribution := seen.input.Cluster.Distribution; {
	case !isAsked && seen.input.Neighbours.HasMultus:
		return []Result{result(Passed, "the cluster has its own Multus, so the network add-ons bring none")}
	case isAsked && (distribution == topology.K3s || distribution == topology.MicroK8s):
		return []Result{result(Warning, "the network add-ons put Multus and the bridge plugin into /etc/cni/net.d and /opt/cni/bin, which %s does not read by default", distribution).
			withFix("install the Multus of %s, and leave theirs out: %s", distribution, seen.overrideFix(networkaddons.OverrideField, fields{"multus": hcov1.Unset}))}
	}
	return nil
}
