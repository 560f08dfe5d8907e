package crdwatch

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/cached"
	"keelson.dev/shared/kube"
)

// State says whether a kind can be used.
type State string

// The states of a kind.
const (
	// Absent means that there is no CRD, or that it does not serve our version yet.
	Absent State = "Absent"
	// Served means that objects can be read and written.
	Served State = "Served"
	// Terminating means that the CRD is being deleted. No object can be created, but the watch goes on:
	// the CRD waits for the finalizers of those that are left.
	Terminating State = "Terminating"
)

const (
	firstRetry = 20 * time.Millisecond
	maxRetry   = 10 * time.Second
)

// errNotServed means that the CRD exists but discovery lacks it. No event announces the end of that.
var errNotServed = errors.New("not served yet")

// Kind is one optional kind.
type Kind struct {
	mgr         manager.Manager
	opts        Options
	kind        kube.Kind
	mapper      *pacedMapper
	discovery   discovery.DiscoveryInterface
	definitions *cached.Client

	known     chan struct{} // Closed once state rests on an observation.
	markKnown func()
	// Only follow uses these.
	wasMapped, wasDefined bool

	mu          sync.Mutex
	state       State
	current     *appearance
	subscribers []subscriber
}

func newKind(mgr manager.Manager, mapper *pacedMapper, opts Options) (*Kind, error) {
	gvk, err := apiutil.GVKForObject(opts.Object, mgr.GetScheme())
	if err != nil {
		return nil, err
	}
	discoveryClient, err := discovery.NewDiscoveryClientForConfigAndClient(mgr.GetConfig(), mgr.GetHTTPClient())
	if err != nil {
		return nil, err
	}
	kind := kube.Kind{GroupVersionKind: gvk, Plural: schema.ParseGroupResource(opts.CRD).Resource, MayBeAggregated: opts.MayBeAggregated}
	definitions, err := cached.New(mgr)
	if err != nil {
		return nil, err
	}
	known := make(chan struct{})
	return &Kind{
		mgr: mgr, opts: opts, kind: kind, mapper: mapper, discovery: discoveryClient, definitions: definitions,
		known: known, markKnown: sync.OnceFunc(func() { close(known) }), state: Absent,
	}, nil
}

// CRD returns the name of the kind's CustomResourceDefinition.
func (k *Kind) CRD() string { return k.opts.CRD }

// State returns what was last observed. A controller that calls it must watch Changes.
func (k *Kind) State() State {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.state
}

// follow keeps the state current until ctx ends.
func (k *Kind) follow(ctx context.Context) error {
	ctx = log.IntoContext(ctx, k.mgr.GetLogger().WithValues("crd", k.opts.CRD))
	changed := make(chan struct{}, 1)
	k.watchDefinitions(ctx, func(cached.Change) {
		select {
		case changed <- struct{}{}:
		default:
		}
	})

	var retry <-chan time.Time
	delay := firstRetry
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-changed:
			delay = firstRetry
		case <-retry:
			delay = min(2*delay, maxRetry)
		}

		retry = nil
		if err := k.refresh(ctx); err != nil {
			retry = time.After(delay)
			if !errors.Is(err, errNotServed) && ctx.Err() == nil {
				log.FromContext(ctx).Error(err, "Cannot tell whether the kind is served")
			}
		}
	}
}

// refresh leaves the state alone if it cannot observe it: controllers tear things down on Absent.
func (k *Kind) refresh(ctx context.Context) error {
	crd, err := kube.Definition(ctx, k.definitions, k.kind)
	if err != nil {
		return err
	}
	wasSilent := k.wasDefined && k.State() == Absent
	if k.wasDefined = crd != nil; crd == nil {
		if wasSilent { // The state stays, but a controller may have been waiting for an answer.
			k.mu.Lock()
			defer k.mu.Unlock()
			return k.notify(nil)
		}
		return k.moveTo(ctx, Absent, "")
	}

	// A CRD that has been served is not asked about again: discovery is empty while an API server starts.
	if !k.isCurrent(crd.UID) {
		if err := k.checkServed(); errors.Is(err, errNotServed) {
			return errors.Join(k.moveTo(ctx, Absent, ""), err)
		} else if err != nil {
			return err
		}
	}
	if crd.DeletionTimestamp != nil {
		return k.moveTo(ctx, Terminating, crd.UID)
	}
	return k.moveTo(ctx, Served, crd.UID)
}

// checkServed asks the REST mapper, which looks at discovery for a kind that it does not know. But it never
// forgets one, so for a kind that comes back, only discovery itself can tell.
func (k *Kind) checkServed() error {
	if k.wasMapped {
		list, err := k.discovery.ServerResourcesForGroupVersion(k.kind.GroupVersion().String())
		if client.IgnoreNotFound(err) != nil && !apierrors.IsServiceUnavailable(err) { // An aggregated server may be down.
			return err
		}
		if err != nil || !slices.ContainsFunc(list.APIResources, func(r metav1.APIResource) bool { return r.Name == k.kind.Plural }) {
			return errNotServed
		}
	}
	err := k.mapper.lookUp(k.kind.GroupVersionKind)
	if meta.IsNoMatchError(err) || apierrors.IsServiceUnavailable(err) {
		return errNotServed
	}
	k.wasMapped = k.wasMapped || err == nil
	return err
}

func (k *Kind) isCurrent(uid types.UID) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.current != nil && k.current.uid == uid
}

func (k *Kind) moveTo(ctx context.Context, state State, uid types.UID) error {
	var next *appearance
	if state != Absent && !k.isCurrent(uid) {
		var err error
		if next, err = k.appear(ctx, uid); err != nil {
			return err
		}
	}

	k.mu.Lock()
	defer k.mu.Unlock()
	defer k.markKnown()

	if state == k.state && next == nil {
		return nil
	}
	log.FromContext(ctx).Info("Optional kind changed", "state", state)
	if state == Absent || next != nil {
		if k.current != nil {
			k.current.end()
		}
		k.current = next
	}
	k.state = state
	return k.notify(next)
}

// notify tells the subscribers of a change, and of the new appearance if there is one. The caller holds mu.
func (k *Kind) notify(next *appearance) error {
	var errs []error
	for _, s := range k.subscribers {
		errs = append(errs, s(next))
	}
	return errors.Join(errs...)
}
