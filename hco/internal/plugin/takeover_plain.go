package plugin

import (
	"context"
	"fmt"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/derive"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/takeover"
	"keelson.dev/hco/internal/plugin/terminal"
)

func (t *takeoverRun) takeOverPlain(ctx context.Context, c *cluster.Client, s cluster.Snapshot) error {
	planned, err := takeover.NewPlain(s, t.Options, func(hc stored.HyperConverged, offered plan.Inventory) (cluster.Rendering, error) {
		return cluster.ObserveRendering(ctx, c, hc.HyperConverged, hc.Undecodable, offered...)
	})
	if err != nil {
		return err
	}
	steps, err := t.prepare(ctx, c, s, &planned.Run, planned.Steps)
	if err != nil {
		return err
	}
	if planned.HyperConverged == nil {
		return t.carryOut(ctx, c, steps, &planned.Run, planned.Steps)
	}
	text, err := terminal.YAML(planned.HyperConverged.Object)
	if err != nil {
		return err
	}
	fmt.Fprintf(t.Out, "This HyperConverged keeps every setting that you have:\n\n%s\n", text)
	if err := t.carryOut(ctx, c, steps, &planned.Run, planned.Steps); err != nil {
		return err
	}
	fmt.Fprint(t.Out, "\n", listUnder(offersTitle, derive.Offers(planned.HyperConverged)))
	return nil
}

const offersTitle = "Keelson's defaults are off. To take one, delete its line from the HyperConverged:"
