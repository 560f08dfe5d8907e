// Package controller does SSP's I/O. It observes the cluster, lets the packages operand and health
// decide, and writes the result.
package controller

import (
	"context"
	"slices"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/admission"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/finalizer"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=ssp.kubevirt.io,resources=ssps,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ssp.kubevirt.io,resources=ssps/status,verbs=patch

type reconciler struct {
	live      client.Client
	cache     client.Reader
	applier   *apply.Applier
	optional  map[*operand.Kind]*crdwatch.Kind
	webhooks  *admission.Server
	handovers handovers

	version  string
	settings operand.Settings
}

// Reconcile makes one pass over one SSP resource.
func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (_ reconcile.Result, err error) {
	defer func() { countPass(err) }()
	all, err := r.listResources(ctx)
	if err != nil {
		return reconcile.Result{}, err
	}
	i := slices.IndexFunc(all, func(res *resource) bool { return res.key() == req.NamespacedName })
	if i < 0 {
		return reconcile.Result{}, nil
	}

	p := r.newPass(all[i])
	switch served := elect(all); {
	case p.ssp.isReleased():
		p.found(health.Deleting, "Nothing is left to clean up. Waiting for finalizers %s", strings.Join(p.ssp.Finalizers, ", "))
	case p.ssp.isDeleting():
		if p.ssp == served && !p.uninstall(ctx) { // What is deployed belongs to the served resource alone.
			break
		}
		if p.release(ctx) {
			return reconcile.Result{}, nil
		}
	case p.ssp != served:
		p.found(health.Duplicate, "Only the oldest SSP resource is served, which is %s. This one has no effect", served.key())
	default:
		p.serve(ctx)
	}

	p.report.Notices = r.webhooks.Conditions()
	p.requeue.OnError(r.saveStatus(ctx, p.ssp, p.report))
	return p.requeue.Result()
}

// serve brings the cluster to what the resource asks for, as far as it may.
func (p *pass) serve(ctx context.Context) {
	// Stored before any child exists, so that a crash cannot orphan one.
	if err := finalizer.Ensure(ctx, p.live, p.ssp.stored, sspv1.Finalizer, sspv1.LegacyFinalizer); err != nil {
		p.failed(health.RequestFailed, err)
		return
	}
	p.report.Paused = p.ssp.isPaused()
	if err := p.observePresences(ctx); err != nil {
		p.failed(health.RequestFailed, err)
		return
	}
	if missing := p.presences.MissingCRDs(); len(missing) > 0 {
		p.found(health.CRDsMissing, "CDI does not serve these CRDs: %s", strings.Join(missing, ", "))
	}
	for _, op := range operand.All {
		p.report.AddOff(op.Name(), p.presences.WhyOff(op))
	}
	if p.ssp.specError != nil {
		p.found(health.InvalidSpec, "The spec cannot be read: %v", p.ssp.specError)
	}

	switch {
	case p.report.Paused:
	case p.presences.DemandTeardown():
		guards, others := operand.Guards()
		p.tearDown(ctx, others)
		p.deploy(ctx, guards)
	case p.ssp.specError == nil:
		p.deploy(ctx, operand.All)
	}
}

// uninstall removes all that was deployed, and reports whether it is gone.
func (p *pass) uninstall(ctx context.Context) bool {
	if err := p.observePresences(ctx); err != nil {
		p.failed(health.RequestFailed, err)
	} else if p.tearDown(ctx, operand.All) {
		return true
	}
	p.found(health.Deleting, "The clean-up is not finished")
	return false
}

// release lets the deletion of the resource go on, and reports whether that worked.
func (p *pass) release(ctx context.Context) bool {
	err := finalizer.Remove(ctx, p.live, p.ssp.stored, sspv1.Finalizer, sspv1.LegacyFinalizer)
	if err != nil {
		p.found(health.Deleting, "Nothing is left to clean up")
		p.failed(health.RequestFailed, err)
	}
	return err == nil
}
