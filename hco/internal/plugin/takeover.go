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

const nothingToTakeOver = "Keelson manages the stack, and nothing of upstream is in its way."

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
		Short: "Put your own KubeVirt and CDI, or upstream's HCO's, under Keelson, and keep the stack running",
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
	flags.BoolVar(&t.revert, "revert", false, "Give the cluster back")
	flags.StringVar(&t.Registry, "image-registry", "", "Where Keelson's images are, if not where this build was published")
	flags.StringVar(&t.backupFile, "backup", "", "Also write the backup to this new file, which only you can read")
	flags.BoolVar(&t.ImportImages, "import-images", false, "Also import the golden images that are not imported now")
	flags.BoolVar(&t.AllowRestarts, "allow-restarts", false, "Go on although the diff restarts a peer's pods")
	flags.BoolVar(&t.LeaveNetworkAddons, "leave-network-addons", false, "Let a NetworkAddonsConfig that you have written stay yours")
	timeoutFlag(cmd, 10*time.Minute)
	for _, forwardOnly := range []string{"image-registry", "backup", "import-images", "allow-restarts", "leave-network-addons"} {
		cmd.MarkFlagsMutuallyExclusive("revert", forwardOnly)
	}
	return cmd
}

func (t *takeoverRun) run(ctx context.Context, c *cluster.Client) error {
	if t.revert {
		return t.giveBack(ctx, c)
	}
	query := takeover.Query(t.namespace(ctx, c))
	query.Parts = append(query.Parts, cluster.ReadRendering)
	s, err := query.Observe(ctx, c)
	if err != nil {
		return err
	}
	if takeover.IsPlain(s) {
		return t.takeOverPlain(ctx, c, s)
	}
	return t.takeOverUpstream(ctx, c, s)
}

func (t *takeoverRun) takeOverUpstream(ctx context.Context, c *cluster.Client, s cluster.Snapshot) error {
	planned, err := takeover.New(s, t.Options)
	if planned == nil {
		if err == nil {
			fmt.Fprintln(t.Out, nothingToTakeOver)
		}
		return err
	}
	var steps []plan.Step
	if err == nil {
		steps, err = t.prepare(ctx, c, s, &planned.Run, planned.Steps)
	}
	if planned.Diff != "" && (err != nil || len(steps) > 0) {
		fmt.Fprint(t.Out, "What changes:\n", terminal.Lines(planned.Diff))
	}
	if err != nil {
		return err
	}
	return t.carryOut(ctx, c, steps, &planned.Run, planned.Steps)
}

// planner returns what remains of a takeover.
type planner = func(cluster.Snapshot) []plan.Step

// prepare returns the steps. It finds out now what would otherwise fail only halfway.
func (t *takeoverRun) prepare(ctx context.Context, c *cluster.Client, s cluster.Snapshot, run *takeover.Run, remaining planner) (_ []plan.Step, err error) {
	if run.Copy, err = t.copyToWrite(s); err != nil {
		return nil, err
	}
	if err := plan.RequireAdmin(ctx, c, "a takeover"); err != nil {
		return nil, err
	}
	if err := s.Read(ctx, c, run.Keelson.Objects.Read()); err != nil {
		return nil, err
	}
	if _, err := run.Keelson.Select(s); err != nil {
		return nil, err
	}
	return plan.Remaining(remaining(s)), run.Keelson.CheckCRDs(ctx, c)
}

func (t *takeoverRun) carryOut(ctx context.Context, c *cluster.Client, steps []plan.Step, run *takeover.Run, remaining planner) error {
	if len(steps) == 0 {
		fmt.Fprintln(t.Out, nothingToTakeOver)
		return nil
	}
	err := t.propose(ctx, steps, run.Warnings)
	if err != nil || t.dryRun {
		return err
	}
	if err := runner(c, t.Out).Run(ctx, run.Query(), remaining); err != nil {
		return fmt.Errorf("%w\nrun it again to go on, or with --revert to go back", err)
	}
	fmt.Fprintln(t.Out, "Keelson has taken over. Waiting until the stack is healthy:")
	return t.awaitHealth(ctx, c)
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
	fmt.Fprintln(t.Out, "The cluster is given back.")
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
