package removal

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/finalizer"
)

// Verb is what a step does.
type Verb string

// The verbs.
const (
	Delete         Verb = "delete"
	AllowRemoval   Verb = "set uninstallStrategy=RemoveWorkloads on"
	Keep           Verb = "detach from its DataVolume, and keep,"
	MarkForCleanUp Verb = "have CDI delete, with its cron,"
	Release        Verb = "remove our finalizer from"
	// Wait is for what only others can do.
	Wait Verb = "wait for"
)

// Step is one thing to do to one object.
type Step struct {
	Verb   Verb
	Object client.Object
	// Finalizers are those to remove, or to wait for.
	Finalizers []string
	// Ready means that nothing has to come before it.
	Ready bool
	// By names the running operator to which it is left, if any.
	By string
}

func (s Step) String() string {
	text := string(s.Verb) + " " + nameOf(s.Object)
	if s.Verb == Wait && len(s.Finalizers) > 0 {
		text += ", held by the finalizers " + strings.Join(s.Finalizers, ", ")
	}
	if s.By != "" {
		text += " (left to " + s.By + ")"
	}
	return text
}

// Take acts only on the very object that was observed. If that has changed or gone, it does nothing.
func (s Step) Take(ctx context.Context, c client.Client) (err error) {
	obj, _ := s.Object.DeepCopyObject().(client.Object)
	switch s.Verb {
	case Delete:
		err = c.Delete(ctx, obj, client.Preconditions{UID: new(obj.GetUID())}, client.PropagationPolicy(metav1.DeletePropagationBackground))
	case AllowRemoval:
		err = c.Patch(ctx, obj, client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"spec": {"uninstallStrategy": %q}}`, api.RemoveWorkloads)))
	case Keep:
		obj.SetOwnerReferences(provenance.OtherOwners(obj))
		err = c.Patch(ctx, obj, client.MergeFromWithOptions(s.Object, client.MergeFromWithOptimisticLock{}))
	case MarkForCleanUp:
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{cdiv1.LabelDataImportCronCleanup: "true"}))
		err = c.Patch(ctx, obj, client.MergeFromWithOptions(s.Object, client.MergeFromWithOptimisticLock{}))
	case Release:
		err = finalizer.Remove(ctx, c, obj, s.Finalizers...)
	case Wait:
	}
	if err != nil && !isRace(err) {
		return fmt.Errorf("%s: %w", s, err)
	}
	return nil
}

// inTurn makes each stage wait until all before it are done.
func inTurn(stages ...[]Step) (steps []Step) {
	for _, stage := range stages {
		first := len(steps) == 0
		for _, step := range stage {
			step.Ready = step.Ready && first
			steps = append(steps, step)
		}
	}
	return steps
}

func deletion(obj client.Object) []Step {
	if obj.GetDeletionTimestamp() != nil {
		return []Step{{Verb: Wait, Object: obj, Finalizers: obj.GetFinalizers()}}
	}
	return []Step{{Verb: Delete, Object: obj, Ready: true}}
}

func release(obj *unstructured.Unstructured, ours ...string) []Step {
	if obj == nil || !slices.ContainsFunc(obj.GetFinalizers(), func(f string) bool { return slices.Contains(ours, f) }) {
		return nil
	}
	return []Step{{Verb: Release, Object: obj, Finalizers: ours, Ready: true}}
}

func waitForOthers(obj *unstructured.Unstructured, ours ...string) []Step {
	if obj == nil {
		return nil
	}
	others := slices.DeleteFunc(obj.GetFinalizers(), func(f string) bool { return slices.Contains(ours, f) })
	if len(others) == 0 {
		return nil
	}
	return []Step{{Verb: Wait, Object: obj, Finalizers: others}}
}
