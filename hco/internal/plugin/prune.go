package plugin

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/retired"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/hco/internal/plugin/terminal"
)

type pruning struct {
	*plugin
	out         output
	yes, dryRun bool
	timeout     time.Duration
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
	cmd.Flags().DurationVar(&r.timeout, "timeout", 2*time.Minute, "How long to wait for ssp-operator to delete them")
	outputFlag(cmd, &r.out)
	return cmd
}

func (r *pruning) run(ctx context.Context, images []string) error {
	if r.out != "" && !r.yes && !r.dryRun {
		return errors.New("--output needs --yes or --dry-run, since the question would spoil it")
	}
	c, err := r.connect()
	if err != nil {
		return err
	}
	all, err := retired.Find(ctx, c, r.namespace())
	if err != nil {
		return unreachable(err)
	}
	chosen, err := retired.Select(all, images)
	if err != nil {
		return exit{status: exitNo, cause: err}
	}

	fmt.Fprint(r.Out, r.out.format(chosen, func() string { return retiredTable(chosen) }))
	if r.dryRun || len(chosen) == 0 {
		return nil
	}
	if !r.yes && !r.confirmed(ctx) {
		return exit{status: exitNo, cause: errors.New("nothing was deleted")}
	}
	if err := r.delete(ctx, c, chosen); err != nil {
		return r.giveUp(ctx, c, chosen, err)
	}
	r.note("Deleted. A volume that a pod still uses goes when that pod ends.")
	return nil
}

func (r *pruning) delete(ctx context.Context, c client.Client, chosen []retired.Import) error {
	ctx, cancel := context.WithTimeout(ctx, r.timeout)
	defer cancel()
	for _, each := range chosen {
		if err := each.Order(ctx, c); err != nil {
			return err
		}
	}
	for _, each := range chosen {
		if err := steps.Await(ctx, r.ErrOut, func(ctx context.Context) error { return each.Deleted(ctx, c) }); err != nil {
			return err
		}
	}
	return nil
}

// giveUp takes the orders back, so that none strikes long after the command has said that it failed.
func (r *pruning) giveUp(ctx context.Context, c client.Client, chosen []retired.Import, cause error) error {
	for _, each := range chosen {
		if err := each.TakeOrderBack(context.WithoutCancel(ctx), c); err != nil {
			return unreachable(errors.Join(cause, fmt.Errorf("the order to delete %s may still stand: %w", each.Key(), err)))
		}
	}
	if errors.Is(cause, retired.ErrNotDeleted) {
		cause = steps.Refuse("%w, so it is left to its deadline. See whether SSP is down or paused with: kubectl hco status", cause)
	}
	return refusedOrUnreachable(cause)
}

func retiredTable(imports []retired.Import) string {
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
