package plugin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	corev1client "k8s.io/client-go/kubernetes/typed/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/logs"
	"keelson.dev/hco/internal/plugin/terminal"
)

func logsCommand(p *plugin) *cobra.Command {
	var opts corev1.PodLogOptions
	var all bool
	var since time.Duration
	var tail int64
	defaultPrograms := append(cluster.OperatorNames(), "virt-operator")
	cmd := &cobra.Command{
		Use:   "logs [PROGRAM...]",
		Short: "Print the logs of the operators, or of other programs of the stack",
		Long: `Print the logs of the operators, in whichever namespaces they run. Each line begins with its pod and container.
Name programs to see others, such as virt-handler, virt-controller, cdi-deployment or importer.
Exits 1 if there is no such pod or a log could not be read, and 2 if the cluster cannot be asked.`,
		Example: `  # What the operators have said in the last ten minutes
  kubectl hco logs --since 10m

  # Why hco-operator crashed
  kubectl hco logs hco-operator --previous

  # Follow an import
  kubectl hco logs importer cdi-deployment --follow`,
		ValidArgs: append(defaultPrograms, "virt-api", "virt-controller", "virt-handler", "virt-template-validator", "cdi-deployment", "importer"),
		RunE: func(cmd *cobra.Command, programs []string) error {
			switch {
			case since < 0:
				return errors.New("--since must not be negative")
			case all && len(programs) > 0:
				return errors.New("name programs, or give --all, but not both")
			case !all && len(programs) == 0:
				programs = defaultPrograms
			}
			if since > 0 {
				opts.SinceSeconds = new(int64(max(since, time.Second).Seconds()))
			}
			if tail >= 0 && (since == 0 || cmd.Flags().Changed("tail")) {
				opts.TailLines = &tail
			}
			return p.printLogs(cmd.Context(), programs, opts)
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "Every program of the stack")
	cmd.Flags().BoolVarP(&opts.Follow, "follow", "f", false, "Go on until interrupted, also with new pods and after restarts")
	cmd.Flags().BoolVarP(&opts.Previous, "previous", "p", false, "The run before each container's last restart")
	cmd.Flags().DurationVar(&since, "since", 0, "All lines of this last while, such as 10m")
	cmd.Flags().Int64Var(&tail, "tail", 100, "How many of each container's last lines, or -1 for all")
	cmd.MarkFlagsMutuallyExclusive("follow", "previous")
	return cmd
}

// logPrinter prints the logs of some programs, or of all if it names none.
type logPrinter struct {
	*plugin
	api      corev1client.PodsGetter
	where    cluster.Footprint
	programs []string
	opts     corev1.PodLogOptions

	// mu keeps the lines of several streams apart.
	mu sync.Mutex
}

func (p *plugin) printLogs(ctx context.Context, programs []string, opts corev1.PodLogOptions) error {
	c, where, err := p.findFootprint(ctx)
	if err != nil {
		return err
	}
	config := c.Config
	if opts.Follow {
		config = c.Streaming
	}
	api, err := corev1client.NewForConfig(config)
	if err != nil {
		return failed(err)
	}
	printer := &logPrinter{plugin: p, api: api, where: where, programs: programs, opts: opts}
	if opts.Follow {
		printer.stream(ctx, c)
		return nil
	}
	return printer.printOnce(ctx, c)
}

func (l *logPrinter) printOnce(ctx context.Context, c client.Reader) error {
	containers, gaps := l.containers(ctx, c)
	if len(containers) == 0 && len(gaps) > 0 {
		return failed(gaps[0])
	}
	if len(containers) == 0 {
		return refused("%s", l.nothingFound())
	}
	complete := len(gaps) == 0
	warnOf(l.note, gaps)
	for _, container := range containers {
		complete = l.print(ctx, container) && complete
	}
	if !complete {
		return exit{status: exitNo}
	}
	return nil
}

// stream starts on each run of a container once, and looks for new ones until ctx ends.
func (l *logPrinter) stream(ctx context.Context, c *cluster.Client) {
	var streams sync.WaitGroup
	defer streams.Wait()
	started, noteOnce := map[logs.Container]bool{}, l.noteOnce(ctx)
	for c := range c.Rounds(ctx) {
		containers, gaps := l.containers(ctx, c)
		warnOf(noteOnce, gaps)
		if len(containers) == 0 {
			noteOnce("waiting: " + l.nothingFound())
		}
		for _, container := range containers {
			container.HasPrevious = false // It changes within a run, when that crashes.
			if !started[container] {
				started[container] = true
				streams.Go(func() { l.print(ctx, container) })
			}
		}
	}
}

// containers returns those that have the log which is asked for.
func (l *logPrinter) containers(ctx context.Context, live client.Reader) (containers []logs.Container, gaps []error) {
	pods, gaps := l.where.Pods(ctx, live)
	for _, pod := range pods {
		if len(l.programs) == 0 || slices.Contains(l.programs, cluster.ProgramOf(pod)) {
			containers = append(containers, logs.Containers(pod)...)
		}
	}
	return slices.DeleteFunc(containers, func(c logs.Container) bool { return !c.HasLog || l.opts.Previous && !c.HasPrevious }), gaps
}

func (l *logPrinter) nothingFound() string {
	of, has := "the stack", "started"
	if len(l.programs) > 0 {
		of = strings.Join(l.programs, " or ")
	}
	if l.opts.Previous {
		has = "restarted"
	}
	return fmt.Sprintf("no container of %s has %s in the namespaces %s", of, has, strings.Join(l.where.All(), ", "))
}

func (l *logPrinter) print(ctx context.Context, container logs.Container) (ok bool) {
	prefix := terminal.PainterFor(l.Out)(terminal.Faint, container.String())
	err := container.Read(ctx, l.api, l.opts, func(line string) {
		l.mu.Lock()
		defer l.mu.Unlock()
		fmt.Fprintln(l.Out, prefix, line)
	})
	if err != nil && ctx.Err() == nil {
		l.note(fmt.Sprintf("warning: cannot read the log of %s: %v", container, err))
	}
	return err == nil
}
