package plugin

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/maintenance"
)

func drainCommand(p *plugin) *cobra.Command {
	var opts maintenance.DrainOptions
	cmd := p.nodeCommand(&cobra.Command{
		Use:   "drain NODE",
		Short: "Begin a node's maintenance: cordon it, and move its machines and other pods off it",
		Long: `Show what a drain does to each machine on a node. Then cordon the node, migrate its machines, and evict its other pods.
It changes nothing if a machine cannot move, unless --stop lets it shut that one down. Such a machine starts again
as soon as a node can take it: at once if another can, and otherwise after 'kubectl hco uncordon'.
Exits 0 once the node is empty, 1 if something is in the way or time has run out, and 2 if the cluster cannot be asked.`,
		Example: `  # See what would move, stop or block
  kubectl hco drain worker-2 --dry-run

  # Empty the node, and shut down the machines that cannot move
  kubectl hco drain worker-2 --stop`,
		PreRunE: p.needsRoomToAsk,
	}, func(ctx context.Context, c *cluster.Client, node string) error {
		planned, err := maintenance.PlanDrain(ctx, c, node, opts, p.note)
		if err != nil {
			return err
		}
		if err := p.carryOut(ctx, c, nodePlan{Report: &planned.Report, look: planned.Look, asks: true}); err != nil || p.dryRun {
			return err
		}
		p.note(node + " is drained. When its maintenance is over: kubectl hco uncordon " + node)
		return nil
	})
	p.consentFlags(cmd, "Show what would become of each machine, and change nothing")
	cmd.Flags().BoolVar(&opts.Stop, "stop", false, "Shut down the machines that cannot move, and have them started again")
	cmd.Flags().BoolVar(&opts.Force, "force", false, "Also evict pods that no controller would make again; it does not concern machines")
	cmd.Flags().BoolVar(&opts.DeleteEmptyDirData, "delete-emptydir-data", false, "Also evict pods that have an emptyDir volume; the stack's own need no flag")
	timeoutFlag(cmd, time.Hour)
	return cmd
}

func uncordonCommand(p *plugin) *cobra.Command {
	cmd := p.nodeCommand(&cobra.Command{
		Use:   "uncordon NODE",
		Short: "End a node's maintenance or failure, and wait until the machines that were stopped run",
		Long: `Wait until a node is ready, and remove its cordon and its out-of-service taint.
Then wait for the machines that 'drain' has stopped, or that 'failover' could not start elsewhere. Machines that have moved stay where they are.`,
		Example: `  # After the node's reboot
  kubectl hco uncordon worker-2`,
	}, func(ctx context.Context, c *cluster.Client, node string) error {
		planned, err := maintenance.PlanUncordon(ctx, c, node)
		if err != nil {
			return err
		}
		if err := p.carryOut(ctx, c, nodePlan{Report: &planned.Report, look: planned.Look}); err != nil || p.dryRun {
			return err
		}
		p.note(node + " is in service.")
		return nil
	})
	cmd.Flags().BoolVar(&p.dryRun, "dry-run", false, "Show the steps, and change nothing")
	timeoutFlag(cmd, 15*time.Minute)
	return cmd
}
