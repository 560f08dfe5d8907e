package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/plugin/removal"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// stepInterval gives the API server and the operators time to act on what was just done.
const stepInterval = 300 * time.Millisecond

type uninstaller struct {
	*plugin
	removal.Options
	cluster      removal.Cluster
	dryRun, yes  bool
	verbose      bool
	timeout      time.Duration
	timeoutGiven bool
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
		RunE: func(cmd *cobra.Command, _ []string) error {
			u.timeoutGiven = cmd.Flags().Changed("timeout")
			return u.run(cmd.Context())
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&u.dryRun, "dry-run", false, "Show the plan, and change nothing")
	flags.BoolVar(&u.verbose, "verbose", false, "Name the stack's own objects too, which are otherwise counted")
	flags.BoolVarP(&u.yes, "yes", "y", false, "Do not ask")
	flags.BoolVar(&u.RemoveWorkloads, "remove-workloads", false, "Destroy virtual machines, DataVolumes with their disks, and your DataSources and crons")
	flags.BoolVar(&u.DeleteGoldenNamespace, "delete-golden-namespace", false, "Also delete "+sspv1.GoldenImagesNamespace+", with all that is in it")
	flags.DurationVar(&u.timeout, "timeout", 2*time.Minute, "How long to wait for what others hold; by default, virtual machines' grace periods are added")
	return cmd
}

func (u *uninstaller) run(ctx context.Context) error {
	c, kinds, err := u.connectWithDiscovery()
	if err != nil {
		return err
	}
	u.cluster = removal.Cluster{Client: c, Discovery: kinds, Namespace: u.namespace()}
	if err := u.checkWhoseStack(ctx); err != nil {
		return err
	}
	state, err := u.cluster.Observe(ctx)
	if err != nil {
		return unreachable(err)
	}
	steps := removal.Plan(state, u.Options)
	if err := u.show(ctx, state, steps); err != nil || len(steps) == 0 {
		return err
	}
	if err := u.guard(ctx, state); err != nil || u.dryRun {
		return err
	}
	if !u.yes && !u.confirmed(ctx) {
		return exit{status: exitNo, cause: errors.New("nothing was changed")}
	}
	if u.RemoveWorkloads && !u.timeoutGiven {
		grace, err := workloads.LongestGracePeriod(ctx, u.cluster.Client)
		if err != nil && !errors.As(err, &kube.UnservedError{}) {
			return unreachable(err)
		}
		u.timeout += grace
	}
	u.saveSettings(ctx, state)
	return u.carryOut(ctx)
}

// saveSettings saves an edit that a dead hco-operator has not seen. A failure only warns, since nothing may wedge the last resort.
func (u *uninstaller) saveSettings(ctx context.Context, state removal.State) {
	if state.HyperConverged == nil {
		return
	}
	if err := history.Save(ctx, u.cluster.Client, state.HyperConverged); err != nil {
		u.note("warning: the last settings may be missing from the history: " + cmp.Or(errors.Unwrap(err), err).Error())
	}
}

// checkWhoseStack refuses a stack whose operator would only look dead from here.
func (u *uninstaller) checkWhoseStack(ctx context.Context) error {
	namespace, err := u.cluster.InstalledElsewhere(ctx)
	if err != nil {
		return unreachable(err)
	}
	meant := u.cluster
	meant.Namespace = cmp.Or(namespace, u.cluster.Namespace)
	operator, err := meant.RunByUpstream(ctx)
	switch {
	case err != nil:
		return unreachable(err)
	case operator != "":
		return exit{status: exitNo, cause: fmt.Errorf("upstream's HCO runs this stack, as %s, so nothing was changed: "+
			"check that this is the cluster that you mean, and remove upstream in the way that it was installed", operator)}
	case namespace != "":
		return exit{status: exitNo, cause: fmt.Errorf("the stack is not installed in the namespace %s: give -n %s", u.cluster.Namespace, namespace)}
	}
	return nil
}

func (u *uninstaller) show(ctx context.Context, state removal.State, steps []removal.Step) error {
	casualties, err := u.cluster.FindCasualties(ctx, state, steps, u.Options)
	if err != nil {
		return unreachable(err)
	}
	if unlisted := errors.Join(state.Unlisted, casualties.Unlisted); unlisted != nil {
		u.note("warning: these kinds could not be searched, so the lists may lack their objects: " + unlisted.Error())
	}
	if len(steps) == 0 {
		fmt.Fprintln(u.Out, "Nothing of the stack is left.")
	}
	u.printList("Yours, and DESTROYED:", removal.Names(casualties.Users))
	golden := removal.Names(casualties.InGoldenNamespace)
	switch {
	case state.NeedsGoldenNamespace():
		u.printList("The namespace "+sspv1.GoldenImagesNamespace+" stays, for the other SSP resource. It holds:", golden)
	case u.DeleteGoldenNamespace:
		u.printList("DESTROYED with the namespace "+sspv1.GoldenImagesNamespace+":", golden)
	default:
		u.printList("The namespace "+sspv1.GoldenImagesNamespace+" stays, unless you give --delete-golden-namespace. It holds:", golden)
	}
	var foreign []string
	for _, obj := range state.Foreign {
		foreign = append(foreign, kube.Name(obj.GetKind(), obj))
	}
	u.printList("Someone else's, and left alone:", foreign)
	u.printList("Labelled as ours with nothing to prove it, such as copies, and left alone:", removal.Names(casualties.Spared))

	plan, stock := removal.Summarize(steps), removal.Count(casualties.Stock)
	if u.verbose {
		plan, stock = removal.Describe(steps), removal.Names(casualties.Stock)
	}
	u.printList("The plan:", plan)
	u.printList("The stack's own, which go with their CRDs:", stock)
	return nil
}

// guard is asked before every step, since a workload may appear at any time. With all of ours gone, it has nothing to protect.
func (u *uninstaller) guard(ctx context.Context, state removal.State) error {
	if u.RemoveWorkloads || state.HyperConverged == nil && len(state.Components) == 0 && len(state.Owned) == 0 {
		return nil
	}
	found, err := losses.Workloads(ctx, u.cluster.Client, state.Spec())
	if errors.As(err, &kube.UnservedError{}) {
		return exit{status: exitNo, cause: fmt.Errorf("workloads may exist: %w; serve that version again", err)}
	}
	if err != nil {
		return unreachable(err)
	}
	if len(found) > 0 {
		return exit{status: exitNo, cause: fmt.Errorf("workloads exist: %s; delete them, or give --remove-workloads", found)}
	}
	return nil
}

// carryOut plans afresh before each round, so it does not matter who did what, or whether an earlier run was cut short.
func (u *uninstaller) carryOut(ctx context.Context) error {
	writer, err := removal.NewWriter(u.cluster.Client, fieldManager)
	if err != nil {
		return err
	}
	for deadline := time.Now().Add(u.timeout); ; time.Sleep(stepInterval) {
		state, err := u.cluster.Observe(ctx)
		if err != nil {
			return unreachable(err)
		}
		steps := removal.Plan(state, u.Options)
		if len(steps) == 0 {
			fmt.Fprintln(u.Out, "The stack is removed. Its operators and their own CRDs go by the way that they were installed.")
			return nil
		}
		if err := u.guard(ctx, state); err != nil {
			return err
		}
		ready := slices.DeleteFunc(slices.Clone(steps), func(s removal.Step) bool { return !s.Ready })
		failures, late := writer.Take(ctx, ready).Messages(), time.Since(deadline)
		// Steps that succeed may go on past the deadline, but only for as long again: something may be undoing them.
		if progressing := len(ready) > 0 && len(failures) == 0; late > 0 && !progressing || late > u.timeout {
			u.printList("Still to do:", removal.Describe(steps))
			summary := fmt.Sprintf("not finished after %s; run it again once those can go on", u.timeout)
			return exit{status: exitNo, cause: errors.New(strings.Join(slices.Insert(failures, 0, summary), "\n"))}
		}
	}
}

func (u *uninstaller) printList(heading string, items []string) {
	if len(items) > 0 {
		fmt.Fprintln(u.Out, heading)
	}
	for _, item := range items {
		fmt.Fprintln(u.Out, " ", terminal.Text(item))
	}
}
