package kubevirt

import (
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/conditions"
)

// discovered is what the spec is fitted to, and stays fitted to.
type discovered struct {
	// TaintedControlPlane means that no control-plane Node would take KubeVirt's pods.
	TaintedControlPlane bool   `json:"taintedControlPlane,omitempty"`
	KubeletRoot         string `json:"kubeletRoot,omitempty"`
	MonitorNamespace    string `json:"monitorNamespace,omitempty"`
	MonitorAccount      string `json:"monitorAccount,omitempty"`
}

// discover adds what the cluster shows now to what is remembered.
func discover(in settings.Input) discovered {
	found := settings.Discovered[discovered](in, Kind)
	found.TaintedControlPlane = found.TaintedControlPlane || mustLeaveControlPlane(in)
	// No Node tells whether its kubelet was moved from the default folder, so a KubeVirt that may be working is left as it is.
	if in.Existing[Kind] == nil {
		found.KubeletRoot = in.Cluster.Distribution.KubeletRoot()
	}
	if prometheus, exists := Prometheus(in); exists && (found.MonitorAccount != "" || mustBeToldOf(prometheus, in)) {
		found.MonitorNamespace, found.MonitorAccount = prometheus.Account.Namespace, prometheus.Account.Name
	}
	return found
}

// mustLeaveControlPlane is false while KubeVirt's pods work there in spite of the taints, which may be those of a maintenance.
func mustLeaveControlPlane(in settings.Input) bool {
	existing := in.ExistingOrEmpty(Kind)
	_, isPlaced, _ := unstructured.NestedFieldNoCopy(existing.Object, "spec", "infra", "nodePlacement")
	worksThere := !isPlaced && conditions.IsTrue(conditions.Of(existing), conditions.Available)
	return in.Cluster.ControlPlaneNodes > 0 && in.Cluster.ControlPlaneHosts == 0 && !worksThere
}
