package plugin

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/maintenance"
)

func nodesCommand(p *plugin) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "nodes",
		Short: "List each node's state, KVM, machines and free memory, and say whether the fullest could be lost",
		Long: `List each node's state, KVM, machines and free memory, and say whether the machines of the fullest would all find another.
Free memory is what no pod has asked for. It writes nothing.`,
		Example: `  # List them
  kubectl hco nodes

  # Before a maintenance, in a script
  kubectl hco nodes -o json | jq -e .fullest.survivable`,
		Args: cobra.NoArgs,
		RunE: p.withClient(func(ctx context.Context, c *cluster.Client) error {
			overview, err := maintenance.ObserveOverview(ctx, c)
			if err == nil {
				p.printResult(overview, overview.Text)
			}
			return err
		}),
	}
	p.outputFlag(cmd)
	return cmd
}

// nodeCommand completes a command that changes the one node which it is given.
func (p *plugin) nodeCommand(cmd *cobra.Command, run func(ctx context.Context, c *cluster.Client, node string) error) *cobra.Command {
	cmd.Args, cmd.ValidArgsFunction = cobra.ExactArgs(1), cobra.NoFileCompletions
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		node := strings.TrimPrefix(args[0], "node/") // That is how 'kubectl get -o name' prints it.
		return p.withClient(func(ctx context.Context, c *cluster.Client) error { return run(ctx, c, node) })(cmd, args)
	}
	p.outputFlag(cmd)
	return cmd
}

// nodePlan is what such a command has planned.
type nodePlan struct {
	*maintenance.Report
	look func(context.Context, *cluster.Client) ([]plan.Step, error)
	// asks is false for one that disturbs nothing, which is shown only in a dry run.
	asks bool
}

// carryOut shows a plan, asks, and runs it. With -o, it prints one report: the plan if that is all, and otherwise the result.
func (p *plugin) carryOut(ctx context.Context, c *cluster.Client, planned nodePlan) error {
	stopsHere := p.dryRun || len(planned.Obstacles) > 0
	if stopsHere || p.output == "" && planned.asks {
		p.printResult(planned.Report, planned.Plan)
	}
	if len(planned.Obstacles) > 0 {
		return refused("%s\nnothing was changed", strings.Join(planned.Obstacles, "\n"))
	}
	if stopsHere {
		return nil
	}
	if planned.asks {
		if err := p.confirm(ctx, "nothing was changed"); err != nil {
			return err
		}
	}
	err := runner(c, p.ErrOut).Follow(ctx, planned.look)
	if err == nil {
		err = planned.Locate(ctx, c)
	}
	if planned.Done = err == nil; planned.Done || p.output != "" {
		p.printResult(planned.Report, planned.Result)
	}
	if err != nil {
		return fmt.Errorf("%w\nrun it again to go on", err)
	}
	return nil
}

// needsRoomToAsk is the PreRunE of a command that asks, and that has -o.
func (p *plugin) needsRoomToAsk(*cobra.Command, []string) error {
	if p.wouldSpoilOutput() {
		return errNoRoomToAsk
	}
	return nil
}
