package maintenance

import (
	"context"
	"fmt"
	"strconv"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// Overview is that of all nodes, and is also the schema of -o json.
type Overview struct {
	Nodes []NodeLine `json:"nodes"`
	// Fullest is nil if no node that is up has a machine.
	Fullest *Loss `json:"fullest,omitempty"`
}

// NodeLine is about one node.
type NodeLine struct {
	Name     string         `json:"name"`
	State    machines.State `json:"state"`
	KVM      bool           `json:"kvm"`
	Machines int            `json:"machines"`
	// FreeMemory is the part of Memory that no pod has asked for. Both are in bytes.
	FreeMemory int64 `json:"freeMemory"`
	Memory     int64 `json:"memory"`
}

// Loss says whether the machines of a node would all find another.
type Loss struct {
	Node       string `json:"node"`
	Survivable bool   `json:"survivable"`
	Why        string `json:"why"`
}

// ObserveOverview reads every node, machine and pod.
func ObserveOverview(ctx context.Context, c *cluster.Client) (Overview, error) {
	kubeVirt, err := cluster.ObserveKubeVirt(ctx, c)
	if err != nil && !kube.IsAbsent(err) {
		return Overview{}, err
	}
	fleet, err := kubeVirt.Fleet(ctx, c, cluster.AllMachines, cluster.Requests)
	if err != nil {
		return Overview{}, err
	}
	overview := Overview{Nodes: nodeLines(fleet, machines.Device(kubeVirt.Settings().Configuration.Hypervisors))}
	if fullest := fleet.Fullest(); fullest != "" {
		if fleet.Machines, err = cluster.MachinesOn(ctx, c, fullest); err != nil {
			return Overview{}, err
		}
		overview.Fullest = new(lossOf(fleet, fullest))
	}
	return overview, nil
}

func nodeLines(fleet machines.Fleet, device string) []NodeLine {
	lines, counts := []NodeLine{}, fleet.CountByNode()
	for _, node := range fleet.Nodes {
		lines = append(lines, NodeLine{
			Name: node.Name, State: node.State(), KVM: machines.Offers(node.Node, device), Machines: counts[node.Name],
			FreeMemory: max(0, node.Free().Memory()), Memory: node.Status.Allocatable.Memory().Value(),
		})
	}
	return lines
}

func lossOf(fleet machines.Fleet, name string) Loss {
	var controlPlane []string
	for _, node := range fleet.Nodes {
		if topology.IsControlPlane(node.Node) {
			controlPlane = append(controlPlane, node.Name)
		}
	}
	outcomes := machines.Predict(fleet, machines.Failure{Node: name})
	switch down := outcomes.With(machines.Down); {
	case len(down) > 0:
		return Loss{name, false, fmt.Sprintf("%d of its %s would stay down: %s", len(down), machines.Count(len(outcomes), "machine"), down.Explained())}
	case len(controlPlane) == 1 && controlPlane[0] == name:
		return Loss{name, false, "it is the only control-plane node, so nothing would restart its machines"}
	}
	return Loss{name, true, "the other nodes have room for its " + machines.Count(len(outcomes), "machine")}
}

// Text gives each node a line, and ends with the verdict.
func (o Overview) Text() string {
	rows := [][]string{{"NAME", "STATE", "KVM", "MACHINES", "FREE MEMORY"}}
	for _, node := range o.Nodes {
		kvm := "no"
		if node.KVM {
			kvm = "yes"
		}
		rows = append(rows, []string{node.Name, string(node.State), kvm, strconv.Itoa(node.Machines), machines.GiB(node.FreeMemory) + " of " + machines.GiB(node.Memory)})
	}
	verdict := "No node that is up has a machine."
	if loss := o.Fullest; loss != nil {
		could := "could not"
		if loss.Survivable {
			could = "could"
		}
		verdict = fmt.Sprintf("The cluster %s lose its fullest node, %s: %s.", could, loss.Node, loss.Why)
	}
	return terminal.Table(rows) + "\n" + terminal.Text(verdict) + "\n"
}
