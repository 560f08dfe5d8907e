// Package controller does HCO's reading and writing. What to write is decided in the packages component and health.
//
// A pass reads from memory, which knows the pass's own writes. Whatever leads to a deletion is confirmed with the API server.
package controller

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/neighbours"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/operator/collector"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// reconciler holds what outlasts a pass. Only one pass runs at a time.
type reconciler struct {
	env     manager.Environment
	options Options
	// key is that of the one HyperConverged that is served.
	key      client.ObjectKey
	started  time.Time
	expected component.Versions

	cache      *cache.Cache
	live       client.Reader
	writer     *pass.Writer
	conversion *conversion
	webhooks   *admission.Server
	metrics    *collector.Collector
	archive    *archive

	components []watchedComponent
	nodes      nodes.Watch
	crons      *crons.Watch
	trust      neighbours.Trust
	blockers   *cache.OnDemand

	// vanished is a HyperConverged that is gone although its uninstall is not over, or nil.
	vanished atomic.Pointer[unstructured.Unstructured]
	// specChanges holds, by kind, when a component's spec was last written.
	specChanges map[string]time.Time
	// schemas holds, by kind, the fields of each CRD as it was last read.
	schemas map[string]knownSchema
	// lastReport is when a new status of the running stack was last derived.
	lastReport time.Time
	// traces are the last that could be read of upstream. They are nil until the first.
	traces *upstream.Traces
}

// Reconcile makes one pass over one HyperConverged.
func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.writer.Begin(req)
	isServed := req.NamespacedName == r.key
	if !isServed {
		p.Ignore()
	}
	raw, err := stored.Find(ctx, r.cache, req.NamespacedName)
	if !p.Check(err) {
		return p.Result()
	}
	if isReleased(raw) {
		if isServed {
			r.cleanUp(ctx, p)
		}
		return p.Result()
	}

	hc := stored.Decode(r.conversion.versionToWrite(raw))
	if !isServed {
		return r.ignore(ctx, p, hc)
	}
	r.forgetVanished(raw)
	incumbent, err := r.findIncumbent(ctx, hc.HyperConverged)
	if !p.Check(err) {
		return p.Result()
	}
	if incumbent != nil {
		return standBack(ctx, p, hc, health.SecondStack(incumbent))
	}
	traces := r.observeUpstream(ctx, p)
	if traces.Running != "" {
		return leaveToUpstream(ctx, p, hc, traces.Running)
	}
	p.Report(health.UpstreamWebhooks(traces.Webhooks))
	return r.newRun(ctx, hc).serve(ctx, p)
}

// isReleased reports whether a HyperConverged is gone, or is kept only by other people's finalizers.
func isReleased(hc *unstructured.Unstructured) bool {
	return hc == nil || kube.Deleting(hc) && !slices.Contains(hc.GetFinalizers(), hcov1.Finalizer)
}

// cleanUp is the pass once the served HyperConverged has gone.
func (r *reconciler) cleanUp(ctx context.Context, p *pass.Pass) {
	r.blockers.Set()
	r.archive.saveSettings(ctx, p, nil)
	r.uninstallVanished(ctx, p)
}

// observeUpstream falls back on what it last saw, so that one failing read does not stop every repair.
func (r *reconciler) observeUpstream(ctx context.Context, p *pass.Pass) upstream.Traces {
	traces, err := upstream.Find(ctx, r.cache, r.key.Namespace)
	if p.Check(err) {
		r.traces = &traces
	}
	return ptr.Deref(r.traces, upstream.Traces{})
}
