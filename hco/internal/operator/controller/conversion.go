package controller

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

// A conversion takes milliseconds. The API server gives up on one after 30 seconds.
const (
	minConversionPatience = 500 * time.Millisecond
	maxConversionPatience = time.Minute
)

// errNoConversion says why v1beta1 fails. The API server's own words differ from one attempt to the next.
var errNoConversion = errors.New("the API server cannot have hco-operator convert to v1beta1")

// conversion is the passes' client. It keeps them from waiting for the operator's own conversion webhook.
//
// No read needs that webhook. A write of the HyperConverged does while v1 is stored and a user owns a field in v1beta1,
// because the API server converts for each owner. While the webhook fails, such a write fails at once, and all else goes on.
type conversion struct {
	*cache.Cache
	// changed is raised when the webhook begins or ceases to fail.
	changed cache.Signal
	retry   time.Duration
	// grace is how long the API server may report failure before the status counts for more than the owners do.
	grace time.Duration
	// inV1 is set while the HyperConverged is read in v1.
	inV1 atomic.Bool

	mu    sync.Mutex
	state conversionState
}

// conversionState is what the requests so far have shown.
type conversionState struct {
	// failingSince is zero while the webhook works. refusedSince is zero until the API server itself has said that it does not.
	failingSince, refusedSince time.Time
	// patience is how long the next probe waits. It grows, so that a slow API server is never taken for a broken webhook.
	patience time.Duration
}

// after takes in the outcome of a request in v1beta1.
func (s conversionState) after(err error, took time.Duration, now time.Time) conversionState {
	switch {
	case client.IgnoreNotFound(err) == nil:
		return conversionState{patience: max(minConversionPatience, 2*took)}
	case stored.ConversionFailed(err):
		s.failingSince, s.refusedSince = cmp.Or(s.failingSince, now), cmp.Or(s.refusedSince, now)
	case errors.Is(err, context.DeadlineExceeded):
		s.failingSince, s.patience = cmp.Or(s.failingSince, now), min(maxConversionPatience, 2*s.patience)
	}
	return s
}

func (s conversionState) isFailing() bool { return !s.failingSince.IsZero() }

func newConversion(env manager.Environment, grace time.Duration) *conversion {
	return &conversion{Cache: env.Cache, retry: env.Timings.ConversionRetry, grace: grace, state: conversionState{patience: minConversionPatience}}
}

func (c *conversion) current() conversionState {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.state
}

func (c *conversion) note(err error, took time.Duration) {
	c.mu.Lock()
	last, next := c.state, c.state.after(err, took, time.Now())
	c.state = next
	c.mu.Unlock()
	if next.failingSince != last.failingSince || next.refusedSince != last.refusedSince {
		c.changed.Raise()
	}
}

// hasGivenUp reports whether the grace is over, or else how much of it is left. That is zero if it has not begun.
func (c *conversion) hasGivenUp() (givenUp bool, left time.Duration) {
	since := c.current().refusedSince
	if since.IsZero() {
		return false, 0
	}
	left = time.Until(since.Add(c.grace))
	return left <= 0, left
}

// probe asks for a HyperConverged in v1beta1, if that takes a conversion, and notes the outcome.
func (c *conversion) probe(ctx context.Context) {
	keys := c.Keys(stored.Scope)
	if len(keys) == 0 || !c.inV1.Load() {
		c.note(nil, 0)
		return
	}
	ctx, cancel := context.WithTimeout(ctx, c.current().patience)
	defer cancel()
	began := time.Now()
	err := c.Client.Get(ctx, keys[0], stored.Kind.Metadata())
	c.note(err, time.Since(began))
}

// controller probes when v1 is first read, and for as long as the webhook fails. No event says that it works again.
func (c *conversion) controller() manager.Controller {
	probe := func(ctx context.Context, _ reconcile.Request) (reconcile.Result, error) {
		c.probe(ctx)
		state := c.current()
		if !state.isFailing() {
			return reconcile.Result{}, nil
		}
		return reconcile.Result{RequeueAfter: min(c.retry, max(50*time.Millisecond, time.Since(state.failingSince)/4))}, nil
	}
	sources := []source.Source{c.changed.Source(cache.Enqueue(reconcile.Request{}))}
	return manager.Controller{Name: "conversion", Reconciler: reconcile.Func(probe), Sources: sources}
}

// versionToWrite returns a HyperConverged that has just been read, in the version that the pass is to write it in.
func (c *conversion) versionToWrite(raw *unstructured.Unstructured) *unstructured.Unstructured {
	if inV1 := convert.IsV1(raw); c.inV1.Swap(inV1) != inV1 {
		c.changed.Raise()
	}
	if c.isBypassed(raw) {
		return raw
	}
	return stored.InUsersVersion(raw, component.Owner.FieldManager)
}

// isBypassed reports whether the owners in v1beta1 must give way. Those of a HyperConverged that is being deleted get no grace.
func (c *conversion) isBypassed(hc metav1.Object) bool {
	givenUp, _ := c.hasGivenUp()
	return givenUp || c.current().isFailing() && kube.Deleting(hc)
}

// Patch implements client.Writer.
func (c *conversion) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.PatchOption) error {
	return c.write(ctx, obj, func(ctx context.Context) error { return c.Cache.Patch(ctx, obj, patch, opts...) })
}

// Status implements client.StatusClient.
func (c *conversion) Status() client.SubResourceWriter { return convertedStatus{c.Cache.Status(), c} }

type convertedStatus struct {
	client.SubResourceWriter
	conversion *conversion
}

func (w convertedStatus) Patch(ctx context.Context, obj client.Object, patch client.Patch, opts ...client.SubResourcePatchOption) error {
	return w.conversion.write(ctx, obj, func(ctx context.Context) error { return w.SubResourceWriter.Patch(ctx, obj, patch, opts...) })
}

// write abandons a slow request only if a probe fails too, since an admission webhook may be what takes the time.
func (c *conversion) write(ctx context.Context, obj client.Object, send func(context.Context) error) error {
	if !c.inV1.Load() || obj.GetObjectKind().GroupVersionKind() != stored.Kind.GroupVersionKind {
		return send(ctx)
	}
	state := c.current()
	if state.isFailing() {
		return errNoConversion
	}
	ctx, abandon := context.WithCancel(ctx)
	defer abandon()
	slow := time.AfterFunc(state.patience, func() {
		c.probe(ctx)
		if c.current().isFailing() {
			abandon()
		}
	})
	defer slow.Stop()

	err := send(ctx)
	if stored.ConversionFailed(err) {
		c.note(err, 0)
	}
	if err != nil && c.current().isFailing() {
		return errNoConversion
	}
	return err
}
