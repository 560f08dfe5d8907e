package plugin

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/terminal"
)

// lookInterval paces the commands that follow the cluster. They look rather than watch, since a Lease expires with no event.
const lookInterval = time.Second

func statusCommand(p *plugin) *cobra.Command {
	var out output
	var watch bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the stack's health, with the cause of anything unhealthy and what to do",
		Long:  "Show the stack's health, with the cause of anything unhealthy and what to do.\nExits 0 if healthy, 1 if not, and 2 if the cluster cannot be asked.",
		Example: `  # Show the stack once
  kubectl hco status

  # Follow an upgrade, as JSON
  kubectl hco status --watch -o json`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			var shown string
			return p.follow(cmd.Context(), watch, func(root diagnosis.Node) bool {
				if text := out.format(root, func() string { return root.Tree(painterFor(p.Out)) }); text != shown {
					fmt.Fprint(p.Out, text)
					shown = text
				}
				return !watch
			})
		},
	}
	outputFlag(cmd, &out)
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "Print again after each change, until interrupted")
	return cmd
}

// follow diagnoses the stack until done says so or ctx ends, and returns the verdict of the last look.
// If patient, it reports a failed look and goes on.
func (p *plugin) follow(ctx context.Context, patient bool, done func(diagnosis.Node) bool) error {
	c, err := p.connect()
	if err != nil {
		return err
	}
	verdict, reported := unreachable(context.DeadlineExceeded), ""
	for ticks := time.Tick(lookInterval); ; {
		root, err := p.diagnose(ctx, c)
		switch {
		case ctx.Err() != nil:
			return verdict
		case err == nil:
			verdict, reported = verdictOf(root), ""
			if done(root) {
				return verdict
			}
		case !patient:
			return err
		case err.Error() != reported:
			verdict, reported = exit{status: exitUnreachable}, err.Error()
			fmt.Fprintln(p.ErrOut, terminal.Lines(reported))
		}
		select {
		case <-ctx.Done():
			return verdict
		case <-ticks:
		}
	}
}

func (p *plugin) diagnose(ctx context.Context, c client.Reader) (diagnosis.Node, error) {
	seen, err := diagnosis.Observe(ctx, c, p.namespace())
	if err != nil {
		return diagnosis.Node{}, unreachable(err)
	}
	return diagnosis.Diagnose(seen), nil
}

func verdictOf(root diagnosis.Node) error {
	if root.Healthy {
		return nil
	}
	return exit{status: exitNo}
}
