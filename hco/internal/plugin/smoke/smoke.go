// Package smoke proves that a stack works by running a virtual machine on it, in a namespace of its own.
package smoke

import (
	"context"
	"errors"
	"io"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
)

// cleanUpTimeout is apart from the test's own, which may have run out.
const cleanUpTimeout = 3 * time.Minute

// Test is one run.
type Test struct {
	Client  client.Client
	Disk    Disk
	Migrate bool
	Timeout time.Duration
}

// Result is also the schema of -o json. Its text is safe to print.
type Result struct {
	Passed bool   `json:"passed"`
	Disk   string `json:"disk"`
	// Node is where the machine started, and MigratedTo where it went.
	Node       string `json:"node,omitempty"`
	MigratedTo string `json:"migratedTo,omitempty"`
	Seconds    int    `json:"seconds"`
	// Failure is why the machine did not run or migrate.
	Failure string `json:"failure,omitempty"`
	// LeftOver names the test's namespace if that is not gone.
	LeftOver string `json:"leftOver,omitempty"`
}

type run struct {
	Test
	namespace string
	result    Result
}

// Run cleans up however the test ends, also after ctx has ended.
func (t Test) Run(ctx context.Context, progress io.Writer) Result {
	start := time.Now()
	namespace := newNamespace(start.Add(t.Timeout + cleanUpTimeout))
	r := &run{Test: t, namespace: namespace.Name, result: Result{Disk: terminal.Text(t.Disk.String())}}
	all := []steps.Step{
		{What: "Create the namespace " + r.namespace, Do: func(ctx context.Context) error {
			return errors.Join(refusedIfDenied(deleteAbandoned(ctx, t.Client)), r.create(ctx, namespace.DeepCopy()))
		}},
		{What: "Create a virtual machine from " + t.Disk.String(), Do: func(ctx context.Context) error { return r.create(ctx, machine(r.namespace, t.Disk)) }},
		{What: "Wait until it runs", Do: r.awaitRunning},
	}
	if t.Migrate {
		all = append(all, steps.Step{What: "Migrate it to another node", Do: r.migrate})
	}
	testCtx, cancel := context.WithTimeout(ctx, t.Timeout)
	defer cancel()
	if err := steps.Run(testCtx, progress, all); err != nil {
		r.result.Failure = terminal.Text(err.Error())
	}
	r.result.Seconds = int(time.Since(start).Seconds())
	r.cleanUp(context.WithoutCancel(ctx), progress)
	r.result.Passed = r.result.Failure == "" && r.result.LeftOver == ""
	return r.result
}

func (r *run) cleanUp(ctx context.Context, progress io.Writer) {
	ctx, cancel := context.WithTimeout(ctx, cleanUpTimeout)
	defer cancel()
	_, _ = io.WriteString(progress, "Cleaning up\n")
	if steps.Await(ctx, progress, func(ctx context.Context) error { return refusedIfDenied(remove(ctx, r.Client, r.namespace)) }) != nil {
		r.result.LeftOver = r.namespace
	}
}

func (r *run) create(ctx context.Context, obj client.Object) error {
	return refusedIfDenied(client.IgnoreAlreadyExists(r.Client.Create(ctx, obj)))
}

// refusedIfDenied ends the wait for a request that RBAC or a webhook has turned down.
func refusedIfDenied(err error) error {
	if apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) {
		return steps.Refuse("%w", err)
	}
	return err
}

func (r *run) awaitRunning(ctx context.Context) error {
	s, err := r.look(ctx)
	if err != nil {
		return err
	}
	if err := s.whyNotRunning(); err != nil {
		return err
	}
	r.result.Node = terminal.Text(s.node())
	return nil
}

func (r *run) migrate(ctx context.Context) error {
	s, err := r.look(ctx)
	if err != nil {
		return err
	}
	if s.migration.GetUID() == "" {
		if err := s.whyNotMigratable(); err != nil {
			return err
		}
		if err := r.create(ctx, migration(r.namespace)); err != nil {
			return err
		}
	}
	if err := s.whyNotMigrated(r.result.Node); err != nil {
		return err
	}
	r.result.MigratedTo = terminal.Text(s.node())
	return nil
}

func (r *run) look(ctx context.Context) (s seen, err error) {
	get := func(kind kube.Kind, wanted bool) *unstructured.Unstructured {
		obj := kind.Empty()
		if wanted {
			err = errors.Join(err, client.IgnoreNotFound(r.Client.Get(ctx, client.ObjectKey{Namespace: r.namespace, Name: name}, obj)))
		}
		return obj
	}
	s = seen{get(machineKind, true), get(instanceKind, true), get(volumeKind, r.Disk.isClone()), get(migrationKind, r.Migrate)}
	return s, err
}
