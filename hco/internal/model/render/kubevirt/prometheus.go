package kubevirt

import (
	"cmp"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/model/settings"
)

// MonitorName is that of the ServiceMonitor and of the PrometheusRule that virt-operator makes.
const MonitorName = "prometheus-kubevirt-rules"

// defaultAccount is kube-prometheus's. virt-operator makes those two objects only if the account exists when it deploys.
var defaultAccount = types.NamespacedName{Namespace: "monitoring", Name: "prometheus-k8s"}

// MonitorAccount returns the ServiceAccount that virt-operator looks for outside OpenShift, given those fields of its spec.
func MonitorAccount(namespace, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: cmp.Or(namespace, defaultAccount.Namespace), Name: cmp.Or(name, defaultAccount.Name)}
}

// AccountInForce returns that of the existing resource.
func AccountInForce(in settings.Input) types.NamespacedName {
	namespace, _, _ := unstructured.NestedString(in.ExistingOrEmpty(Kind).Object, "spec", "monitorNamespace")
	name, _, _ := unstructured.NestedString(in.ExistingOrEmpty(Kind).Object, "spec", "monitorAccount")
	return MonitorAccount(namespace, name)
}

// Prometheus returns the one that is to scrape the stack: that which KubeVirt knows of already, or else the oldest.
func Prometheus(in settings.Input) (_ settings.Prometheus, exists bool) {
	all := in.Neighbours.Prometheuses
	if len(all) == 0 {
		return settings.Prometheus{}, false
	}
	known := slices.IndexFunc(all, func(p settings.Prometheus) bool { return p.Account == AccountInForce(in) })
	return all[max(known, 0)], true
}

// mustBeToldOf reports whether KubeVirt has no metrics unless its spec names the account, which replaces its pods.
// Even the default account must be named if it came after KubeVirt, since only a new deployment looks for it.
func mustBeToldOf(prometheus settings.Prometheus, in settings.Input) bool {
	existing := in.Existing[Kind]
	cameLater := existing != nil && prometheus.Created.After(existing.GetCreationTimestamp().Time)
	isWanted := !settings.LeavesAlone(in.HyperConverged, "ServiceMonitor")
	return isWanted && !in.Neighbours.KubeVirtHasMonitor && (prometheus.Account != defaultAccount || cameLater)
}
