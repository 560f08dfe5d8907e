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
	fleet, err := seen.KubeVirt.Fleet(ctx, c, cluster.AllMachines, cluster.PendingRestarts, cluster.FailedUpdates)
	if cluster.GotNoAnswer(err) {
		return err
	}
	seen.Fleet, seen.FleetUnread = new(fleet.Survey(seen.KubeVirt.UpdateMethods())), err // The rest of the tree is still of use.
	return nil
}

func (seen Observation) fleet() []Node {
	switch {
	case apierrors.IsForbidden(seen.FleetUnread):
		return []Node{{Name: "machines", State: "Unknown", Notes: []string{seen.FleetUnread.Error()}}}
	case seen.FleetUnread != nil:
		return []Node{{Name: "machines", State: "Unknown", Problems: []Problem{{seen.FleetUnread.Error(), "try again; if it lasts, run: kubectl hco check"}}}}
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
