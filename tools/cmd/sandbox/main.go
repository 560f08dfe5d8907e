// Command sandbox runs Keelson on a local control plane.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/tools/sandbox"
)

const usage = `Usage: sandbox COMMAND

  demo      Install the stack, tamper with it, and uninstall it
  run       Install the stack, and keep it up until Ctrl-C
  binaries  Print the folder with the control plane's programs, fetching them if need be
  helm      Print the path of helm, in the same way

Run it inside the repository, after 'make build'. To use Kubernetes programs of your own,
name their folder in $KEELSON_BINARIES.
`

var commands = map[string]func(context.Context) error{
	"demo":     func(ctx context.Context) error { return withStack(ctx, demo) },
	"run":      func(ctx context.Context) error { return withStack(ctx, run) },
	"binaries": printBinaries,
	"helm":     printHelm,
}

func main() {
	if len(os.Args) != 2 || commands[os.Args[1]] == nil {
		fmt.Fprint(os.Stderr, usage)
		os.Exit(2)
	}
	log.SetLogger(logr.Discard()) // without a logger, controller-runtime prints a stack trace

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := commands[os.Args[1]](ctx)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "sandbox:", err)
		os.Exit(1)
	}
}

func printHelm(ctx context.Context) error {
	path, err := sandbox.Helm(ctx, os.Stderr)
	if err == nil {
		fmt.Println(path)
	}
	return err
}

func printBinaries(ctx context.Context) error {
	root, err := sandbox.FindRoot()
	if err != nil {
		return err
	}
	dir, err := sandbox.Binaries(ctx, root, os.Stderr)
	if err != nil {
		return err
	}
	fmt.Println(dir)
	return nil
}
