package plugin

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericclioptions"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/home"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/serverclock"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/hco/internal/plugin/target"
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
	// home returns the namespace in which operators were found, or "". It asks the cluster until it has an answer.
	home func() string
}

func newPlugin(ctx context.Context, streams genericiooptions.IOStreams) *plugin {
	p := &plugin{IOStreams: streams, flags: genericclioptions.NewConfigFlags(false)}
	var found string
	p.home = func() string {
		if found != "" {
			return found
		}
		// The command's own next request will meet the same error, and report it.
		if c, err := p.connect(); err == nil {
			found, _ = home.Find(ctx, c)
		}
		return found
	}
	return p
}

// aim runs before each command. It gives the commands that are advised the context that this one was given,
// and has one that writes say where.
func (p *plugin) aim(cmd *cobra.Command, does effect) error {
	if flags := target.Flags(p.flags); flags != "" {
		p.ErrOut = target.Writer{Writer: p.ErrOut, Flags: flags}
		if does != printsData {
			p.Out = target.Writer{Writer: p.Out, Flags: flags, Format: formatOf(cmd)}
		}
	}
	if does != writes {
		return nil
	}
	where, err := target.Describe(p.flags)
	if err != nil {
		return unreachable(err)
	}
	p.note(where)
	return nil
}

func painterFor(out io.Writer) terminal.Painter { return terminal.PainterFor(target.Below(out)) }

func formatOf(cmd *cobra.Command) string {
	if flag := cmd.Flag("output"); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// namespace ignores the context's own, which is where the user works and not where the operators run.
func (p *plugin) namespace() string {
	if *p.flags.Namespace != "" {
		return *p.flags.Namespace
	}
	return cmp.Or(p.home(), kube.DefaultNamespace)
}

// connect returns a client that knows Kubernetes' own types. It makes no request.
func (p *plugin) connect() (client.Client, error) {
	config, err := p.config()
	if err != nil {
		return nil, err
	}
	c, err := client.New(config, client.Options{FieldOwner: fieldManager})
	if err != nil {
		return nil, unreachable(err)
	}
	return c, nil
}

// connectWithDiscovery is connect for a command that searches every kind.
func (p *plugin) connectWithDiscovery() (client.Client, discovery.DiscoveryInterface, error) {
	c, err := p.connect()
	if err != nil {
		return nil, nil, err
	}
	config, err := p.config()
	if err != nil {
		return nil, nil, err
	}
	kinds, err := discovery.NewDiscoveryClientForConfig(config)
	return c, kinds, err
}

func (p *plugin) config() (*rest.Config, error) {
	config, err := p.flags.ToRESTConfig()
	if err != nil {
		return nil, unreachable(err)
	}
	config.Timeout = cmp.Or(config.Timeout, requestTimeout)
	config.Wrap(serverclock.Transport)
	config.QPS, config.WarningHandlerWithContext = -1, rest.NoWarnings{}
	return config, nil
}

func (p *plugin) confirmed(ctx context.Context) bool {
	fmt.Fprint(p.Out, "Go ahead? [y/N] ")
	answer := make(chan string, 1)
	go func() { // A read cannot be interrupted.
		line, _ := bufio.NewReader(p.In).ReadString('\n')
		answer <- line
	}()
	select {
	case <-ctx.Done():
		return false
	case line := <-answer:
		return slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
	}
}

// refusedOrUnreachable gives its status to the error of a plan.
func refusedOrUnreachable(err error) error {
	switch {
	case err == nil:
		return nil
	case steps.IsRefusal(err):
		return exit{status: exitNo, cause: err}
	}
	return unreachable(err)
}

func refused(format string, args ...any) error {
	return exit{status: exitNo, cause: fmt.Errorf(format, args...)}
}

func unreachable(err error) error {
	return exit{status: exitUnreachable, cause: fmt.Errorf("cannot ask the cluster: %w", err)}
}
