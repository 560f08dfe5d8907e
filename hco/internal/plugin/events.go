package plugin

import (
	"context"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/logs"
	"keelson.dev/hco/internal/plugin/terminal"
)

type eventsOptions struct {
	warnings, watch bool
	since           time.Duration
}

func eventsCommand(p *plugin) *cobra.Command {
	var opts eventsOptions
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Print the events of the stack, its peers and its golden images, oldest first",
		Long: `Print the events in the namespaces of Keelson, KubeVirt, CDI and the golden images, oldest first.
Kubernetes usually keeps an event for an hour. Exits 1 if some could not be read, and 2 if the cluster cannot be asked.`,
		Example: `  # What has gone wrong lately
  kubectl hco events --warnings

  # Follow an upgrade
  kubectl hco events --since 1m --watch`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return p.printEvents(cmd.Context(), opts) },
	}
	p.outputFlag(cmd)
	cmd.Flags().BoolVar(&opts.warnings, "warnings", false, "Only warnings")
	cmd.Flags().BoolVarP(&opts.watch, "watch", "w", false, "Go on printing new events, until interrupted")
	cmd.Flags().DurationVar(&opts.since, "since", 0, "Only those of this last while, such as 10m")
	return cmd
}

func (p *plugin) printEvents(ctx context.Context, opts eventsOptions) error {
	c, where, err := p.findFootprint(ctx)
	if err != nil {
		return err
	}
	oldest, shown, noteOnce := cluster.Now(ctx).Add(-opts.since), map[logs.Event]bool{}, p.noteOnce(ctx)
	for c := range c.Rounds(ctx) {
		all, gaps := logs.Events(ctx, c, where.All())
		warnOf(noteOnce, gaps)
		fresh := []logs.Event{}
		for _, e := range all {
			if !shown[e] && (opts.since == 0 || e.Time.After(oldest)) && (!opts.warnings || e.Type == corev1.EventTypeWarning) {
				shown[e] = true
				fresh = append(fresh, e)
			}
		}
		if len(fresh) > 0 || !opts.watch {
			p.printResult(fresh, func() string { return logs.EventsText(fresh, terminal.PainterFor(p.Out)) })
		}
		switch {
		case opts.watch:
		case len(gaps) > 0:
			return exit{status: exitNo}
		case len(fresh) == 0:
			p.note("note: there is no such event")
			return nil
		default:
			return nil
		}
	}
	if opts.watch {
		return nil
	}
	return context.Cause(ctx)
}
