package takeover

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/handover"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// Steps returns what remains of the takeover. The resources are offered before the HyperConverged exists, so they are never in its way.
func (p *Plain) Steps(s cluster.Snapshot) []plan.Step {
	b, err := backupIn(s)
	if err != nil {
		return plan.Stop(err)
	}
	return slices.DeleteFunc([]plan.Step{
		p.saveBackup(s, b),
		p.copyBackup(b),
		p.installKeelson(s, b),
		p.offer(s),
		p.createHyperConverged(s),
		plan.Step{What: "Wait until Keelson manages the stack"}.Until(whyNotAdopted(s, including(b.Components, p.resources))),
	}, func(step plan.Step) bool { return step.What == "" })
}

func (p *Plain) saveBackup(s cluster.Snapshot, b backup) plan.Step {
	step := plan.Step{What: "Save a backup in the " + cluster.NameOf(backupSecret(s.Namespace))}
	saved := including(b.Components, p.resources)
	if b.exists() && len(saved) == len(b.Components) {
		return step
	}
	if namespace := plan.Identity(kube.Namespace, "", s.Namespace); s.Find(namespace) == nil {
		step.Writes = append(step.Writes, plan.Create(namespace))
	}
	b.Plain, b.OwnsKeelson, b.Components, b.HyperConverged = true, p.installs, saved, cmp.Or(p.HyperConverged, b.HyperConverged)
	step.Writes = append(step.Writes, b.save())
	return step
}

func (p *Plain) installKeelson(s cluster.Snapshot, b backup) plan.Step {
	if !p.installs {
		return plan.Step{}
	}
	return p.install(s, b)
}

// offer ends the run if a spec has changed, since the HyperConverged would take that back.
func (p *Plain) offer(s cluster.Snapshot) plan.Step {
	step := plan.Step{What: "Offer your resources to Keelson", Details: plan.Names(p.resources)}
	for _, planned := range p.resources {
		if s.Resources[planned.GetKind()].Ours != nil {
			continue
		}
		live := cluster.Snapshot{Objects: handWritten(s)}.Find(planned)
		if live == nil || !reflect.DeepEqual(preview.Spec(live), preview.Spec(planned)) {
			return step.Until(plan.Refuse("%s has changed since the plan was made", cluster.NameOf(planned)))
		}
		if live.GetAnnotations()[ownership.AdoptAnnotation] != "true" {
			step.Writes = append(step.Writes, plan.Annotate(live, ownership.AdoptAnnotation, "true"))
		}
	}
	// Until Keelson runs, a failure must leave them unmarked.
	if err := s.NotRunning(cluster.HCO); err != nil && (s.HyperConverged == nil || len(step.Writes) > 0) {
		return plan.Step{What: step.What, Details: step.Details}.Until(err)
	}
	return step
}

func (p *Plain) createHyperConverged(s cluster.Snapshot) plan.Step {
	if s.HyperConverged != nil {
		return plan.Step{}
	}
	step := plan.Step{What: "Create the HyperConverged"}
	if p.HyperConverged == nil {
		return step.Until(plan.Refuse("the HyperConverged is gone"))
	}
	hc := p.HyperConverged.DeepCopy()
	step.Err = install.RecordAsApplied(hc, nil) // A line that the user deletes from the printed file then goes with 'kubectl apply'.
	step.Writes = []plan.Write{plan.Create(hc)}
	return step
}

func whyNotAdopted(s cluster.Snapshot, resources plan.Inventory) error {
	for _, saved := range resources {
		if handWritten(s).Has(saved) {
			return cmp.Or(s.NotRunning(cluster.HCO), handOverWaits(s, saved.GetKind()), fmt.Errorf("hco-operator has not adopted %s yet", cluster.NameOf(saved)))
		}
	}
	return nil
}

// handOverWaits quotes hco-operator, which holds back if the resource has been edited meanwhile.
func handOverWaits(s cluster.Snapshot, kind string) error {
	if line := health.StoredLine(s.Decoded().Status, kind); line.Reason == string(handover.Waits) {
		return plan.Refuse("%s\nnext: %s", line.Message, line.Next)
	}
	return nil
}
