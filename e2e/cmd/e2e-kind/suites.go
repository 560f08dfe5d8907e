package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"keelson.dev/e2e/internal/kindenv"
)

// suiteTimeout is for a test that hangs outside the harness, whose own waits are all bounded.
const suiteTimeout = time.Hour

// suite is the compiled tests of one package.
type suite struct {
	binary string
	dir    string
}

// findSuites goes by the source, so that it neither runs a stale binary nor overlooks a missing one.
func findSuites(root string) ([]suite, error) {
	var suites []suite
	err := filepath.WalkDir(filepath.Join(root, "e2e"), func(path string, _ fs.DirEntry, err error) error {
		dir := filepath.Dir(path)
		s := suite{binary: filepath.Join(kindenv.BuildDir(root), "tests", filepath.Base(dir)+".test"), dir: dir}
		if err != nil || !strings.HasSuffix(path, "_test.go") || slices.Contains(suites, s) {
			return err
		}
		if _, err := os.Stat(s.binary); err != nil {
			return fmt.Errorf("%w: run 'make e2e-build'", err)
		}
		suites = append(suites, s)
		return nil
	})
	return suites, err
}

// runSuites runs one test at a time, since they share the cluster, and goes on after a failure.
func runSuites(ctx context.Context, suites []suite, pattern string) error {
	var (
		results tally
		errs    []error
		start   = time.Now()
	)
	for _, s := range suites {
		cmd := exec.CommandContext(ctx, s.binary, "-test.v", "-test.parallel=1", "-test.timeout="+suiteTimeout.String(), "-test.run="+pattern)
		cmd.Dir = s.dir
		cmd.Env = append(os.Environ(), kindenv.EnvVar+"=true")
		cmd.Stdout, cmd.Stderr = io.MultiWriter(os.Stdout, &results), os.Stderr
		if err := cmd.Run(); err != nil {
			errs = append(errs, fmt.Errorf("%s: %w", filepath.Base(s.binary), err))
		}
	}
	log.Printf("in %s: %s", time.Since(start).Round(time.Second), &results)
	if len(errs) == 0 && len(results.leaves()) == 0 {
		return fmt.Errorf("no test matches %q", pattern)
	}
	return errors.Join(errs...)
}
