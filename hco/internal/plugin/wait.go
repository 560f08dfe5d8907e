package plugin

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/hco/internal/plugin/terminal"
)

func waitCommand(p *plugin) *cobra.Command {
	var images []string
	cmd := &cobra.Command{
		Use:   "wait",
		Short: "Wait until the stack is healthy or a golden image is imported, and say why if it is not in time",
		Example: `  # Wait for an edit to take effect
  kubectl hco wait

  # Wait for an import
  kubectl hco wait --image fedora --timeout 20m`,
		Args: cobra.NoArgs,
		RunE: p.withClient(func(ctx context.Context, c *cluster.Client) error {
			if len(images) > 0 {
				return p.awaitImages(ctx, c, images)
			}
			return p.awaitHealth(ctx, c)
		}),
	}
	timeoutFlag(cmd, 5*time.Minute)
	cmd.Flags().StringSliceVar(&images, "image", nil, "Wait for these golden images, by the names of their DataSources or templates")
	return cmd
}

// awaitHealth reports progress until the stack is healthy or ctx ends. Each demand may find more fault with a diagnosis.
func (p *plugin) awaitHealth(ctx context.Context, c *cluster.Client, demands ...func(diagnosis.Node) diagnosis.Node) error {
	start := time.Now()
	var last diagnosis.Node
	verdict := p.follow(ctx, c, true, func(root *diagnosis.Node) bool {
		for _, demand := range demands {
			*root = demand(*root)
		}
		if root.Progress() != last.Progress() {
			fmt.Fprintf(p.Out, "%5s  %s\n", time.Since(start).Round(time.Second), root.Progress())
		}
		last = *root
		return root.Healthy
	})
	if !last.Healthy && last.Name != "" {
		fmt.Fprintf(p.Out, "\nNot healthy after %s:\n%s", time.Since(start).Round(time.Second), last.Tree(painterFor(p.Out)))
	}
	return verdict
}

func (p *plugin) awaitImages(ctx context.Context, c *cluster.Client, names []string) error {
	for _, name := range names {
		source, err := p.awaitImage(ctx, c, name, p.Out)
		if err != nil {
			return err
		}
		fmt.Fprintf(p.Out, "DataSource %s is ready\n", terminal.Text(source.String()))
	}
	return nil
}

func (p *plugin) awaitImage(ctx context.Context, c *cluster.Client, name string, progress io.Writer) (source client.ObjectKey, err error) {
	err = runner(c, progress).Await(ctx, func(ctx context.Context, c *cluster.Client) (err error) {
		source, err = golden.Await(ctx, c, p.namespace(ctx, c), name)
		return err
	})
	return source, err
}
