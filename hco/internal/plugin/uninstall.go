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
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// operatorsTime is for the operators' pods to end, each within its grace period.
const operatorsTime = time.Minute

type uninstaller struct {
	*plugin
	removal.Options
	verbose bool
}

func uninstallCommand(p *plugin) *cobra.Command {
	u := &uninstaller{plugin: p, Options: removal.Options{Installer: fieldManager}}
	cmd := &cobra.Command{
		Use:   "uninstall",
		Short: "Remove the stack, or finish a removal that is stuck, with or without its operators",
		Example: `  # See what would be removed
  kubectl hco uninstall --dry-run

  # Remove the stack, unless virtual machines or their disks exist
  kubectl hco uninstall

  # Also remove the operators that 'install' has put there, now or at any time after the stack
  kubectl hco uninstall --remove-operators`,
		Args: cobra.NoArgs,
		PreRunE: func(*cobra.Command, []string) error {
			if p.wouldSpoilOutput() {
				return errNoRoomToAsk
			}
			return nil
		},
		RunE: p.withClient(u.run),
	}
	flags := cmd.Flags()
	p.consentFlags(cmd, "Show the plan, and change nothing")
	flags.BoolVar(&u.verbose, "verbose", false, "Name the stack's own objects too, which are otherwise counted")
	flags.BoolVar(&u.RemoveWorkloads, "remove-workloads", false, "Destroy virtual machines, DataVolumes with their disks, and your DataSources and crons")
	flags.BoolVar(&u.DeleteGoldenNamespace, "delete-golden-namespace", false, "Also delete "+sspv1.GoldenImagesNamespace+", with all that is in it")
	flags.BoolVar(&u.RemoveOperators, "remove-operators", false, "Also remove the operators that 'install' has put there, with their CRDs and KubeVirt's node labels")
	p.outputFlag(cmd)
	timeoutFlag(cmd, 2*time.Minute)
	cmd.Flag("timeout").Usage += "; by default, virtual machines' grace periods are added, and a minute for the operators"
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
	if unlisted := errors.Join(s.Owned.Unlisted, affected.Unlisted); unlisted != nil {
		u.note("warning: these kinds could not be searched, so the lists may lack their objects: " + unlisted.Error())
	}
	report := u.newReport(s, steps, affected)
	if u.output == "" {
		fmt.Fprint(u.Out, report.text())
	} else {
		defer func() { u.printResult(report, nil) }() // A program gets one document, with the outcome.
	}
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
	return u.carryOut(ctx, c, query, report)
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
	if u.RemoveOperators && !u.limit.isGiven {
		grace += operatorsTime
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

func (u *uninstaller) carryOut(ctx context.Context, c *cluster.Client, query cluster.Query, report *uninstallReport) error {
	var kept []string
	err := runner(c, u.ErrOut).Run(ctx, query, func(s cluster.Snapshot) []plan.Step {
		kept = u.OperatorsKept(s)
		return u.Plan(s)
	})
	var outcome string
	unfinished, isCutShort := errors.AsType[plan.Unfinished](err)
	switch {
	case isCutShort:
		report.Remaining = removal.Describe(unfinished.Steps)
		outcome, err = listUnder("Still to do:", report.Remaining), fmt.Errorf("not finished: %w\nrun it again once that can go on", err)
	case err != nil:
	case u.RemoveOperators:
		report.Finished, report.OperatorsKept = true, kept
		outcome = "The stack is removed, and so are the operators that 'install' had put there. Their namespaces stay, with the history of your settings.\n" +
			listUnder(keptHeading, kept)
	default:
		report.Finished = true
		outcome = "The stack is removed. Its operators and their own CRDs go by the way that they were installed; after 'install', with --remove-operators.\n"
	}
	if u.output == "" {
		fmt.Fprint(u.Out, outcome)
	}
	return err
}
