package checks

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// lacksNodesOrSpecs returns the result of a check that cannot hold the specs against the Nodes, or nil if it can.
func (seen Observation) lacksNodesOrSpecs() []Result {
	switch {
	case seen.nodes.err != nil:
		return []Result{unread("the Nodes", seen.nodes.err)}
	case seen.rendered.err != nil:
		return unrendered
	case len(seen.nodes.value) == 0:
		return []Result{result(Unknown, "the cluster has no Nodes yet")}
	}
	return nil
}

// checkPlacement fails if a group of pods has no Node. KubeVirt is not Available without a virt-handler, which runs with the workloads.
func checkPlacement(seen Observation) (results []Result) {
	if lacking := seen.lacksNodesOrSpecs(); lacking != nil {
		return lacking
	}
	spec, verdict := seen.rendered.value.kubeVirt, Failed
	if !seen.expectsKubeVirt() {
		verdict = Warning
	}
	if spec.Infra.NodePlacement != nil {
		results = checkHosts(seen, verdict, "spec.infra.nodePlacement", *spec.Infra.NodePlacement)
	} else if seen.input.Cluster.ControlPlaneHosts == 0 {
		results = []Result{result(Warning, "KubeVirt's pods ask for a control-plane node, and none would take a new one").
			withFix("%s", seen.overrideFix(kubevirt.OverrideField, fields{"infra": fields{"nodePlacement": fields{}}}))}
	}
	results = append(results, checkHosts(seen, verdict, "spec.workloads.nodePlacement", api.OrZero(spec.Workloads.NodePlacement))...)
	results = append(results, seen.checkVirtOperatorHosts()...)

	picks := func(field string, selector labels.Selector) {
		if !slices.ContainsFunc(seen.nodes.value, func(node corev1.Node) bool { return selector.Matches(labels.Set(node.Labels)) }) {
			results = append(results, result(Warning, "%s: %q matches no node", seen.wording.Text(field), selector).withFix("label a node, or correct the selector"))
		}
	}
	for _, devices := range api.OrZero(spec.Configuration.MediatedDevices).ByNode {
		picks("spec.mediatedDevicesConfiguration.nodeMediatedDeviceTypes", labels.SelectorFromSet(devices.NodeSelector))
	}
	if wanted := api.OrZero(spec.Configuration.KSM).NodeLabelSelector; wanted != nil {
		if selector, err := metav1.LabelSelectorAsSelector(wanted); err != nil {
			results = append(results, result(Warning, "%s: %v", seen.wording.Text("spec.ksmConfiguration.nodeLabelSelector"), err))
		} else {
			picks("spec.ksmConfiguration.nodeLabelSelector", selector)
		}
	}
	return orPassed(results, "every group of pods has a node")
}

func checkHosts(seen Observation, verdict Verdict, field string, placement api.NodePlacement) []Result {
	field = seen.wording.Text(field)
	hosts := topology.HostsKubeVirt(placement)
	switch selected := topology.Selected(seen.nodes.value, placement); {
	case len(selected) == 0:
		return []Result{result(verdict, "%s matches no node", field).withFix("label a node, or correct the selector and affinity there")}
	case !slices.ContainsFunc(selected, func(node corev1.Node) bool { return hosts(&node) }):
		return []Result{result(verdict, "%s tolerates the taints of no node that it matches", field).
			withFix("add a toleration there, or remove a taint: kubectl describe node %s", selected[0].Name)}
	}
	return nil
}

// checkVirtOperatorHosts is for a virt-operator from KubeVirt's own manifest, which demands a control-plane Node.
func (seen Observation) checkVirtOperatorHosts() []Result {
	deployment := seen.virtOperatorDeployment
	pod := deployment.Spec.Template.Spec
	placement := api.NodePlacement{NodeSelector: pod.NodeSelector, Affinity: pod.Affinity, Tolerations: pod.Tolerations}
	if topology.RequiredNodes(&placement) == nil || len(topology.Hosts(seen.nodes.value, placement)) > 0 {
		return nil
	}
	verdict := Failed
	if deployment.Status.AvailableReplicas > 0 || seen.pre && deployment.Labels[install.Label] != "" { // An install mends its own.
		verdict = Warning
	}
	const anyNode = `[{"op":"remove","path":"/spec/template/spec/affinity/nodeAffinity/requiredDuringSchedulingIgnoredDuringExecution"}]`
	return []Result{result(verdict, "no node that virt-operator's affinity demands would take its pods").
		withFix("kubectl patch deployment %s -n %s --type json -p '%s'", deployment.Name, deployment.Namespace, anyNode)}
}

// checkKVM goes by the device that virt-handler offers on each Node. Nothing else in the API tells of KVM.
func checkKVM(seen Observation) []Result {
	if lacking := seen.lacksNodesOrSpecs(); lacking != nil {
		return lacking
	}
	spec := seen.rendered.value.kubeVirt
	if api.OrZero(spec.Configuration.Developer.UseEmulation) {
		return []Result{result(Warning, "software emulation is on, so a virtual machine on a node without KVM runs, but slowly")}
	}
	device := machines.Device(spec.Configuration.Hypervisors)

	var with, without []string
	for _, node := range topology.Hosts(seen.nodes.value, api.OrZero(spec.Workloads.NodePlacement)) {
		if machines.Offers(&node, device) {
			with = append(with, node.Name)
		} else if metav1.HasLabel(node.ObjectMeta, topology.SchedulableLabel) {
			without = append(without, node.Name)
		}
	}
	// An uninstall leaves the label and an empty resource on each Node, and those say nothing of KVM.
	runs := seen.components[component.KubeVirtKind].value.Ours != nil
	const enable = "turn on virtualization in the firmware, or nested virtualization if the node is a virtual machine"
	switch {
	case len(with) == 0 && (len(without) == 0 || !runs):
		return []Result{result(Unknown, "no node tells of /dev/%[1]s until KubeVirt runs there; on a node, 'ls /dev/%[1]s' does", device)}
	case len(with) == 0:
		return []Result{result(seen.stopsWorkloads(), "no node has /dev/%s, so no virtual machine can start", device).
			withFix("%s; or use software emulation, which is slow: see docs/troubleshooting.md", enable)}
	case len(without) > 0:
		return []Result{result(Warning, "/dev/%s is missing on %s", device, conditions.Summarize(without)).withFix(enable)}
	}
	return []Result{result(Passed, "/dev/%s is on %s", device, conditions.Summarize(with))}
}

var drains = map[string]string{
	"None":                  "a drain stops virtual machines",
	"LiveMigrate":           "a drain migrates virtual machines, and waits for one that cannot move",
	"LiveMigrateIfPossible": "a drain migrates the virtual machines that can move, and stops the others",
	"External":              "a drain waits for another controller to move virtual machines",
}

func checkDrain(seen Observation) (results []Result) {
	if lacking := seen.lacksNodesOrSpecs(); lacking != nil {
		return lacking
	}
	for _, warning := range kubevirt.DrainWarnings(seen.input) {
		results = append(results, result(Warning, "%s", seen.wording.Text(warning)))
	}
	strategy := cmp.Or(seen.rendered.value.kubeVirt.Configuration.EvictionStrategy, "None")
	if len(results) == 0 && strategy == "LiveMigrate" && !seen.input.Cluster.HighlyAvailable() {
		return []Result{result(Warning, "a drain never ends while a virtual machine runs: the evictionStrategy is LiveMigrate, and there is no second worker node").
			withFix("add a worker node, or set %s to None", seen.wording.Text("spec.evictionStrategy"))}
	}
	if strategy == "LiveMigrate" {
		results = append(results, seen.checkMigratableStorage()...)
	}
	return orPassed(append(results, seen.checkBlockers()...), "%s (evictionStrategy %s)", cmp.Or(drains[strategy], "KubeVirt decides what a drain does"), strategy)
}
