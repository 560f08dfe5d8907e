package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/hco/internal/plugin/terminal"
)

type pruning struct {
	*plugin
	out         output
	yes, dryRun bool
}

func pruneCommand(p *plugin) *cobra.Command {
	r := &pruning{plugin: p}
	cmd := &cobra.Command{
		Use:   "prune [IMAGE...]",
		Short: "Delete retired golden images now, without waiting for their grace period",
		Long: `Delete retired golden images now, without waiting for their grace period.
One that a template asks for, that is kept, or that a DataSource of yours leads to is not deleted.
Exits 0 once they are deleted, 1 if you decline or they stay, and 2 if the cluster cannot be asked.`,
		Example: `  # List the retired images
  kubectl hco prune --dry-run

  # Delete one of them
  kubectl hco prune fedora

  # Delete them all, without being asked
  kubectl hco prune --yes`,
		RunE: func(cmd *cobra.Command, images []string) error { return r.run(cmd.Context(), images) },
	}
	cmd.Flags().BoolVarP(&r.yes, "yes", "y", false, "Do not ask")
	cmd.Flags().BoolVar(&r.dryRun, "dry-run", false, "Only list what would be deleted")
	timeoutFlag(cmd, 2*time.Minute)
	outputFlag(cmd, &r.out)
	return cmd
}

func (r *pruning) run(ctx context.Context, images []string) error {
	if r.out != "" && !r.yes && !r.dryRun {
		return errors.New("--output needs --yes or --dry-run, since the question would spoil it")
	}
	c, err := r.connect(ctx)
	if err != nil {
		return err
	}
	all, err := golden.FindRetired(ctx, c, r.namespace(ctx, c))
	if err != nil {
		return failed(err)
	}
	chosen, err := golden.Select(all, images)
	if err != nil {
		return exit{status: exitNo, cause: err}
	}

	fmt.Fprint(r.Out, r.out.format(chosen, func() string { return retiredTable(chosen) }))
	if r.dryRun || len(chosen) == 0 {
		return nil
	}
	if !r.yes {
		if err := r.confirm(ctx, "nothing was deleted"); err != nil {
			return err
		}
	}
	if err := r.delete(ctx, c, chosen); err != nil {
		return r.giveUp(ctx, c, chosen, err)
	}
	r.note("Deleted. A volume that a pod still uses goes when that pod ends.")
	return nil
}

func (r *pruning) delete(ctx context.Context, c *cluster.Client, chosen []golden.Import) error {
	for _, each := range chosen {
		if err := plan.Send(ctx, c, each.Order(true)); err != nil {
			return err
		}
	}
	return runner(c, r.ErrOut).Await(ctx, func(ctx context.Context, c *cluster.Client) error {
		for _, each := range chosen {
			if err := each.Deleted(ctx, c); err != nil {
				return err
			}
		}
		return nil
	})
}

// giveUp takes the orders back, so that none strikes long after the command has said that it failed.
func (r *pruning) giveUp(ctx context.Context, c client.Client, chosen []golden.Import, cause error) error {
	ctx, cancel := plan.ForCleanUp(ctx)
	defer cancel()
	var group errgroup.Group // There may be only a moment left.
	for _, each := range chosen {
		group.Go(func() error {
			return about("the order to delete "+each.Key()+" may still stand", plan.Send(ctx, c, each.Order(false)))
		})
	}
	if err := group.Wait(); err != nil {
		return failed(errors.Join(cause, err))
	}
	if errors.Is(cause, golden.ErrNotDeleted) {
		cause = plan.Refuse("%w, so it is left to its deadline. See whether SSP is down or paused with: kubectl hco status", cause)
	}
	return failed(cause)
}

func retiredTable(imports []golden.Import) string {
	if len(imports) == 0 {
		return "No image is retired.\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "IMAGE\tVOLUME\tSIZE\tOTHERWISE")
	for _, each := range imports {
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\n", each.Image, each.Key(), terminal.Text(each.Size), each.Fate())
	}
	table.Flush()
	return text.String()
}
