package plugin

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/takeover"
	"keelson.dev/hco/internal/plugin/terminal"
)

type takeoverRun struct {
	*plugin
	takeover.Options
	revert     bool
	backupFile string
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
		RunE: p.withClient(t.run),
	}
	flags := cmd.Flags()
	p.consentFlags(cmd, "Show the plan, and change nothing")
	flags.BoolVar(&t.revert, "revert", false, "Give the cluster back to upstream")
	flags.StringVar(&t.Registry, "image-registry", "", "Where Keelson's images are, if not where this build was published")
	flags.StringVar(&t.backupFile, "backup", "", "Also write the backup to this new file, which only you can read")
	flags.BoolVar(&t.ImportImages, "import-images", false, "Also import the golden images that upstream does not import here")
	flags.BoolVar(&t.AllowRestarts, "allow-restarts", false, "Go on although the diff restarts a peer's pods")
	timeoutFlag(cmd, 10*time.Minute)
	for _, forwardOnly := range []string{"image-registry", "backup", "import-images", "allow-restarts"} {
		cmd.MarkFlagsMutuallyExclusive("revert", forwardOnly)
	}
	return cmd
}

func (t *takeoverRun) run(ctx context.Context, c *cluster.Client) error {
	if t.revert {
		return t.giveBack(ctx, c)
	}
	return t.takeOver(ctx, c)
}

func (t *takeoverRun) takeOver(ctx context.Context, c *cluster.Client) error {
	planned, steps, err := t.plan(ctx, c)
	if planned != nil && planned.Diff != "" && (err != nil || len(steps) > 0) {
		fmt.Fprint(t.Out, "What changes:\n", terminal.Lines(planned.Diff))
	}
	if err != nil {
		return err
	}
	if len(steps) == 0 {
		fmt.Fprintln(t.Out, "Keelson manages the stack, and nothing of upstream is in its way.")
		return nil
	}
	err = t.propose(ctx, steps, planned.Warnings)
	if err != nil || t.dryRun {
		return err
	}
	if err := runner(c, t.Out).Run(ctx, planned.Query(), planned.Steps); err != nil {
		return fmt.Errorf("%w\nrun it again to go on, or with --revert to go back", err)
	}
	fmt.Fprintln(t.Out, "Keelson has taken over. Waiting until the stack is healthy:")
	return t.awaitHealth(ctx, c)
}

// plan finds out now what would otherwise fail only after upstream has been stopped.
func (t *takeoverRun) plan(ctx context.Context, c *cluster.Client) (*takeover.Takeover, []plan.Step, error) {
	query := takeover.Query(t.namespace(ctx, c))
	query.Parts = append(query.Parts, cluster.ReadRendering)
	s, err := query.Observe(ctx, c)
	if err != nil {
		return nil, nil, err
	}
	planned, err := takeover.New(s, t.Options)
	if planned == nil || err != nil {
		return planned, nil, err
	}
	if planned.Copy, err = t.copyToWrite(s); err != nil {
		return nil, nil, err
	}
	if err := plan.RequireAdmin(ctx, c, "a takeover"); err != nil {
		return nil, nil, err
	}
	if err := s.Read(ctx, c, planned.Keelson.Objects.Read()); err != nil {
		return nil, nil, err
	}
	return planned, plan.Remaining(planned.Steps(s)), planned.Keelson.CheckCRDs(ctx, c)
}

// copyToWrite is nil unless --backup names a new file. It refuses any other but the copy of an earlier run.
func (t *takeoverRun) copyToWrite(s cluster.Snapshot) (*takeover.Copy, error) {
	if t.backupFile == "" {
		return nil, nil
	}
	present, err := os.ReadFile(t.backupFile)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return &takeover.Copy{Path: t.backupFile, Write: func(content []byte) error { return writePrivate(t.backupFile, content) }}, nil
	case err == nil && takeover.IsCopyOfBackup(s, present):
		return nil, nil
	}
	return nil, refused("%s exists, and is left as it is: name a new file", t.backupFile)
}

func (t *takeoverRun) giveBack(ctx context.Context, c *cluster.Client) error {
	revert, err := takeover.NewRevert(t.namespace(ctx, c))
	if err != nil {
		return err
	}
	s, err := revert.Query().Observe(ctx, c)
	if err != nil {
		return err
	}
	err = t.propose(ctx, revert.Steps(s), revert.Warnings(s))
	if err != nil || t.dryRun {
		return err
	}
	if err := runner(c, t.Out).Run(ctx, revert.Query(), revert.Steps); err != nil {
		return fmt.Errorf("%w\nrun it again to go on", err)
	}
	fmt.Fprintln(t.Out, "Upstream has the cluster back.")
	return nil
}

// propose shows the steps, and asks for consent if they are to be taken.
func (t *takeoverRun) propose(ctx context.Context, steps []plan.Step, warnings []string) error {
	if err := steps[0].Err; err != nil {
		return err
	}
	fmt.Fprintln(t.Out, "The plan:")
	for i, step := range slices.DeleteFunc(steps, plan.Step.IsFinished) {
		fmt.Fprintf(t.Out, "  %d. %s\n", i+1, terminal.Text(step.What))
		for _, detail := range step.Details {
			fmt.Fprintln(t.Out, "      ", terminal.Text(detail))
		}
	}
	t.notes("warning", warnings)
	if t.dryRun {
		return nil
	}
	return t.confirm(ctx, "nothing was changed")
}
