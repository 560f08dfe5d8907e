// Package apply brings an object to a wanted state with the fewest possible writes: none if it is
// already there, and ever fewer while another writer fights over it.
package apply

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"keelson.dev/shared/ownership"
)

const (
	staleRetry = 200 * time.Millisecond
	// ForeignRetry is how often to look again at an object that is in the way and that no watch covers.
	ForeignRetry = 10 * time.Second
)

// Applier writes on behalf of one owner. It is safe for concurrent use.
type Applier struct {
	live   client.Client
	cache  client.Reader
	owner  ownership.Owner
	fights *fights
}

// New returns an Applier that reads each object from the API server, as its client must.
func New(live client.Client, owner ownership.Owner) *Applier { return NewCached(live, nil, owner) }

// NewCached returns an Applier that makes no request for an object that the cache shows as wanted.
func NewCached(live client.Client, cache client.Reader, owner ownership.Owner) *Applier {
	return &Applier{live: live, cache: cache, owner: owner, fights: newFights()}
}

// Apply creates or repairs the intent's object.
//
// The cache is trusted when it says that nothing is to be done, since an event follows if it lags.
// It is never trusted to justify a write: it may be stale, or blind to an object that lost its labels.
func (a *Applier) Apply(ctx context.Context, intent Intent) (Result, error) {
	t, err := a.newTarget(intent)
	if err != nil {
		return Result{}, err
	}

	cached := t.blank()
	if a.cache != nil && a.cache.Get(ctx, t.key, cached) == nil && a.mayWrite(t, cached) {
		if changes, err := t.changes(cached); err == nil && len(changes) == 0 {
			return a.unchanged(t, cached), nil
		}
	}

	result, err := a.converge(ctx, t)
	if apierrors.IsConflict(err) {
		return a.stale(t, result.Object), nil
	}
	return result, err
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

// Delete requests the deletion of this very object, not of a later one with its name. It sends nothing
// if the deletion is under way, and an object or kind that is gone is no error.
func (a *Applier) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) error {
	if !obj.GetDeletionTimestamp().IsZero() {
		return nil
	}
	opts = append([]client.DeleteOption{
		client.Preconditions{UID: new(obj.GetUID())},
		client.PropagationPolicy(metav1.DeletePropagationBackground),
	}, opts...)
	if err := a.live.Delete(ctx, obj, opts...); err != nil && !IsAbsent(err) {
		gvk, _ := a.live.GroupVersionKindFor(obj)
		return fmt.Errorf("delete %s: %w", Name(gvk.Kind, obj), err)
	}
	return nil
}

// IsAbsent reports whether err says that an object, or its whole kind, does not exist.
func IsAbsent(err error) bool {
	return apierrors.IsNotFound(err) || meta.IsNoMatchError(err)
}

// Name describes an object for messages, such as "DataSource kubevirt-os-images/fedora".
func Name(kind string, obj metav1.Object) string {
	if obj.GetNamespace() == "" {
		return kind + " " + obj.GetName()
	}
	return kind + " " + obj.GetNamespace() + "/" + obj.GetName()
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
		return a.stale(t, nil), nil
	case err != nil:
		return Result{Name: t.name}, fmt.Errorf("read %s: %w", t.name, err)
	case !live.GetDeletionTimestamp().IsZero():
		return Result{Outcome: Terminating, Name: t.name, Object: live, RetryAfter: ForeignRetry}, nil
	case !t.decidedOn(live.GetResourceVersion()):
		return a.stale(t, live), nil
	case !a.mayWrite(t, live):
		return Result{Outcome: Foreign, Name: t.name, Object: live, RetryAfter: ForeignRetry}, nil
	}
	return a.update(ctx, t, live)
}

func (a *Applier) read(ctx context.Context, t target) (client.Object, error) {
	if t.JustRead != nil {
		return t.JustRead, nil
	}
	live := t.blank()
	return live, a.live.Get(ctx, t.key, live)
}

func (a *Applier) mayWrite(t target, live client.Object) bool {
	return live.GetDeletionTimestamp().IsZero() && (t.Adopt || t.Guest || a.owner.Recognizes(live))
}

// create uses server-side apply, because the API server holds each plain create for two seconds while
// the kind's CRD is new. A resourceVersion that no object has makes the apply conflict with any that exists.
func (a *Applier) create(ctx context.Context, t target) (Result, error) {
	wanted := (&unstructured.Unstructured{Object: t.wanted}).DeepCopy()
	wanted.SetResourceVersion("1")

	created, err := a.patch(ctx, t, types.ApplyPatchType, wanted.Object)
	if err != nil {
		return Result{Outcome: Missing, Name: t.name}, fmt.Errorf("create %s: %w", t.name, err)
	}
	log.FromContext(ctx).Info("Created", "object", t.name)
	return Result{Outcome: Created, Name: t.name, Object: created}, nil
}

func (a *Applier) update(ctx context.Context, t target, live client.Object) (Result, error) {
	changes, err := t.changes(live)
	if err != nil {
		return Result{Name: t.name, Object: live}, err
	}
	if len(changes) == 0 {
		return a.unchanged(t, live), nil
	}

	id, fields, rivals := t.identity(live), changes.fields(), changes.rivals(live, a.owner.FieldManager)
	if contest, wait := a.fights.drifted(id, fields, rivals, time.Now()); wait > 0 {
		return Result{Outcome: Held, Name: t.name, Object: live, Contest: contest, RetryAfter: wait}, nil
	}

	updated, err := a.patch(ctx, t, types.MergePatchType, changes.mergePatch(live.GetResourceVersion()))
	if err != nil {
		return Result{Name: t.name, Object: live}, fmt.Errorf("update %s: %w", t.name, err)
	}
	a.fights.repaired(id, fields, time.Now())
	log.FromContext(ctx).Info("Updated", "object", t.name, "fields", fields, "setBy", rivals)

	result := a.unchanged(t, updated)
	result.Outcome, result.Fields, result.Rivals = Updated, fields, rivals
	if left, _ := t.changes(updated); len(left) > 0 {
		result.RetryAfter = staleRetry // The server undid the write. No event follows, yet the fight must be named.
	}
	return result, nil
}

// patch validates strictly: a field that the server dropped in silence would be sent again for ever.
func (a *Applier) patch(ctx context.Context, t target, patchType types.PatchType, content map[string]any) (client.Object, error) {
	body, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	obj := t.blank()
	err = a.live.Patch(ctx, obj, client.RawPatch(patchType, body),
		client.FieldOwner(a.owner.FieldManager), client.FieldValidation(metav1.FieldValidationStrict))
	return obj, withoutEcho(err)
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

func (a *Applier) unchanged(t target, live client.Object) Result {
	contest, wait := a.fights.calm(t.identity(live), time.Now())
	return Result{Outcome: Unchanged, Name: t.name, Object: live, Contest: contest, RetryAfter: wait}
}

func (a *Applier) stale(t target, live client.Object) Result {
	return Result{Outcome: Stale, Name: t.name, Object: live, Contest: a.fights.contest(t.name), RetryAfter: staleRetry}
}
