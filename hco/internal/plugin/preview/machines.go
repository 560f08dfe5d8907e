package preview

import (
	"context"
	"fmt"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
)

// Machines are the running ones that a change reaches.
type Machines struct {
	Fate  machines.Fate `json:"fate"`
	Count int           `json:"count"`
	// Names are the first few, each with its reason.
	Names string `json:"names"`
}

var verbs = []struct {
	fate   machines.Fate
	phrase string
}{
	{machines.Stranded, "strands %s without virt-handler"},
	{machines.Stops, "stops %s"},
	{machines.StaysBehind, "leaves %s on the old launcher"},
	{machines.Moves, "migrates %s"},
}

// MachinesOf groups outcomes by their fates, the worst first.
func MachinesOf(outcomes machines.Outcomes) (groups []Machines) {
	for _, verb := range verbs {
		if some := outcomes.With(verb.fate); len(some) > 0 {
			groups = append(groups, Machines{verb.fate, len(some), some.Explained()})
		}
	}
	return groups
}

// String lacks its subject, and so begins with a verb.
func (m Machines) String() (text string) {
	for _, verb := range verbs {
		if verb.fate == m.Fate {
			text = fmt.Sprintf(verb.phrase, machines.Count(m.Count, "machine"))
		}
	}
	return text + ": " + m.Names
}

// addMachines adds what a change of KubeVirt does to the running machines.
func (o *Outcome) addMachines(ctx context.Context, c *cluster.Client, hc *hcov1.HyperConverged, change Change) error {
	edit := machines.EditOf(change.Before, change.After)
	if !edit.ReachesMachines() {
		return nil
	}
	kubeVirt, err := cluster.ObserveKubeVirt(ctx, c)
	if err != nil {
		return err
	}
	fleet, err := kubeVirt.Fleet(ctx, c, cluster.AllMachines)
	outcomes := machines.Predict(fleet, edit.Among(fleet.Nodes))
	o.Machines = MachinesOf(outcomes)
	if objection := machines.Objection(hc, outcomes, true); objection.Found() {
		o.Refused = objection.Message + "; " + objection.Next
	}
	return err
}
