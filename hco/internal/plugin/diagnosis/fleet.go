package diagnosis

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
)

// ObserveFleet adds the nodes and machines. A wait for the stack leaves them out, since a dead node must not fail an install.
func (seen *Observation) ObserveFleet(ctx context.Context, c *cluster.Client) error {
	if seen.KubeVirt.Resource == nil {
		return nil
	}
	fleet, err := seen.KubeVirt.Fleet(ctx, c, cluster.AllMachines, cluster.PendingRestarts)
	switch {
	case apierrors.IsForbidden(err):
		seen.FleetUnread = err
	case err != nil:
		return err
	default:
		seen.Fleet = new(fleet.Survey(seen.KubeVirt.UpdateMethods()))
	}
	return nil
}

func (seen Observation) fleet() []Node {
	switch {
	case seen.FleetUnread != nil:
		return []Node{{Name: "machines", State: "Unknown", Notes: []string{seen.FleetUnread.Error()}}}
	case seen.Fleet == nil:
		return nil
	}
	return []Node{
		seen.troubled("nodes", seen.Fleet.Nodes, seen.Fleet.NodeTroubles),
		seen.troubled("machines", seen.Fleet.Machines, seen.Fleet.MachineTroubles),
	}
}

func (seen Observation) troubled(name, state string, troubles []machines.Trouble) Node {
	n := Node{Name: name, State: state}
	for _, trouble := range troubles {
		if p := (Problem{trouble.Message, seen.Wording.Text(trouble.Next)}); trouble.Fails {
			n.Problems = append(n.Problems, p)
		} else {
			n.Warnings = append(n.Warnings, p)
		}
	}
	return n
}
