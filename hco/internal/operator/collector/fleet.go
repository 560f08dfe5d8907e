package collector

import (
	"context"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/kubevirt"
)

var (
	allNodes         = describe("keelson_nodes", "The number of nodes.")
	downNodes        = describe("keelson_nodes_down", "The number of nodes whose kubelet is silent, or cannot run pods.")
	outdatedMachines = describe("keelson_outdated_machines", "The number of running machines that KubeVirt has yet to update.")
)

// Fleet publishes what is known of nodes and machines. It reads no machine, so its cost does not grow with them.
type Fleet struct {
	Cache     client.Reader
	Nodes     nodes.Watch
	Namespace string
}

// Describe implements prometheus.Collector. It announces nothing, since there may be no KubeVirt.
func (Fleet) Describe(chan<- *prometheus.Desc) {}

// Collect implements prometheus.Collector. Only the leader has KubeVirt in memory.
func (f Fleet) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), scrapeTimeout)
	defer cancel()
	g := gauges(out)
	if all, down, err := f.Nodes.Count(ctx); err == nil {
		g.set(allNodes, float64(all))
		g.set(downNodes, float64(down))
	}

	hc, err := stored.Get(ctx, f.Cache, stored.Key(f.Namespace))
	if err != nil {
		return
	}
	c := component.Named(component.KubeVirtKind)
	ref, listed := c.LastSeen(hc.HyperConverged)
	resource := c.Empty() // Without KubeVirt, no machine is outdated.
	if !listed || f.Cache.Get(ctx, client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}, resource) == nil {
		g.set(outdatedMachines, float64(kubevirt.OutdatedMachines(resource)))
	}
}
