// Package controller does HCO's reading and writing. What to write is decided in component and health.
//
// A pass reads from memory, which knows the pass's own writes. Whatever leads to a deletion is read from the API server.
package controller

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/liveness"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/operator/helmhook"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cached"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

type reconciler struct {
	writer *pass.Writer
	live   client.Client
	cached *cached.Client
	// stacks holds the HyperConvergeds, and nodes the Nodes. Both fill in every replica.
	stacks   *stored.Cache
	nodes    client.Reader
	loader   stored.Loader
	webhooks *admission.Server
	env      manager.Environment
	options  Options
	metrics  *monitoring.Collector
	started  time.Time
	archive  *archive
	// vanished is a HyperConverged that is gone although its uninstall is not over, or nil.
	vanished atomic.Pointer[unstructured.Unstructured]

	components []watchedComponent
	kinds      map[kube.Kind]*crdwatch.Kind
	crons      *crons.Watch
	onDemand   onDemand

	// specChanges holds, by kind, when a component's spec was last written. Only one pass runs at a time.
	specChanges map[string]time.Time
	// lastReport is when a new status of the running stack was last derived.
	lastReport time.Time
	// traces are the last that could be read of upstream, if hasTraces is set.
	traces    upstream.Traces
	hasTraces bool
}

type watchedComponent struct {
	component.Component
	// operator is nil if Keelson ships none for the component.
	operator        *liveness.Watch
	expectedVersion string
}

// child is one component in one pass.
type child struct {
	health.Observation
	// held is set if it must not be written, since something that its spec or place depends on is not known yet.
	held bool
	// inTheWay names someone else's resource of its kind, if we have none.
	inTheWay string
	// offered is set in its place if that resource's user wants to hand it over.
	offered *unstructured.Unstructured
}

// run is what one pass over the served HyperConverged knows.
type run struct {
	*reconciler
	// reader is the API server during an uninstall, and otherwise memory.
	reader client.Reader
	hc     stored.HyperConverged
	// regarding is the HyperConverged as it was read. An event may follow its release, when hc.Stored is nil.
	regarding *unstructured.Unstructured
	children  []*child
	input     settings.Input
	pauses    pause.List
	// accessories holds those that are ours, in the order of the list. The others are nil.
	accessories []*corev1.ObjectReference
	// unsaved is set while settings are yet to be saved, and holdsEdits if the components have not had the current ones.
	unsaved, holdsEdits bool
	whyUnsaved          finding.Finding
	// blocker says why a requested uninstall does not go on.
	blocker finding.Finding
	// deleting means that the components are on their way out, and no longer managed.
	deleting bool
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.writer.Begin(req)
	isOurs := req.NamespacedName == stored.Key(r.env.Namespace)
	if !isOurs {
		p.Ignore()
	}
	raw, err := r.loader.Load(ctx, req.NamespacedName)
	if isOurs && err == nil {
		p.Check(r.watchWhatMatters(ctx, raw))
	}
	if !p.Check(err) {
		return p.Result()
	}
	if raw == nil || kube.Deleting(raw) && !slices.Contains(raw.GetFinalizers(), hcov1.Finalizer) {
		if isOurs {
			r.archive.saveSettings(ctx, p, nil)
			r.uninstallVanished(ctx, p)
		}
		return p.Result()
	}
	hc := stored.Decode(raw)
	if !isOurs {
		return r.ignore(ctx, p, hc)
	}
	r.forgetVanished(raw)
	if incumbent, err := r.findIncumbent(ctx, hc.HyperConverged); !p.Check(err) {
		return p.Result()
	} else if incumbent != nil {
		return standBack(ctx, p, hc, health.SecondStack(incumbent))
	}

	s := r.newRun(hc)
	if kube.Deleting(raw) {
		if s.reader = r.live; !p.Check(hc.Confirm(ctx, r.live)) {
			return p.Result()
		}
	}
	if traces, err := upstream.Find(ctx, s.reader, r.env.Namespace); p.Check(err) {
		r.traces, r.hasTraces = traces, true
	}
	if r.traces.Running != "" {
		return leaveToUpstream(ctx, p, hc, r.traces.Running)
	}
	p.Report(health.UpstreamWebhooks(r.traces.Webhooks))

	p.Do(ctx, func() {
		s.observe(ctx, p)
		s.saveHistory(ctx, p)
		if kube.Deleting(raw) {
			s.uninstall(ctx, p)
		} else {
			s.install(ctx, p)
		}
	})
	return s.finish(ctx, p)
}

func (r *reconciler) newRun(hc stored.HyperConverged) *run {
	return &run{reconciler: r, reader: r.cached, hc: hc, regarding: hc.Stored, accessories: make([]*corev1.ObjectReference, len(installed.Accessories))}
}

func (s *run) install(ctx context.Context, p *pass.Pass) {
	// The finalizer comes before any component is created, so that a crash cannot orphan one.
	held := p.EditMetadata(ctx, s.hc.Primary, func(obj metav1.Object) {
		pass.SetFinalizer(obj, hcov1.Finalizer)
		s.loader.DropStaleOwnership(obj)
		helmhook.DropOwnership(obj)
	})
	if held {
		s.manage(ctx, p)
	} else {
		s.postpone()
	}
}

// postpone records that this pass writes no component.
func (s *run) postpone() {
	for _, c := range s.children {
		c.SpecPending = true
	}
}

// manage brings every component to its wanted state.
func (s *run) manage(ctx context.Context, p *pass.Pass) {
	if !s.hasTraces { // They may be upstream's still.
		s.postpone()
		return
	}
	s.observePeers(ctx, p)
	s.eachChild(ctx, p, func(c *child, p *pass.Pass) {
		s.convergeAccessories(ctx, p, c.Kind, c.isGone())
		s.converge(ctx, p, c)
		s.passPauseOn(ctx, p, c)
	})
	s.monitor(ctx, p)
}

// eachChild keeps a component whose webhook hangs from holding back the others.
func (s *run) eachChild(ctx context.Context, p *pass.Pass, step func(*child, *pass.Pass)) {
	p.Each(ctx, len(s.children), func(i int, p *pass.Pass) { step(s.children[i], p.For(s.children[i].Kind)) })
}

func (c *child) isGone() bool { return c.Object == nil && !c.Unread }

func (c *child) isStanding() bool { return c.Object != nil && !kube.Deleting(c.Object) }
