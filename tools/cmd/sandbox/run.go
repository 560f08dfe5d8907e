package main

import (
	"context"
	"path/filepath"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
)

const suggestions = `
The stack is up. In another terminal, try:

  export KUBECONFIG=%s
  export PATH=%s:%s:$PATH

  kubectl hco status
  kubectl get hco,ssp,cdi
  kubectl get datasources,dataimportcrons -n kubevirt-os-images
  kubectl explain hco.spec
  kubectl delete ssp --all    # and see it come back

The logs are in %s. Ctrl-C stops it all.

`

// run installs the stack, and prints its status until it is interrupted.
func run(ctx context.Context, s *stack) error {
	if err := s.install(ctx); err != nil {
		return err
	}
	s.out.printf(suggestions, s.sandbox.Kubeconfig, s.opts.Binaries, filepath.Join(s.opts.Root, "bin"), s.opts.LogDir)

	err := wait.PollUntilContextCancel(ctx, time.Second, false, func(ctx context.Context) (bool, error) {
		_, err := s.observe(ctx)
		return false, err
	})
	if ctx.Err() != nil {
		return nil // Ctrl-C is the regular way out
	}
	return err
}
