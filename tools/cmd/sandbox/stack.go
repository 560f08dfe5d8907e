package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/tools/sandbox"
)

const (
	stepTimeout  = 2 * time.Minute
	pollInterval = 100 * time.Millisecond
)

var errInterrupted = errors.New("interrupted")

// stack is a sandbox with all three operators running.
type stack struct {
	sandbox *sandbox.Sandbox
	opts    sandbox.Options
	client  client.Client
	out     *printer
}

// withStack starts a stack, uses it and stops it. The logs are kept only after a failure.
func withStack(ctx context.Context, use func(context.Context, *stack) error) error {
	root, err := sandbox.FindRoot()
	if err != nil {
		return err
	}
	binaries, err := sandbox.Binaries(ctx, root, os.Stderr)
	if err != nil {
		return err
	}
	logDir, err := os.MkdirTemp("", "keelson-logs-")
	if err != nil {
		return err
	}
	s := &stack{
		opts: sandbox.Options{Root: root, Binaries: binaries, LogDir: logDir, Install: sandbox.Operators()},
		out:  newPrinter(os.Stdout),
	}
	if err = s.runSandbox(ctx, use); err != nil {
		if ctx.Err() == nil {
			return fmt.Errorf("%w\nThe logs are in %s", err, logDir)
		}
		err = errInterrupted
	}
	return errors.Join(err, os.RemoveAll(logDir))
}

func (s *stack) runSandbox(ctx context.Context, use func(context.Context, *stack) error) (err error) {
	s.out.heading("Start a control plane and the operators")
	if s.sandbox, err = sandbox.Start(ctx, s.opts); err != nil {
		return err
	}
	defer func() { err = errors.Join(err, s.sandbox.Stop()) }()
	s.out.event("etcd, kube-apiserver and kube-controller-manager are up at %s", s.sandbox.Config.Host)

	for _, op := range sandbox.Operators() {
		replica, err := s.sandbox.StartOperator(ctx, op, sandbox.ReplicaOptions{})
		if err != nil {
			return err
		}
		s.out.event("%s runs as process %d, under its own ServiceAccount", op.Name(), replica.PID())
	}

	scheme := runtime.NewScheme()
	if err := errors.Join(hcov1.AddToScheme(scheme), sspv1.AddToScheme(scheme)); err != nil {
		return err
	}
	if s.client, err = client.New(s.sandbox.Config, client.Options{Scheme: scheme}); err != nil {
		return err
	}
	return use(ctx, s)
}

func objectMeta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: sandbox.Namespace, Name: name}
}

func (s *stack) install(ctx context.Context) error {
	s.out.heading("Create a HyperConverged")
	if err := s.client.Create(ctx, &hcov1.HyperConverged{ObjectMeta: objectMeta(hcov1.Name)}); err != nil {
		return err
	}
	return s.awaitAvailable(ctx)
}

func (s *stack) awaitAvailable(ctx context.Context) error {
	return s.await(ctx, "the stack to be available", func(hco *hcov1.HyperConverged) (bool, error) {
		return hco != nil &&
			meta.IsStatusConditionTrue(hco.Status.Conditions, hcov1.ConditionAvailable) &&
			meta.IsStatusConditionFalse(hco.Status.Conditions, hcov1.ConditionProgressing), nil
	})
}

// await prints the status as it changes, until done. Done gets nil if there is no HyperConverged.
func (s *stack) await(ctx context.Context, what string, done func(*hcov1.HyperConverged) (bool, error)) error {
	err := wait.PollUntilContextTimeout(ctx, pollInterval, stepTimeout, true, func(ctx context.Context) (bool, error) {
		hco, err := s.observe(ctx)
		if err != nil {
			return false, err
		}
		return done(hco)
	})
	if err != nil {
		return fmt.Errorf("wait for %s: %w", what, err)
	}
	return nil
}

// observe prints what is new in the HyperConverged and returns it, or nil if there is none.
// It fails if a process has died.
func (s *stack) observe(ctx context.Context) (*hcov1.HyperConverged, error) {
	if err := s.sandbox.Err(); err != nil {
		return nil, err
	}
	hco := &hcov1.HyperConverged{ObjectMeta: objectMeta(hcov1.Name)}
	if err := s.client.Get(ctx, client.ObjectKeyFromObject(hco), hco); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	s.out.status(hco.Status)
	return hco, nil
}
