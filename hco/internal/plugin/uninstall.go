package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plan/removal"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

type uninstaller struct {
	*plugin
	removal.Options
	verbose bool
}

func uninstallCommand(p *plugin) *cobra.Command {
	u := &uninstaller{plugin: p}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the stack, or finish a removal that is stuck, with or without its operators",
		Example: `  # See what would be removed
  kubectl hco uninstall --dry-run

  # Remove the stack, unless virtual machines or their disks exist
  kubectl hco uninstall`,
		Args: cobra.NoArgs,
		RunE: p.withClient(u.run),
	}
	flags := cmd.Flags()
	p.consentFlags(cmd, "Show the plan, and change nothing")
	flags.BoolVar(&u.verbose, "verbose", false, "Name the stack's own objects too, which are otherwise counted")
	flags.BoolVar(&u.RemoveWorkloads, "remove-workloads", false, "Destroy virtual machines, DataVolumes with their disks, and your DataSources and crons")
	flags.BoolVar(&u.DeleteGoldenNamespace, "delete-golden-namespace", false, "Also delete "+sspv1.GoldenImagesNamespace+", with all that is in it")
	timeoutFlag(cmd, 2*time.Minute)
	cmd.Flag("timeout").Usage += "; by default, virtual machines' grace periods are added"
	return cmd
}

func (u *uninstaller) run(ctx context.Context, c *cluster.Client) error {
	query := u.Query(u.namespace(ctx, c))
	if err := removal.CheckWhoseStack(ctx, c, query.Namespace); err != nil {
		return err
	}
	s, err := query.Observe(ctx, c)
	if errors.As(err, &kube.UnservedError{}) {
		return refused("%w", err)
	}
	if err != nil {
		return err
	}
	steps := u.Steps(s)
	affected, err := u.FindAffected(ctx, c, s, steps)
	if err != nil {
		return err
	}
	u.show(s.Owned, steps, affected)
	if len(steps) == 0 {
		return nil
	}
	err = removal.Guard(s)
	if err != nil || u.dryRun {
		return err
	}
	if err := u.confirm(ctx, "nothing was changed"); err != nil {
		return err
	}
	if err := u.prepare(ctx, c, s); err != nil {
		return err
	}
	return u.carryOut(ctx, c, query)
}

// prepare makes time for the machines to shut down, and saves an edit that a dead hco-operator has not seen.
func (u *uninstaller) prepare(ctx context.Context, c client.Client, s cluster.Snapshot) (err error) {
	var grace time.Duration
	if u.RemoveWorkloads && !u.limit.isGiven {
		grace, err = workloads.LongestGracePeriod(ctx, c)
	}
	if err != nil && !errors.As(err, &kube.UnservedError{}) {
		return err
	}
	u.limit.extend(grace)
	if s.HyperConverged == nil {
		return nil
	}
	if err := history.Save(ctx, c, s.HyperConverged); err != nil { // It only warns, since nothing may wedge the last resort.
		u.note("warning: the last settings may be missing from the history: " + cmp.Or(errors.Unwrap(err), err).Error())
	}
	return nil
}

func (u *uninstaller) show(owned cluster.Owned, steps []plan.Step, affected removal.Affected) {
	if unlisted := errors.Join(owned.Unlisted, affected.Unlisted); unlisted != nil {
		u.note("warning: these kinds could not be searched, so the lists may lack their objects: " + unlisted.Error())
	}
	if len(steps) == 0 {
		fmt.Fprintln(u.Out, "Nothing of the stack is left.")
	}
	u.printList("Yours, and DESTROYED:", plan.Names(affected.Users))
	golden := plan.Names(affected.InGoldenNamespace)
	switch {
	case owned.HasForeign("SSP"):
		u.printList("The namespace "+sspv1.GoldenImagesNamespace+" stays, for the other SSP resource. It holds:", golden)
	case u.DeleteGoldenNamespace:
		u.printList("DESTROYED with the namespace "+sspv1.GoldenImagesNamespace+":", golden)
	default:
		u.printList("The namespace "+sspv1.GoldenImagesNamespace+" stays, unless you give --delete-golden-namespace. It holds:", golden)
	}
	u.printList("Someone else's, and left alone:", plan.Names(owned.Foreign))
	u.printList("Labelled as ours with nothing to prove it, such as copies, and left alone:", plan.Names(affected.Spared))

	lines, stock := removal.Summarize(steps), removal.Count(affected.Stock)
	if u.verbose {
		lines, stock = removal.Describe(steps), plan.Names(affected.Stock)
	}
	u.printList("The plan:", lines)
	u.printList("The stack's own, which go with their CRDs:", stock)
}

func (u *uninstaller) carryOut(ctx context.Context, c *cluster.Client, query cluster.Query) error {
	err := runner(c, u.ErrOut).Run(ctx, query, u.Plan)
	if unfinished, ok := errors.AsType[plan.Unfinished](err); ok {
		u.printList("Still to do:", removal.Describe(unfinished.Steps))
		return fmt.Errorf("not finished: %w\nrun it again once that can go on", err)
	}
	if err == nil {
		fmt.Fprintln(u.Out, "The stack is removed. Its operators and their own CRDs go by the way that they were installed.")
	}
	return err
}

func (u *uninstaller) printList(heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintln(u.Out, heading)
	}
	for _, item := range items {
		fmt.Fprintln(u.Out, " ", terminal.Text(item))
	}
}
