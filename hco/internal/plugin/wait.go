package plugin

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/diagnosis"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/hco/internal/plugin/terminal"
)

func waitCommand(p *plugin) *cobra.Command {
	var images []string
	cmd := &cobra.Command{
		Use:   "wait",
		Short: "Wait until the stack is healthy or a golden image is imported, and say why if it is not in time",
		Long: `Wait until the stack is healthy or a golden image is imported, and say why if it is not in time.
With --image it exits 1 early for a cause that no wait would mend, such as a wrong url, and gives the next step.`,
		Example: `  # Wait for an edit to take effect
  kubectl hco wait

  # Wait for an import
  kubectl hco wait --image fedora --timeout 20m`,
		Args: cobra.NoArgs,
		RunE: p.withClient(func(ctx context.Context, c *cluster.Client) error {
			if len(images) > 0 {
				return p.awaitImages(ctx, c, images)
			}
			if p.output == "" {
				return p.awaitHealth(ctx, c)
			}
			last, verdict := p.followHealth(ctx, c, p.ErrOut)
			if last.Name != "" {
				p.printResult(last, nil)
			}
			return verdict
		}),
	}
	timeoutFlag(cmd, 5*time.Minute)
	p.outputFlag(cmd)
	cmd.Flags().StringSliceVar(&images, "image", nil, "Wait for these golden images, by the names of their DataSources or templates")
	return cmd
}

// awaitHealth reports progress until the stack is healthy or ctx ends. Each demand may find more fault with a diagnosis.
func (p *plugin) awaitHealth(ctx context.Context, c *cluster.Client, demands ...func(diagnosis.Node) diagnosis.Node) error {
	start := time.Now()
	last, verdict := p.followHealth(ctx, c, p.Out, demands...)
	if !last.Healthy && last.Name != "" {
		fmt.Fprintf(p.Out, "\nNot healthy after %s:\n%s", time.Since(start).Round(time.Second), last.Tree(painterFor(p.Out)))
	}
	return verdict
}

// followHealth returns the last diagnosis, which is zero if there was none.
func (p *plugin) followHealth(
	ctx context.Context, c *cluster.Client, progress io.Writer, demands ...func(diagnosis.Node) diagnosis.Node,
) (last diagnosis.Node, verdict error) {
	start := time.Now()
	verdict = p.follow(ctx, c, p.observeStack, true, func(root *diagnosis.Node) bool {
		for _, demand := range demands {
			*root = demand(*root)
		}
		if root.Progress() != last.Progress() {
			fmt.Fprintf(progress, "%5s  %s\n", time.Since(start).Round(time.Second), root.Progress())
		}
		last = *root
		return root.Healthy
	})
	return last, verdict
}

// awaitedImage is the schema of -o json.
type awaitedImage struct {
	Image      string `json:"image"`
	Ready      bool   `json:"ready"`
	DataSource string `json:"dataSource,omitempty"`
	Error      string `json:"error,omitempty"`
}

// awaitImages looks at all of them in each round, so that a slow import does not hide that another cannot pass.
func (p *plugin) awaitImages(ctx context.Context, c *cluster.Client, names []string) error {
	progress := p.Out
	if p.output != "" {
		progress = p.ErrOut
	}
	results, waiter := []awaitedImage{}, golden.NewWaiter()
	err := runner(c, progress).Await(ctx, func(ctx context.Context, c *cluster.Client) (verdict error) {
		results = results[:0]
		for _, name := range names {
			source, err := waiter.Await(ctx, c, p.namespace(ctx, c), name)
			if err == nil {
				results = append(results, awaitedImage{Image: name, Ready: true, DataSource: source.String()})
				continue
			}
			results = append(results, awaitedImage{Image: name, Error: err.Error()})
			if verdict == nil || plan.IsRefusal(err) && !plan.IsRefusal(verdict) {
				verdict = err
			}
		}
		return verdict
	})
	p.printResult(results, func() (text string) {
		for _, each := range results {
			if each.Ready {
				text += "DataSource " + terminal.Text(each.DataSource) + " is ready\n"
			}
		}
		return text
	})
	return err
}

func (p *plugin) awaitImage(ctx context.Context, c *cluster.Client, name string, progress io.Writer) (source client.ObjectKey, err error) {
	waiter := golden.NewWaiter()
	err = runner(c, progress).Await(ctx, func(ctx context.Context, c *cluster.Client) (err error) {
		source, err = waiter.Await(ctx, c, p.namespace(ctx, c), name)
		return err
	})
	return source, err
}
