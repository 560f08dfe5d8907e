package plugin

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/terminal"
)

func statusCommand(p *plugin) *cobra.Command {
	var watch bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the stack's health, with the cause of anything unhealthy and what to do",
		Long: "Show the health of the stack, its nodes and its machines, with the cause of anything unhealthy and what to do.\n" +
			"Exits 0 if healthy, 1 if not, and 2 if the cluster cannot be asked. A machine counts only if its node is down or lacks virt-handler.",
		Example: `  # Show the stack once
  kubectl hco status

  # Follow an upgrade, as JSON
  kubectl hco status --watch -o json`,
		Args: cobra.NoArgs,
		RunE: p.withClient(func(ctx context.Context, c *cluster.Client) error {
			var shown string
			return p.follow(ctx, c, p.observeAll, watch, func(root *diagnosis.Node) bool {
				text := p.output.format(root, func() string { return root.Tree(painterFor(p.Out)) })
				if text != shown {
					fmt.Fprint(p.Out, text)
					shown = text
				}
				return !watch
			})
		}),
	}
	p.outputFlag(cmd)
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "Print again after each change, until interrupted")
	return cmd
}

func (p *plugin) observeStack(ctx context.Context, c *cluster.Client) (diagnosis.Observation, error) {
	return diagnosis.Observe(ctx, c, p.namespace(ctx, c))
}

func (p *plugin) observeAll(ctx context.Context, c *cluster.Client) (diagnosis.Observation, error) {
	seen, err := p.observeStack(ctx, c)
	if err == nil {
		err = seen.ObserveFleet(ctx, c)
	}
	return seen, err
}

type observation func(context.Context, *cluster.Client) (diagnosis.Observation, error)

// follow diagnoses what it observes after each change, until done says so or ctx ends, and returns the verdict of the last look.
// The function may find more fault with a diagnosis. If patient, it reports a failed look and goes on.
func (p *plugin) follow(ctx context.Context, c *cluster.Client, observe observation, patient bool, done func(*diagnosis.Node) bool) error {
	var verdict error
	var reported string
	for c := range c.Rounds(ctx) {
		seen, err := observe(ctx, c)
		switch {
		case err == nil:
			root := diagnosis.Diagnose(seen)
			isDone := done(&root)
			verdict, reported = verdictOf(root), ""
			if isDone {
				return verdict
			}
		case !patient || ctx.Err() != nil:
			return cmp.Or(verdict, failed(err))
		case err.Error() != reported:
			verdict, reported = exit{status: exitUnreachable}, err.Error()
			fmt.Fprintln(p.ErrOut, terminal.Lines(failed(err).Error()))
		}
	}
	return cmp.Or(verdict, refused("%w", context.Cause(ctx)))
}

// verdictOf is an exit that has nothing more to say. Its status is 0 for a healthy stack.
func verdictOf(root diagnosis.Node) error {
	if root.Healthy {
		return exit{}
	}
	return exit{status: exitNo}
}
