// Package plugin is the kubectl plugin. Each command is a file here, and has its logic in a package below.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"k8s.io/cli-runtime/pkg/genericiooptions"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

// effect says what a command does, as far as that concerns all commands alike.
type effect int

const (
	// printsData prints manifests, logs or the like, which must stay as they are.
	printsData effect = iota
	// advises prints commands for the user to run.
	advises
	// writes may change the cluster, and advises too.
	writes
)

type command struct {
	build func(*plugin) *cobra.Command
	does  effect
}

// groups are in the order of --help.
var groups = []struct {
	title    string
	commands []command
}{
	{"Install and remove:", []command{
		{checkCommand, advises}, {installCommand, writes}, {testCommand, writes}, {imagesCommand, printsData},
		{takeoverCommand, writes}, {uninstallCommand, writes}, {pruneCommand, writes}, {pollCommand, writes},
	}},
	{"Configure:", []command{
		{diffCommand, printsData}, {historyCommand, printsData}, {rollbackCommand, writes}, {renderCommand, printsData},
		{convertCommand, printsData}, {pauseCommand, writes}, {resumeCommand, writes}, {exportCommand, printsData},
	}},
	{"Look after nodes:", []command{
		{nodesCommand, advises}, {drainCommand, writes}, {uncordonCommand, writes}, {failoverCommand, writes},
	}},
	{"Observe:", []command{
		{statusCommand, advises}, {waitCommand, advises}, {logsCommand, printsData}, {eventsCommand, printsData},
		{dumpCommand, printsData}, {versionCommand, advises},
	}},
}

// Run runs a command line, and returns its exit status. It returns within a second of the end of ctx, or of --timeout.
func Run(ctx context.Context, args []string, streams genericiooptions.IOStreams) int {
	// The libraries' own logs would repeat our errors, with the cluster's text unescaped.
	log.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	limited, end := context.WithCancelCause(cluster.WithClock(ctx))
	defer end(nil)
	p := newPlugin(streams)
	p.limit.end = end
	root := newRoot(p)
	root.SetArgs(args[1:])
	// kubectl completes a plugin's arguments by running a program of this name, which may be a link to ours.
	if strings.HasPrefix(filepath.Base(args[0]), "kubectl_complete-") {
		root.SetArgs(append([]string{cobra.ShellCompRequestCmd}, args[1:]...))
	}

	err := plan.Bound(limited, func() error { return root.ExecuteContext(limited) })
	if err == nil {
		return 0
	}
	result, _ := errors.AsType[exit](mistaken(limited, err))
	if result.status == exitUnreachable && ctx.Err() != nil { // The user has cut the request short.
		result = exit{status: exitNo, cause: context.Cause(ctx)}
	}
	if result.cause != nil {
		fmt.Fprintln(p.ErrOut, "error:", terminal.Lines(result.Error()))
	}
	return result.status
}

func newRoot(p *plugin) *cobra.Command {
	root := &cobra.Command{
		Use:           "kubectl-hco",
		Short:         "Install, inspect and remove a Keelson virtualization stack",
		Annotations:   map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl hco"},
		Version:       manager.Version(),
		SilenceUsage:  true,
		SilenceErrors: true,
	}
	root.SetIn(p.In)
	root.SetOut(p.Out)
	root.SetErr(p.ErrOut)
	p.flags.AddFlags(root.PersistentFlags())
	root.Flag("namespace").Usage = "The namespace of the operators (default: where they are installed, or else " + kube.DefaultNamespace + ")"
	for _, group := range groups {
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title})
		for _, command := range group.commands {
			cmd := command.build(p)
			cmd.GroupID = group.title
			if cmd.Flag("timeout") == nil {
				timeoutFlag(cmd, 0)
			}
			cmd.PersistentPreRunE = func(cmd *cobra.Command, _ []string) error {
				if err := p.limit.start(cmd); err != nil {
					return err
				}
				return p.showContext(command.does)
			}
			root.AddCommand(cmd)
		}
	}
	return root
}
