package install

import (
	"context"
	"fmt"
	"strings"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/handover"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/manager"
)

// addHandOvers ends the run at once if a component that its user has offered would lose settings, since no wait would mend that.
func (p *planner) addHandOvers(ctx context.Context) error {
	for _, c := range component.All {
		found, err := installed.Find(ctx, p.client, c, p.plan.HyperConverged, "")
		if err != nil {
			return err
		}
		if found.Offered != nil {
			p.plan.Steps = append(p.plan.Steps, steps.Step{What: "Hand your own components over", Do: p.handOver})
			return nil
		}
	}
	return nil
}

func (p *planner) handOver(ctx context.Context) error {
	hc, err := stored.Get(ctx, p.client, stored.Key(p.Namespace))
	if err != nil {
		return err
	}
	cluster, err := preview.ObserveStored(ctx, p.client, hc.HyperConverged, manager.Version())
	if err != nil {
		return err
	}
	var refusals []string
	for _, c := range component.All {
		found, err := installed.Find(ctx, p.client, c, hc.HyperConverged, "")
		if err != nil {
			return err
		}
		if found.Offered == nil {
			continue
		}
		saved, err := history.Store{Reader: p.client, Namespace: p.Namespace}.Has(ctx, found.Offered)
		if err != nil {
			return err
		}
		if !saved && !history.IsSkipped(hc) {
			return fmt.Errorf("hco-operator has not saved the spec of %s yet", c.Kind)
		}
		waits, err := handover.Check(ctx, p.client, c, found.Offered, cluster.Input)
		if err != nil {
			return err
		}
		if waits.Found() {
			refusals = append(refusals, waits.Message+"\nnext: "+waits.Next)
		}
	}
	if len(refusals) > 0 {
		return steps.Refuse("%s", strings.Join(refusals, "\n"))
	}
	return nil
}
