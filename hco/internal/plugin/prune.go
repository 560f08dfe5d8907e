package plugin

import (
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/hco/internal/plugin/terminal"
)

func pruneCommand(p *plugin) *cobra.Command {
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
		RunE: func(cmd *cobra.Command, images []string) error { return p.prune(cmd.Context(), images) },
	}
	p.consentFlags(cmd, "Only list what would be deleted")
	timeoutFlag(cmd, 2*time.Minute)
	p.outputFlag(cmd)
	return cmd
}

func (p *plugin) prune(ctx context.Context, images []string) error {
	if p.wouldSpoilOutput() {
		return errors.New("--output needs --yes or --dry-run, since the question would spoil it")
	}
	c, err := p.connect(ctx)
	if err != nil {
		return err
	}
	all, err := golden.FindRetired(ctx, c, p.namespace(ctx, c))
	if err != nil {
		return failed(err)
	}
	chosen, err := golden.Select(all, images)
	if err != nil {
		return refused("%w", err)
	}

	p.printResult(chosen, func() string { return retiredTable(chosen) })
	if p.dryRun || len(chosen) == 0 {
		return nil
	}
	if err := p.confirm(ctx, "nothing was deleted"); err != nil {
		return err
	}
	if err := p.orderDeletions(ctx, c, chosen); err != nil {
		return withdrawOrders(ctx, c, chosen, err)
	}
	p.note("Deleted. A volume that a pod still uses goes when that pod ends.")
	return nil
}

func (p *plugin) orderDeletions(ctx context.Context, c *cluster.Client, chosen []golden.Import) error {
	for _, each := range chosen {
		if err := plan.Send(ctx, c, each.Order(true)); err != nil {
			return err
		}
	}
	return runner(c, p.ErrOut).Await(ctx, func(ctx context.Context, c *cluster.Client) error {
		for _, each := range chosen {
			if err := each.Deleted(ctx, c); err != nil {
				return err
			}
		}
		return nil
	})
}

// withdrawOrders sees to it that no order strikes long after the command has said that it failed.
func withdrawOrders(ctx context.Context, c client.Client, chosen []golden.Import, cause error) error {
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
	rows := [][]string{{"IMAGE", "VOLUME", "SIZE", "OTHERWISE"}}
	for _, each := range imports {
		rows = append(rows, []string{each.Image, each.Key(), each.Size, each.Fate()})
	}
	return terminal.Table(rows)
}
