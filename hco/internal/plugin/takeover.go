package plugin

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/hco/internal/plugin/takeover"
	"keelson.dev/hco/internal/plugin/terminal"
)

type takeoverRun struct {
	*plugin
	takeover.Options
	dryRun, yes, revert bool
	timeout             time.Duration
}

func takeoverCommand(p *plugin) *cobra.Command {
	t := &takeoverRun{plugin: p}
	cmd := &cobra.Command{
		Use:   "takeover",
		Short: "Replace upstream's HCO and SSP with Keelson, and keep the stack running",
		Example: `  # See the plan, and what would change in each component
  kubectl hco takeover --dry-run

  # Take over, with the images that 'make push' has published
  kubectl hco takeover --image-registry registry.example.com/keelson

  # Give the cluster back
  kubectl hco takeover --revert`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return t.run(cmd.Context()) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&t.dryRun, "dry-run", false, "Show the plan, and change nothing")
	flags.BoolVarP(&t.yes, "yes", "y", false, "Do not ask")
	flags.BoolVar(&t.revert, "revert", false, "Give the cluster back to upstream")
	flags.StringVar(&t.Registry, "image-registry", "", "Where Keelson's images are, if not where this build was published")
	flags.StringVar(&t.BackupFile, "backup", "", "Also write the backup to this new file, which only you can read")
	flags.BoolVar(&t.ImportImages, "import-images", false, "Also import the golden images that upstream does not import here")
	flags.BoolVar(&t.AllowRestarts, "allow-restarts", false, "Go on although the diff restarts a peer's pods")
	flags.DurationVar(&t.timeout, "timeout", 10*time.Minute, "How long the steps and the wait may take together")
	for _, forwardOnly := range []string{"image-registry", "backup", "import-images", "allow-restarts"} {
		cmd.MarkFlagsMutuallyExclusive("revert", forwardOnly)
	}
	return cmd
}

func (t *takeoverRun) run(ctx context.Context) error {
	c, kinds, err := t.connectWithDiscovery()
	if err != nil {
		return err
	}
	plan, err := t.plan(ctx, takeover.Cluster{Client: c, Discovery: kinds, Namespace: t.namespace()})
	t.show(plan)
	switch {
	case err != nil:
		return refusedOrUnreachable(err)
	case len(plan.Steps) == 0:
		fmt.Fprintln(t.Out, "Keelson manages the stack, and nothing of upstream is in its way.")
		return nil
	case t.dryRun:
		return nil
	case !t.yes && !t.confirmed(ctx):
		return exit{status: exitNo, cause: errors.New("nothing was changed")}
	}

	ctx, cancel := context.WithTimeout(ctx, t.timeout)
	defer cancel()
	if err := steps.Run(ctx, t.Out, plan.Steps); err != nil {
		return exit{status: exitNo, cause: fmt.Errorf("%w\n%s", err, t.wayOn())}
	}
	if t.revert {
		fmt.Fprintln(t.Out, "Upstream has the cluster back.")
		return nil
	}
	fmt.Fprintln(t.Out, "Keelson has taken over. Waiting until the stack is healthy:")
	return t.awaitHealth(ctx)
}

func (t *takeoverRun) wayOn() string {
	if t.revert {
		return "run it again to go on"
	}
	return "run it again to go on, or with --revert to go back"
}

func (t *takeoverRun) plan(ctx context.Context, cluster takeover.Cluster) (takeover.Plan, error) {
	if t.revert {
		return cluster.PlanRevert(ctx)
	}
	return cluster.PlanTakeover(ctx, t.Options)
}

func (t *takeoverRun) show(plan takeover.Plan) {
	if plan.Diff != "" {
		fmt.Fprint(t.Out, "What changes:\n", terminal.Lines(plan.Diff))
	}
	if len(plan.Steps) > 0 {
		fmt.Fprintln(t.Out, "The plan:")
	}
	for i, step := range plan.Steps {
		fmt.Fprintf(t.Out, "  %d. %s\n", i+1, terminal.Text(step.What))
		for _, detail := range step.Details {
			fmt.Fprintln(t.Out, "      ", terminal.Text(detail))
		}
	}
	for _, warning := range plan.Warnings {
		t.note("warning: " + warning)
	}
}
