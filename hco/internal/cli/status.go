package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/cli/diagnosis"
	"keelson.dev/hco/internal/cli/terminal"
)

// lookInterval paces the commands that follow the cluster. They look rather than watch, since a Lease expires with no event.
const lookInterval = time.Second

func statusCommand(p *plugin) *cobra.Command {
	var output string
	var watch bool
	cmd := &cobra.Command{
		Use:   "status",
		Short: "Show the stack's health, with the cause of anything unhealthy and what to do",
		Long:  "Show the stack's health, with the cause of anything unhealthy and what to do.\nExits 0 if healthy, 1 if not, and 2 if the cluster cannot be asked.",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			format, err := p.statusFormat(output)
			if err != nil {
				return err
			}
			var shown string
			return p.follow(cmd.Context(), watch, func(root diagnosis.Node) bool {
				if text := format(root); text != shown {
					fmt.Fprint(p.Out, text)
					shown = text
				}
				return !watch
			})
		},
	}
	cmd.Flags().StringVarP(&output, "output", "o", "", "json or yaml, in place of the tree")
	cmd.Flags().BoolVarP(&watch, "watch", "w", false, "Print again after each change, until interrupted")
	_ = cmd.RegisterFlagCompletionFunc("output", cobra.FixedCompletions([]string{"json", "yaml"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// statusFormat drops the encoders' errors: a tree of strings always encodes.
func (p *plugin) statusFormat(output string) (func(diagnosis.Node) string, error) {
	switch output {
	case "":
		return func(root diagnosis.Node) string { return root.Tree(terminal.PainterFor(p.Out)) }, nil
	case "json":
		return func(root diagnosis.Node) string {
			text, _ := json.MarshalIndent(root, "", "  ")
			return string(text) + "\n"
		}, nil
	case "yaml":
		return func(root diagnosis.Node) string {
			text, _ := yaml.Marshal(root)
			return "---\n" + string(text)
		}, nil
	}
	return nil, fmt.Errorf("--output must be json or yaml, not %q", output)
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
