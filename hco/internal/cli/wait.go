package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cli/diagnosis"
	"keelson.dev/hco/internal/cli/terminal"
)

func waitCommand(p *plugin) *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use:   "wait",
		Short: "Wait until the stack is healthy, and say why if it is not in time",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, cancel := context.WithTimeout(cmd.Context(), timeout)
			defer cancel()
			return p.awaitHealth(ctx)
		},
	}
	cmd.Flags().DurationVar(&timeout, "timeout", 5*time.Minute, "How long to wait")
	return cmd
}

// awaitHealth reports progress until the stack is healthy or ctx ends.
func (p *plugin) awaitHealth(ctx context.Context) error {
	start := time.Now()
	var last diagnosis.Node
	err := p.follow(ctx, true, func(root diagnosis.Node) bool {
		if root.Progress() != last.Progress() {
			fmt.Fprintf(p.Out, "%5s  %s\n", time.Since(start).Round(time.Second), root.Progress())
		}
		last = root
		return root.Healthy
	})
	if err != nil && last.Name != "" {
		fmt.Fprintf(p.Out, "\nNot healthy after %s:\n%s", time.Since(start).Round(time.Second), last.Tree(terminal.PainterFor(p.Out)))
	}
	return err
}
