package apply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/kube"
)

// everything makes a diff exact.
var everything = []path{{}}

// Edit is a change to an object that has been read, of a sort that an [Intent] cannot express.
type Edit struct {
	// Before is the object as it was read, and After a changed copy of it.
	Before, After client.Object
	// Unlocked sends the change even if the object has changed since. It is for keys that we set whatever they
	// hold, on an object that another controller writes so often that a locked patch would never land.
	Unlocked bool
	// EvenIfUnchanged sends an empty change too, which makes the API server store the object in its current encoding.
	EvenIfUnchanged bool
	// DropReply asks for only the metadata back, since the object is large.
	DropReply bool
}

// Edit sends the difference. The result's object is of After's type, unless the reply is dropped. If the object is gone, the outcome is Gone.
func (a *Applier) Edit(ctx context.Context, edit Edit) (Result, error) {
	t, err := a.newTarget(Intent{Object: edit.After})
	if err != nil {
		return Result{}, err
	}
	before, err := t.content(edit.Before)
	if err != nil {
		return Result{}, err
	}
	changes := diff(nil, t.wanted, before, everything)
	if len(changes) == 0 && !edit.EvenIfUnchanged {
		return a.unchanged(t.subject(content), edit.Before), nil
	}
	patch := changes.mergePatch(edit.Before.GetResourceVersion())
	if metadata, _ := patch["metadata"].(map[string]any); edit.Unlocked {
		delete(metadata, "resourceVersion")
		metadata["uid"] = edit.Before.GetUID() // It cannot change, so the patch fits no successor.
	}
	w, edited := t.repair(edit.Before, changes), t.blank()
	w.goal = digestOf(edit.Before.GetUID(), changes.mergePatch(""))
	if edit.DropReply {
		edited = t.blankMetadata()
	}
	result, err := a.send(w, Updated, func() error { return a.patch(ctx, edited, types.MergePatchType, patch) })
	switch result.Object = edit.Before; {
	case err != nil && kube.UnlessGone(ctx, a.client, kube.KindOf(t.gvk), err) == nil:
		return Result{Outcome: Gone, Name: t.name}, nil
	case err != nil:
		return result, fmt.Errorf("update %s: %w", t.name, err)
	case result.Outcome == Updated:
		result.Object = edited
		log.FromContext(ctx).Info("Updated", "object", t.name, "fields", result.Fields)
	}
	return result, nil
}

// RequestDeletion is for this very object, and not a later one with its name. It sends nothing if the deletion is under way.
// If all goes well the outcome is Gone, or else Terminating, with the metadata of what is left.
func (a *Applier) RequestDeletion(ctx context.Context, obj client.Object, opts ...client.DeleteOption) (Result, error) {
	s, err := a.subjectOf(obj, absence)
	if err != nil || kube.Deleting(obj) {
		return Result{Outcome: Terminating, Name: s.name, Object: obj}, err
	}
	options := (&client.DeleteOptions{}).ApplyOptions(append([]client.DeleteOption{
		client.Preconditions{UID: new(obj.GetUID())}, client.PropagationPolicy(metav1.DeletePropagationBackground),
	}, opts...))
	w, isDryRun := write{subject: s, goal: digestOf(obj.GetUID())}, len(options.DryRun) > 0
	if isDryRun {
		w.aspect = dryRun
	} else if last, _ := a.budget.lastGoal(s); last != w.goal { // To delete one object twice is no fight.
		w.fields = []string{string(absence)}
	}
	var remaining *metav1.PartialObjectMetadata
	result, err := a.send(w, Gone, func() (err error) {
		remaining, err = a.client.DeleteAndGet(ctx, obj, options)
		gvk, _ := a.client.GroupVersionKindFor(obj) // subjectOf has reported an unknown type.
		return kube.UnlessGone(ctx, a.client, kube.KindOf(gvk), err)
	})
	if err != nil {
		return result, fmt.Errorf("delete %s: %w", s.name, err)
	}
	if result.Outcome == Gone && !isDryRun {
		log.FromContext(ctx).Info("Deleted", "object", s.name)
	}
	if remaining != nil {
		result.Outcome, result.Object = Terminating, remaining
	}
	return result, nil
}

// DryRunCreate asks whether an object could be created. The API server checks the name last, after
// validation and admission, so AlreadyExists means yes.
func (a *Applier) DryRunCreate(ctx context.Context, obj client.Object) (Result, error) {
	s, err := a.subjectOf(obj, dryRun)
	if err != nil {
		return Result{}, err
	}
	result, err := a.send(write{subject: s, goal: digestOf(obj)}, Unchanged, func() error {
		trial, _ := obj.DeepCopyObject().(client.Object)
		return client.IgnoreAlreadyExists(a.client.Create(ctx, trial, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)))
	})
	if err != nil {
		return result, fmt.Errorf("replace %s: %w", s.name, err)
	}
	return result, nil
}

// SetStatus stores a status, given as a pointer, on the very version of the object that it was derived from.
// A nil status means that the stored one is right. If the object is gone, the outcome is Gone.
func (a *Applier) SetStatus(ctx context.Context, kind kube.Kind, obj client.Object, next any) (Result, error) {
	s := subject{kind.Kind, kube.Name(kind.Kind, obj), status}
	if next == nil {
		return a.unchanged(s, obj), nil
	}
	stored, storedErr := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	wanted, wantedErr := runtime.DefaultUnstructuredConverter.ToUnstructured(next)
	if err := errors.Join(storedErr, wantedErr); err != nil {
		return Result{Name: s.name}, err
	}
	dropNulls(wanted)
	changes := diff(nil, map[string]any{"status": wanted}, map[string]any{"status": stored["status"]}, everything)

	// Our own changes of a status are no fight. Only one that follows another writer's counts.
	w := write{subject: s, goal: digestOf(obj.GetUID()), rivals: changes.rivals(obj, a.owner.FieldManager), attempt: digestOf(wanted)}
	if last, known := a.budget.lastGoal(subject{s.kind, s.name, storedStatus}); known && last != statusDigest(obj.GetUID(), stored) {
		w.fields = []string{string(status)}
	}
	updated := kind.Empty()
	updated.SetNamespace(obj.GetNamespace())
	updated.SetName(obj.GetName())
	result, err := a.send(w, Updated, func() error {
		body, err := json.Marshal(changes.mergePatch(obj.GetResourceVersion()))
		if err != nil {
			return err
		}
		patch := client.RawPatch(types.MergePatchType, body)
		if kind.InlineStatus {
			return a.client.Patch(ctx, updated, patch, client.FieldOwner(a.owner.FieldManager))
		}
		return a.client.Status().Patch(ctx, updated, patch, client.FieldOwner(a.owner.FieldManager))
	})
	switch {
	case err != nil && kube.UnlessGone(ctx, a.client, kind, err) == nil:
		return Result{Outcome: Gone, Name: s.name}, nil
	case err != nil:
		return result, fmt.Errorf("store the status of %s: %w", s.name, err)
	case result.Outcome == Updated:
		result.Object = updated
		a.budget.landed(write{subject: subject{s.kind, s.name, storedStatus}, goal: statusDigest(obj.GetUID(), updated.Object)}, time.Now())
	}
	return result, nil
}

// StatusContest returns the fight over an object's status, if there is one.
func (a *Applier) StatusContest(kind kube.Kind, obj client.Object) *Contest {
	return a.budget.contest(subject{kind.Kind, kube.Name(kind.Kind, obj), status})
}

func statusDigest(uid types.UID, obj map[string]any) digest {
	return digestOf(uid, obj["status"])
}

func (a *Applier) subjectOf(obj client.Object, about aspect) (subject, error) {
	gvk, err := a.client.GroupVersionKindFor(obj)
	return subject{gvk.Kind, kube.Name(gvk.Kind, obj), about}, err
}
