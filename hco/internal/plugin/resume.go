package plugin

import (
	"context"
	"slices"

	"github.com/spf13/cobra"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/plugin/preview"
)

func resumeCommand(p *plugin) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "resume [COMPONENT]",
		Short: "End a pause, after showing what that will undo",
		Long: `End the pause of one component, or every pause. It first shows what will be undone or applied, and asks.
Exits 0 once the pause has ended, 1 if you decline or that is not confirmed in time, and 2 if the cluster cannot be asked.`,
		Example: `  # See what would be undone
  kubectl hco resume --dry-run

  # End the pause of KubeVirt, with no question
  kubectl hco resume kubevirt --yes`,
		Args: cobra.MaximumNArgs(1), ValidArgs: scopeNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			scope, err := scopeOf(args)
			if err != nil {
				return err
			}
			if p.wouldSpoilOutput() {
				return errNoRoomToAsk
			}
			return p.resume(cmd.Context(), scope)
		},
	}
	p.consentFlags(cmd, "Only show what would be undone")
	timeoutFlag(cmd, answerTimeout)
	p.outputFlag(cmd)
	return cmd
}

func (p *plugin) resume(ctx context.Context, scope string) error {
	c, hc, err := p.hyperConverged(ctx)
	if err != nil {
		return err
	}
	pauses := pause.InForce(hc, cluster.Now(ctx))
	if whole := pauses.Of(pause.All); whole != nil && scope != pause.All {
		return refused("%s, which includes %s; to end that: %s", whole, scope, whole.ResumeCommand())
	}
	resumes := func(kind string) bool { return pauses.Of(kind) != nil && (scope == pause.All || scope == kind) }
	endsAPause := slices.ContainsFunc(pause.Scopes(), resumes)

	report, err := preview.ReportOn(ctx, c, hc, resumes)
	switch {
	case !endsAPause:
		report.Notes = append(report.Notes, "the HyperConverged has no such pause in force")
	case err != nil: // A broken component or spec must not keep anyone from ending a pause.
		report.Notes = append(report.Notes, "not every change can be shown: "+hc.Wording().Text(err.Error()))
	case len(report.Changes) == 0:
		report.Notes = append(report.Notes, "no component's resource will change")
	}
	report.Notes = append(pausedLines(hc, scope), report.Notes...)
	p.printReport(report)
	if p.dryRun {
		return nil
	}
	if endsAPause {
		if err := p.confirm(ctx, "the pause goes on"); err != nil {
			return err
		}
	}

	err = removePauses(ctx, c, hc, scope)
	if err != nil || !endsAPause {
		return err
	}
	err = p.awaitComponents(ctx, c, "resume", func(line hcov1.ComponentStatus) bool { return !resumes(line.Name) || line.PausedUntil == nil })
	if err == nil {
		p.note("Resumed. To follow the repairs: kubectl hco wait")
	}
	return err
}

// pausedLines quotes the status on what is paused. Only SSP knows which of its own objects it will repair.
func pausedLines(hc stored.HyperConverged, scope string) (lines []string) {
	for _, line := range hc.Status.Components {
		switch {
		case scope != pause.All && scope != line.Name:
		case line.PausedUntil != nil && line.Message != "":
			lines = append(lines, line.Message)
		case line.State == hcov1.ComponentPaused: // Its own annotation has paused it, and that is not ours to remove.
			lines = append(lines, line.Message+"; "+line.Next)
		}
	}
	return lines
}

// removePauses removes the annotation of a scope. For the whole stack it removes them all, also those that have ended or have a mistake.
func removePauses(ctx context.Context, c client.Client, hc stored.HyperConverged, scope string) error {
	removed := map[string]any{}
	for _, key := range pause.Annotations(hc) {
		if scope == pause.All || key == pause.Annotation(scope) {
			removed[key] = nil
		}
	}
	if len(removed) == 0 {
		return nil
	}
	return patchAnnotations(ctx, c, hc, removed)
}
