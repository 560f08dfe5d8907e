// Package apply is the writer. It brings an object to a wanted state with the fewest possible writes: none if
// it is already there, and ever fewer while another writer reverts them or the API server refuses them.
// Controllers use it through the package pass.
package apply

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/timing"
)

const conflictRetry = 200 * time.Millisecond

// Client is the operators' cache. It may lag behind other writers, since every write is locked.
// But it must know its own writes, and ask the API server after one has failed.
type Client interface {
	client.Client
	// DeleteAndGet returns what is left of the object, which is nil if it is gone.
	DeleteAndGet(context.Context, client.Object, ...client.DeleteOption) (*metav1.PartialObjectMetadata, error)
}

// Applier writes on behalf of one owner, under one budget. It is safe for concurrent use.
type Applier struct {
	client   Client
	owner    ownership.Owner
	budget   *budget
	verdicts verdicts
}

// NewApplier returns one with a budget of its own.
func NewApplier(c Client, owner ownership.Owner, timings timing.Timings) *Applier {
	return &Applier{client: c, owner: owner, budget: newBudget(timings), verdicts: verdicts{lru.New(maxVerdicts)}}
}

// Apply creates or repairs the intent's object.
func (a *Applier) Apply(ctx context.Context, intent Intent) (Result, error) {
	t, err := a.newTarget(intent)
	if err != nil {
		return Result{}, err
	}
	result, err := a.converge(ctx, t)
	// A fight over the object's existence outlasts each of its lives, and any fight outlasts a conflict.
	if result.Object != nil && result.Outcome != Terminating && result.Outcome != Created {
		contest, wait := a.budget.unneeded(t.subject(existence), time.Now())
		result.Contest, result.RetryAfter = cmp.Or(contest, result.Contest), cmp.Or(result.RetryAfter, wait)
	}
	result.Name = t.name
	result.Contest = cmp.Or(a.budget.contest(t.subject(existence)), result.Contest, a.budget.contest(t.subject(content)))
	return result, err
}

// Differences names the fields that Apply would change in an object that has been read. It makes no request.
func (a *Applier) Differences(intent Intent, live client.Object) ([]string, error) {
	t, err := a.newTarget(intent)
	if err != nil {
		return nil, err
	}
	changes, err := t.changes(live)
	return changes.fields(), err
}

// Patch returns the merge patch that Apply would send for a live object, whose kind the intent's must state.
func Patch(owner ownership.Owner, intent Intent, live client.Object) ([]byte, error) {
	t, err := newTarget(intent, intent.Object.GetObjectKind().GroupVersionKind(), owner)
	if err != nil {
		return nil, err
	}
	changes, err := t.changes(live)
	if err != nil {
		return nil, err
	}
	return json.Marshal(changes.mergePatch(live.GetResourceVersion()))
}

func (a *Applier) converge(ctx context.Context, t target) (Result, error) {
	if t.IfVersion != nil && *t.IfVersion == "" {
		return a.create(ctx, t) // The caller has looked, and a creation conflicts with anything that has come since.
	}
	live, err := a.read(ctx, t)
	switch {
	case apierrors.IsNotFound(err) && t.IfVersion == nil:
		return a.create(ctx, t)
	case apierrors.IsNotFound(err):
		return Result{Outcome: Conflict, RetryAfter: conflictRetry}, nil
	case err != nil:
		return Result{}, fmt.Errorf("read %s: %w", t.name, err)
	case kube.Deleting(live):
		return Result{Outcome: Terminating, Object: live, RetryAfter: a.budget.Recheck}, nil
	case !t.decidedOn(live.GetResourceVersion()):
		return Result{Outcome: Conflict, Object: live, RetryAfter: conflictRetry}, nil
	case !a.mayWrite(t, live):
		return Result{Outcome: Foreign, Object: live, RetryAfter: a.budget.Recheck}, nil
	}
	result, err := a.update(ctx, t, live)
	if result.Outcome != Conflict || t.IfVersion != nil {
		return result, err
	}
	// An edit that needs a repair also makes the object's own controller write a status, which breaks our lock.
	current := t.blank()
	if a.client.Get(ctx, t.key, current) != nil || live.GetGeneration() == 0 || !kube.OnlyStatusChanged(live, current) {
		return result, err
	}
	return a.update(ctx, t, current)
}

func (a *Applier) read(ctx context.Context, t target) (client.Object, error) {
	if t.JustRead != nil {
		return t.JustRead, nil
	}
	live := t.blank()
	return live, a.client.Get(ctx, t.key, live)
}

func (a *Applier) mayWrite(t target, live client.Object) bool {
	return !kube.Deleting(live) && (t.Adopt || t.NotOwned || a.owner.Recognizes(live))
}

// create uses server-side apply, because the API server holds each plain create for two seconds while
// the kind's CRD is new. A resourceVersion that no object has makes the apply conflict with any that exists.
func (a *Applier) create(ctx context.Context, t target) (Result, error) {
	metadata, _ := t.wanted["metadata"].(map[string]any)
	wanted := &unstructured.Unstructured{Object: maps.Clone(t.wanted)}
	wanted.Object["metadata"] = maps.Clone(metadata)
	wanted.SetResourceVersion("1")
	created := t.blank()
	w := write{subject: t.subject(existence), goal: t.digest(), fields: []string{string(existence)}}
	result, err := a.send(w, Created, func() error { return a.patch(ctx, created, types.ApplyPatchType, wanted.Object) })
	if result.Fields = nil; err != nil {
		return Result{Outcome: Missing}, fmt.Errorf("create %s: %w", t.name, err)
	}
	if result.Outcome != Created {
		return result, nil
	}
	log.FromContext(ctx).Info("Created", "object", t.name)
	return a.acceptDefaults(ctx, t, created, result), nil
}

func (a *Applier) update(ctx context.Context, t target, live client.Object) (Result, error) {
	if a.verdicts.isAsWanted(t, live) {
		return a.unchanged(t.subject(content), live), nil
	}
	changes, err := t.changes(live)
	if err != nil {
		return Result{Object: live}, err
	}
	if len(changes) == 0 {
		a.verdicts.noteAsWanted(t, live)
		return a.unchanged(t.subject(content), live), nil
	}
	updated := t.blank()
	result, err := a.send(t.repair(live, changes), Updated, func() error {
		err := a.patch(ctx, updated, types.MergePatchType, changes.mergePatch(live.GetResourceVersion()))
		if kube.IsMissing(err) { // It was deleted after it was read, which is a change like any other.
			return apierrors.NewConflict(kube.KindOf(t.gvk).Resource().GroupResource(), t.key.Name, err)
		}
		return err
	})
	if result.Object = live; err != nil {
		return result, fmt.Errorf("update %s: %w", t.name, err)
	}
	if result.Outcome != Updated {
		return result, nil
	}
	log.FromContext(ctx).Info("Updated", "object", t.name, "fields", result.Fields, "setBy", result.Rivals)
	return a.acceptDefaults(ctx, t, updated, result), nil
}

// acceptDefaults looks at what the API server has made of a write. What it has added is no rival's doing,
// and is recorded on the object so that no later pass, in any process, takes it away again.
func (a *Applier) acceptDefaults(ctx context.Context, t target, stored client.Object, result Result) Result {
	result.Object = stored
	left, surplus, err := t.compare(stored)
	if record := defaultsRecord(stored, surplus); err == nil && len(record) > 0 {
		annotated := t.blank()
		recorded, err := a.send(t.repair(stored, record), Updated, func() error {
			return a.patch(ctx, annotated, types.MergePatchType, record.mergePatch(stored.GetResourceVersion()))
		})
		if err == nil && recorded.Outcome == Updated { // Otherwise the next pass comes here again.
			result.Object = annotated
			left, _ = t.changes(annotated)
		}
	}
	if len(left) > 0 {
		result.RetryAfter = conflictRetry // The server undid the write. No event may follow, yet the fight must be named.
	} else if err == nil {
		a.verdicts.noteAsWanted(t, result.Object)
	}
	return result
}

// send makes a request if the budget allows. The outcome is the given one, Held, Conflict, or none after an error.
func (a *Applier) send(w write, success Outcome, request func() error) (Result, error) {
	result := Result{Name: w.name, Fields: w.fields, Rivals: w.rivals}
	if result.Contest, result.RetryAfter = a.budget.delay(w, time.Now()); result.RetryAfter > 0 {
		result.Outcome = Held
		return result, nil
	}
	err := a.budget.heldBack(w, time.Now())
	if err == nil {
		if err = request(); err != nil {
			err = a.budget.refused(w, err, time.Now())
		}
	}
	switch held, _ := errors.AsType[HeldError](err); {
	case apierrors.IsConflict(err):
		result.Outcome, result.RetryAfter = Conflict, max(conflictRetry, held.Wait)
	case err != nil:
		return result, err
	default:
		a.budget.landed(w, time.Now())
		result.Outcome = success
		result.Contest, result.RetryAfter = a.budget.unneeded(w.subject, time.Now())
	}
	return result, nil
}

func (a *Applier) unchanged(s subject, live client.Object) Result {
	contest, wait := a.budget.unneeded(s, time.Now())
	return Result{Outcome: Unchanged, Name: s.name, Object: live, Contest: contest, RetryAfter: wait}
}

// patch validates strictly: a field that the server dropped in silence would be sent again for ever.
func (a *Applier) patch(ctx context.Context, into client.Object, patchType types.PatchType, content map[string]any) error {
	body, err := json.Marshal(content)
	if err != nil {
		return err
	}
	validation := client.FieldValidation(metav1.FieldValidationStrict)
	if patchType == types.ApplyPatchType { // That refuses an unknown field anyway. To be strict, the server would parse it all twice.
		validation = metav1.FieldValidationIgnore
	}
	return withoutEcho(a.client.Patch(ctx, into, client.RawPatch(patchType, body),
		client.FieldOwner(a.owner.FieldManager), validation))
}

// withoutEcho cuts the whole object out of a complaint about an unknown field, where it would bury the cause.
func withoutEcho(err error) error {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok {
		if i := strings.LastIndex(status.ErrStatus.Message, "strict decoding error:"); i > 0 {
			status.ErrStatus.Message = status.ErrStatus.Message[i:]
		}
	}
	return err
}
