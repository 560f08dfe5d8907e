// Package helmhook is what the Jobs of the Helm chart run: the steps that Helm cannot take itself.
package helmhook

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Command is the first argument that makes hco-operator a hook.
const Command = "helm-hook"

const pollInterval = 500 * time.Millisecond

type hook struct {
	client    client.Client
	namespace string
}

// Main runs the hook that the arguments name, and exits if it fails.
func Main(args []string) {
	fs := flag.NewFlagSet(Command, flag.ExitOnError)
	namespace := fs.String("namespace", kube.DefaultNamespace, "The namespace of the release.")
	timeout := fs.Duration("timeout", 4*time.Minute, "How long to wait before failing with the cause.")
	_ = fs.Parse(args) // It exits on an error.

	ctrl.SetLogger(logr.Discard())
	if err := run(*namespace, *timeout, fs.Args()); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(namespace string, timeout time.Duration, args []string) error {
	ctx, cancel := context.WithTimeout(ctrl.SetupSignalHandler(), timeout)
	defer cancel()
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	c, err := client.New(config, client.Options{Scheme: runtime.NewScheme()})
	if err != nil {
		return err
	}
	h := hook{client: c, namespace: namespace}
	switch {
	case len(args) == 2 && args[0] == "apply":
		return h.apply(ctx, args[1])
	case len(args) == 2 && args[0] == "mend":
		return h.mend(ctx, args[1])
	case len(args) > 1 && args[0] == "uninstall":
		return h.uninstall(ctx, args[1:])
	case len(args) > 1 && args[0] == "uninstall-operators":
		return h.uninstallOperators(ctx, args[1:])
	default:
		return errors.New("usage: " + Command + " [flags] apply FILE | mend FILE | uninstall OPERATORS | uninstall-operators OPERATORS")
	}
}

// await calls check until it returns nil, and prints each new reason to go on waiting.
func await(ctx context.Context, goal string, check func() error) error {
	var reason string
	for {
		err := check()
		if err == nil {
			return nil
		}
		// A request that the deadline cut short says less than the one before it.
		if ctx.Err() == nil && err.Error() != reason {
			reason = err.Error()
			fmt.Printf("waiting for %s: %s\n", goal, reason)
		}
		select {
		case <-ctx.Done():
			return fmt.Errorf("gave up waiting for %s: %s: %w", goal, reason, ctx.Err())
		case <-time.After(pollInterval):
		}
	}
}
