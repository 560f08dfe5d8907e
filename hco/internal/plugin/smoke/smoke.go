// Package smoke proves that a stack works by running a virtual machine on it, in a namespace of its own.
package smoke

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
)

// Test is one run.
type Test struct {
	Disk    Disk
	Nodes   Nodes
	Migrate bool
	// Deadline is when the run is over at the latest.
	Deadline time.Time
}

// Result is also the schema of -o json. Its text is safe to print.
type Result struct {
	Passed bool   `json:"passed"`
	Disk   string `json:"disk"`
	// Node is where the machine started, and MigratedTo where it went.
	Node       string `json:"node,omitempty"`
	MigratedTo string `json:"migratedTo,omitempty"`
	// SignOfLife is what showed that the guest had booted.
	SignOfLife string `json:"signOfLife,omitempty"`
	Seconds    int    `json:"seconds"`
	// Failure is why the machine did not run, boot or migrate.
	Failure string `json:"failure,omitempty"`
	// LeftOver names the test's namespace if that is not gone.
	LeftOver string `json:"leftOver,omitempty"`
}

type run struct {
	Test
	namespace *corev1.Namespace
	console   console
	result    Result
}

// Machine returns the one that a run would start, without the namespace that it makes for that.
func (t Test) Machine() *unstructured.Unstructured { return machine("", t.Disk, t.Nodes) }

// Run deletes its namespace however the test ends. It waits for that only while ctx lasts.
func (t Test) Run(ctx context.Context, runner plan.Runner) Result {
	start := time.Now()
	expiry := cluster.Now(ctx).Add(time.Until(t.Deadline)) // Other runs judge it, and they share only the cluster's clock.
	r := &run{Test: t, namespace: newNamespace(expiry), result: Result{Disk: terminal.Text(t.Disk.String())}}
	if err := runner.Run(ctx, r.query(), r.steps); err != nil {
		r.result.Failure = terminal.Text(err.Error())
	}
	r.result.Seconds = int(time.Since(start).Seconds())
	runner.Progress("Cleaning up")
	if remove(ctx, runner, r.namespace.Name) != nil {
		r.result.LeftOver = r.namespace.Name
	}
	r.result.Passed = r.result.Failure == "" && r.result.LeftOver == ""
	return r.result
}

func (r *run) identity(kind kube.Kind) *unstructured.Unstructured {
	return plan.Identity(kind, r.namespace.Name, name)
}

func (r *run) query() cluster.Query {
	objects := plan.Inventory{r.identity(machineKind), r.identity(instanceKind)}
	if r.Disk.isClone() {
		objects = append(objects, r.identity(workloads.DataVolume))
	}
	if r.Migrate {
		objects = append(objects, r.identity(migrationKind))
	}
	return cluster.Query{Parts: []cluster.Part{objects.Read(), r.readConsole}}
}

// readConsole asks only while the guest is awaited.
func (r *run) readConsole(ctx context.Context, c *cluster.Client, snapshot *cluster.Snapshot) error {
	if s := r.seenIn(*snapshot); r.result.SignOfLife == "" && s.whyNotRunning() == nil {
		r.console = readConsole(ctx, c, s.instance)
	}
	return nil
}

func (r *run) seenIn(snapshot cluster.Snapshot) seen {
	find := func(kind kube.Kind) *unstructured.Unstructured {
		return cmp.Or(snapshot.Find(r.identity(kind)), kind.Empty())
	}
	return seen{find(machineKind), find(instanceKind), find(workloads.DataVolume), find(migrationKind)}
}

// whyNotBooted notes the first sign of life in the result, since the console starts empty again after a migration.
func (r *run) whyNotBooted(s seen) error {
	if r.result.SignOfLife != "" {
		return nil
	}
	if err := s.whyNotRunning(); err != nil {
		return err
	}
	sign, err := s.signOfLife(r.console, r.Disk)
	r.result.SignOfLife = terminal.Text(sign)
	return err
}

// steps also notes in the result where the machine runs.
func (r *run) steps(snapshot cluster.Snapshot) []plan.Step {
	s := r.seenIn(snapshot)
	if r.result.Node == "" && s.whyNotRunning() == nil {
		r.result.Node = terminal.Text(s.node())
	}
	steps := []plan.Step{
		once("Create the namespace "+r.namespace.Name, plan.Write{What: "delete the namespaces of earlier tests", Send: deleteAbandoned}, create(r.namespace)),
		once("Create a virtual machine from "+r.Disk.String(), create(machine(r.namespace.Name, r.Disk, r.Nodes))),
		plan.Step{What: "Wait until it runs"}.Until(s.whyNotRunning()),
		plan.Step{What: "Wait for a sign of life from its guest"}.Until(r.whyNotBooted(s)),
	}
	if !r.Migrate {
		return steps
	}
	const migrate = "Migrate it to another node"
	if s.migration.GetUID() == "" {
		step := once(migrate, create(migration(r.namespace.Name))).Until(s.whyNotMigratable())
		step.Once = "" // The test has not passed while there is no migration.
		return append(steps, step)
	}
	pending := s.whyNotMigrated(r.result.Node)
	if pending == nil {
		r.result.MigratedTo = terminal.Text(s.node())
	}
	return append(steps, plan.Step{What: migrate}.Until(pending))
}

// once returns a step that ends the test if RBAC or a webhook turns it down.
func once(what string, writes ...plan.Write) plan.Step {
	return plan.Step{What: what, Once: what, Writes: writes, IsFinal: func(err error) bool {
		return apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsInvalid(err)
	}}
}

// create takes an object that exists for its own, since the reply to an earlier try may have been lost.
func create(obj client.Object) plan.Write {
	write := plan.Create(obj)
	return plan.Write{What: write.What, Send: func(ctx context.Context, c client.Client) error {
		return client.IgnoreAlreadyExists(write.Send(ctx, c))
	}}
}
