package plugin

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/plugin/revisions"
)

func rollbackCommand(p *plugin) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "rollback [REVISION]",
		Short: "Bring back earlier settings, or a HyperConverged that was deleted",
		Long: `Give the HyperConverged the spec and the configuring annotations of a revision, or make it again if it is gone.
With no revision, it takes back the latest change. It first shows what would change and what follows from that, and asks.
Exits 0 once the settings are stored, 1 if you decline or they are refused, and 2 if the cluster cannot be asked.`,
		Example: `  # Take back the latest edit, or a deletion
  kubectl hco rollback

  # See what going back to a revision would do
  kubectl hco rollback 3 --dry-run`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if p.wouldSpoilOutput() {
				return errNoRoomToAsk
			}
			return p.rollback(cmd.Context(), args)
		},
	}
	p.consentFlags(cmd, "Only show what would change")
	p.outputFlag(cmd)
	return cmd
}

func (p *plugin) rollback(ctx context.Context, args []string) error {
	numbers, err := revisionNumbers(args)
	if err != nil {
		return err
	}
	c, err := p.connect(ctx)
	if err != nil {
		return err
	}
	rollback, err := revisions.Observe(ctx, c, p.namespace(ctx, c))
	if err != nil {
		return failed(err)
	}
	target, err := rollbackTarget(rollback, numbers)
	if err != nil {
		return err
	}
	planned, err := rollback.Preview(ctx, target)
	if err != nil {
		return failed(err)
	}
	p.printResult(planned, planned.Text)
	if p.dryRun || planned.Diff == "" {
		return nil
	}
	if err := p.confirm(ctx, "nothing was changed"); err != nil {
		return err
	}
	if err := rollback.Restore(ctx, target); err != nil {
		return failed(err)
	}
	p.note(fmt.Sprintf("Restored revision %d. To follow it: kubectl hco wait", target.Number))
	return nil
}

func rollbackTarget(rollback revisions.Rollback, numbers []int64) (history.Revision, error) {
	if len(numbers) > 0 {
		return wholeRevision(rollback.History, numbers[0])
	}
	if undo := rollback.History.Undo(rollback.HyperConverged); undo != nil {
		return *undo, nil
	}
	return history.Revision{}, refused("the history has no earlier settings")
}
