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
	batchv1 "k8s.io/api/batch/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plan/removal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

// Command is the first argument that makes hco-operator a hook.
const Command = "helm-hook"

// Main runs the hook that the arguments name, and exits if it fails.
func Main(args []string) {
	fs := flag.NewFlagSet(Command, flag.ExitOnError)
	namespace := fs.String("namespace", kube.DefaultNamespace, "The namespace of the release.")
	timeout := fs.Duration("timeout", 4*time.Minute, "How long to wait before failing with the cause.")
	var installed peerList
	fs.Var(&installed, "peer", "A peer that the release has installed, as JSON. An uninstall removes it once it serves nothing.")
	_ = fs.Parse(args) // It exits on an error.

	ctrl.SetLogger(logr.Discard())
	ctx, cancel := context.WithTimeoutCause(ctrl.SetupSignalHandler(), *timeout, fmt.Errorf("time ran out after %s", *timeout))
	err := plan.Bound(ctx, func() error { return run(ctx, *namespace, installed, fs.Args()) })
	cancel()
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, namespace string, installed peerList, args []string) error {
	config, err := ctrl.GetConfig()
	if err != nil {
		return err
	}
	c, err := cluster.Connect(ctx, config, fieldManager)
	if err != nil {
		return err
	}
	runner := plan.Runner{Client: c, Progress: func(line string) { fmt.Println(line) }}
	switch {
	case len(args) == 2 && (args[0] == "apply" || args[0] == "mend"):
		wanted, err := readValues(args[1], namespace)
		if err != nil {
			return err
		}
		a := application{wanted, manager.Version(), component.ExpectedVersions(os.Getenv)}
		if args[0] == "mend" {
			a.mend(ctx, c)
			return nil
		}
		return runner.Run(ctx, a.query(), a.plan)
	case len(args) > 1 && (args[0] == "uninstall" || args[0] == "uninstall-operators"):
		// Helm leaves the Jobs of the other hooks behind if they have failed.
		jobs := plan.Named(kube.NewKind(batchv1.SchemeGroupVersion, "Job"), namespace, "keelson-hook", "keelson-hook-mend")
		release := removal.Release{OwnsStack: args[0] == "uninstall", Operators: args[1:], Leftovers: jobs}
		if err := runner.Run(ctx, release.Query(namespace), release.Plan); err != nil || len(installed) == 0 {
			return err
		}
		return runner.Run(ctx, installed.query(), installed.plan)
	}
	return errors.New("usage: " + Command + " [flags] apply FILE | mend FILE | uninstall OPERATORS | uninstall-operators OPERATORS")
}
