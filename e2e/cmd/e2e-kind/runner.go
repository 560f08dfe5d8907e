package main

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"time"

	"keelson.dev/e2e/internal/kindenv"
	"keelson.dev/tools/sandbox"
)

const cleanUpTimeout = 2 * time.Minute

// runner takes the cluster through one run of the suite.
type runner struct {
	options
	root    string
	cluster kindenv.Cluster
}

func (r runner) run(ctx context.Context) (err error) {
	// First what can fail at once, before a cluster is paid for.
	suites, err := findSuites(r.root)
	if err != nil {
		return err
	}
	for _, path := range append([]string{kindenv.Current.Manifest(r.root)}, r.archives...) {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%w: run 'make e2e-build'", err)
		}
	}
	exists, err := r.cluster.Exists(ctx)
	if err != nil {
		return err
	}

	defer func() {
		if ctx.Err() != nil {
			err = context.Cause(ctx)
		} else if err != nil {
			r.saveLogs(ctx)
		}
		err = errors.Join(err, r.release(context.WithoutCancel(ctx)))
	}()
	if exists && r.keep {
		err = r.reuse(ctx)
	} else {
		err = r.create(ctx)
	}
	if err != nil {
		return err
	}
	if err := r.install(ctx); err != nil {
		return err
	}
	return runSuites(ctx, suites, r.pattern)
}

func (r runner) create(ctx context.Context) error {
	log.Printf("creating the cluster %s", r.cluster.Name)
	if err := r.cluster.Delete(ctx); err != nil { // an earlier run may have left it
		return err
	}
	return r.cluster.Create(ctx, r.nodeImage)
}

// reuse ends the old pods: a new build has the same tags, so nothing else would replace them.
func (r runner) reuse(ctx context.Context) error {
	log.Printf("reusing the cluster %s", r.cluster.Name)
	return r.cluster.Kubectl(ctx, nil, "delete", "deployments,replicasets,pods", "--all", "--namespace="+sandbox.Namespace)
}

func (r runner) install(ctx context.Context) error {
	log.Printf("loading %d images", len(r.archives))
	for _, archive := range r.archives {
		if err := r.cluster.LoadImage(ctx, archive); err != nil {
			return err
		}
	}
	log.Print("applying install.yaml")
	return r.cluster.Apply(ctx, kindenv.Current.Manifest(r.root))
}

// saveLogs only warns of its own errors, which would hide the failure that the logs are about.
func (r runner) saveLogs(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, cleanUpTimeout)
	defer cancel()
	dir := filepath.Join(r.root, "artifacts", time.Now().Format("kind-20060102-150405"))
	log.Printf("saving the cluster's logs in %s", dir)
	if err := r.cluster.ExportLogs(ctx, dir); err != nil {
		log.Printf("some logs are missing: %v", err)
	}
}

func (r runner) release(ctx context.Context) error {
	if r.keep {
		log.Printf("keeping the cluster until 'make e2e-kind-delete'; to look at it: export KUBECONFIG=%s", r.cluster.Kubeconfig())
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, cleanUpTimeout)
	defer cancel()
	log.Printf("deleting the cluster %s", r.cluster.Name)
	return r.cluster.Delete(ctx)
}
