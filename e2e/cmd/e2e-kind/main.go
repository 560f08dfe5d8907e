// Command e2e-kind runs the end-to-end suite on a kind cluster that it creates, and then deletes.
// It downloads and compiles nothing: 'make e2e-build' has.
//
//	e2e-kind [-run regexp] [-keep] image-archive...
//	e2e-kind -delete
package main

import (
	"context"
	"errors"
	"flag"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/tools/sandbox"
)

type options struct {
	pattern    string
	keep       bool
	deleteOnly bool
	nodeImage  string
	archives   []string
}

func main() {
	log.SetFlags(log.Ltime)
	var opts options
	flag.StringVar(&opts.pattern, "run", "", "Run only the tests that match, as in 'go test'.")
	flag.BoolVar(&opts.keep, "keep", false, "Use the cluster that an earlier run kept, if there is one, and keep it.")
	flag.BoolVar(&opts.deleteOnly, "delete", false, "Only delete the cluster that an earlier run kept.")
	flag.StringVar(&opts.nodeImage, "node-image", os.Getenv("KIND_NODE_IMAGE"), "The node's image, if not kind's default.")
	flag.Parse()
	opts.archives = flag.Args()

	if err := run(opts); err != nil {
		log.Fatal(err)
	}
}

func run(opts options) error {
	// SIGPIPE too, or a pager that quits would leave the cluster behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE)
	defer stop()

	root, err := sandbox.FindRoot()
	if err != nil {
		return err
	}
	lock := flock.New(filepath.Join(kindenv.BuildDir(root), "lock"))
	switch locked, err := lock.TryLock(); {
	case err != nil:
		return err
	case !locked:
		return errors.New("another run is using this checkout's cluster")
	}
	defer lock.Close()

	r := runner{options: opts, root: root, cluster: kindenv.ClusterOf(root)}
	if opts.deleteOnly {
		return r.cluster.Delete(ctx)
	}
	return r.run(ctx)
}
