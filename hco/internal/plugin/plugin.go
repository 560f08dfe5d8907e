package plugin

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

const (
	fieldManager = install.FieldManager
	// requestTimeout stands in for kubectl's default, which is to wait for ever.
	requestTimeout = 20 * time.Second
)

// plugin is what all commands share.
type plugin struct {
	genericiooptions.IOStreams
	flags *genericclioptions.ConfigFlags
	limit timeLimit
	// These are the values of the flags that several commands have.
	output      output
	yes, dryRun bool
	// home is the namespace in which operators were found, or "".
	home string
}

func newPlugin(streams genericiooptions.IOStreams) *plugin {
	return &plugin{IOStreams: streams, flags: genericclioptions.NewConfigFlags(false)}
}

// showContext gives the commands that are advised the context that this one was given,
// and has one that writes say where.
func (p *plugin) showContext(does effect) error {
	if flags := contextFlags(p.flags); flags != "" {
		p.ErrOut = contextWriter{Writer: p.ErrOut, Flags: flags}
		if does != printsData {
			p.Out = contextWriter{Writer: p.Out, Flags: flags, Format: string(p.output)}
		}
	}
	if does != writes {
		return nil
	}
	where, err := describeContext(p.flags)
	if err != nil {
		return failed(err)
	}
	p.note(where)
	return nil
}

func painterFor(out io.Writer) terminal.Painter { return terminal.PainterFor(unwrapped(out)) }

// namespace ignores the context's own, which is where the user works and not where the operators run.
// It asks the cluster until it has an answer.
func (p *plugin) namespace(ctx context.Context, c client.Reader) string {
	if *p.flags.Namespace == "" && p.home == "" {
		p.home, _ = cluster.FindNamespace(ctx, c) // The command's own next request will meet the same error, and report it.
	}
	return cmp.Or(*p.flags.Namespace, p.home, kube.DefaultNamespace)
}

// connect makes no request.
func (p *plugin) connect(ctx context.Context) (*cluster.Client, error) {
	config, err := p.flags.ToRESTConfig()
	if err != nil {
		return nil, failed(fmt.Errorf("read the kubeconfig: %w", err))
	}
	config.Timeout = cmp.Or(config.Timeout, requestTimeout)
	c, err := cluster.Connect(ctx, config, fieldManager)
	return c, failed(err)
}

// withClient returns the action of a command that begins by connecting.
func (p *plugin) withClient(run func(context.Context, *cluster.Client) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, _ []string) error {
		c, err := p.connect(cmd.Context())
		if err != nil {
			return err
		}
		return failed(run(cmd.Context(), c))
	}
}

// runner returns one that prints its progress.
func runner(c *cluster.Client, progress io.Writer) plan.Runner {
	return plan.Runner{Client: c, Progress: func(line string) { fmt.Fprintln(progress, terminal.Text(line)) }}
}

// consentFlags gives a command the flags --yes and --dry-run.
func (p *plugin) consentFlags(cmd *cobra.Command, dryRunUsage string) {
	cmd.Flags().BoolVarP(&p.yes, "yes", "y", false, "Do not ask")
	cmd.Flags().BoolVar(&p.dryRun, "dry-run", false, dryRunUsage)
}

var errNoRoomToAsk = errors.New("--output leaves no room for a question, so it needs --yes or --dry-run")

// wouldSpoilOutput reports whether a question would end up inside a document for a program.
func (p *plugin) wouldSpoilOutput() bool { return p.output != "" && !p.yes && !p.dryRun }

// confirm asks the user unless --yes was given, and returns an error that says what follows from a no.
func (p *plugin) confirm(ctx context.Context, otherwise string) error {
	if p.yes {
		return nil
	}
	defer p.limit.suspend()()
	fmt.Fprint(p.Out, "Go ahead? [y/N] ")
	answer, _ := plan.Abandonable(ctx, func() (string, error) { return bufio.NewReader(p.In).ReadString('\n') })
	switch {
	case ctx.Err() != nil:
		return refused("%w, so %s", context.Cause(ctx), otherwise)
	case !slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answer))):
		return refused("%s", otherwise)
	}
	return nil
}

func (p *plugin) note(text string) { fmt.Fprintln(p.ErrOut, terminal.Text(text)) }

// notes prints each text after a word such as "warning".
func (p *plugin) notes(word string, texts []string) {
	for _, text := range texts {
		p.note(word + ": " + text)
	}
}
