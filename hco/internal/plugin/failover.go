package plugin

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plugin/maintenance"
)

func failoverCommand(p *plugin) *cobra.Command {
	var poweredOff bool
	cmd := p.nodeCommand(&cobra.Command{
		Use:   "failover NODE",
		Short: "Restart the machines of a node that is powered off on the other nodes",
		Long: `Give a dead node Kubernetes' out-of-service taint, and wait until its machines have booted elsewhere.
Make sure first that the node is powered off. One that has only lost its network looks the same from here,
and two copies of a guest ruin its disks. A node that still reports is refused.
Exits 0 once every machine runs again, 1 if some cannot or the node is refused, and 2 if the cluster cannot be asked.`,
		Example: `  # See which machines could start elsewhere
  kubectl hco failover worker-2 --dry-run

  # Once you have seen that it is off
  kubectl hco failover worker-2 --powered-off`,
		PreRunE: func(cmd *cobra.Command, args []string) error {
			if !poweredOff && !p.dryRun {
				return errors.New("make sure that the node is powered off, and say so with --powered-off: two copies of a guest would ruin its disks")
			}
			return p.needsRoomToAsk(cmd, args)
		},
	}, func(ctx context.Context, c *cluster.Client, node string) error {
		planned, err := maintenance.PlanFailover(ctx, c, node)
		if err != nil {
			return err
		}
		if err := p.carryOut(ctx, c, nodePlan{Report: &planned.Report, look: planned.Look, asks: true}); err != nil || p.dryRun {
			return err
		}
		p.note(node + " is out of service. Once it is repaired and has booted: kubectl hco uncordon " + node)
		if slices.ContainsFunc(planned.Machines, func(l maintenance.Line) bool { return l.Fate != machines.Replaced && l.RunsOn == "" }) {
			return refused("some machines do not run")
		}
		return nil
	})
	p.consentFlags(cmd, "Show what would become of each machine, and change nothing")
	cmd.Flags().BoolVar(&poweredOff, "powered-off", false, "Confirm that you have seen the node off, or have cut its power")
	timeoutFlag(cmd, 15*time.Minute)
	return cmd
}
