package controller

import (
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/operator/helmhook"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// run is what one pass over the served HyperConverged knows.
type run struct {
	*reconciler
	hc stored.HyperConverged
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
	// confirmSpec returns a conflict unless the API server has the HyperConverged as the pass does. It asks once.
	confirmSpec func() error
	// unconfirmed means that the pass has stopped because of that, and has nothing to report.
	unconfirmed bool
	// deleting means that the components are on their way out, and no longer managed.
	deleting bool
}

// child is one component in one pass.
type child struct {
	health.Observation
	// lacksInput is set if it must not be written, since something that its spec or place depends on is not known yet.
	lacksInput bool
	// inTheWay names someone else's resource of its kind, if we have none.
	inTheWay string
	// offered is set in its place if that resource's user wants to hand it over.
	offered *unstructured.Unstructured
}

func (c *child) isGone() bool { return c.Object == nil && !c.Unread }

func (c *child) isStanding() bool { return c.Object != nil && !kube.Deleting(c.Object) }

func (c *child) isTerminating() bool { return c.Object != nil && kube.Deleting(c.Object) }

func (r *reconciler) newRun(ctx context.Context, hc stored.HyperConverged) *run {
	s := &run{reconciler: r, hc: hc, regarding: hc.Stored, accessories: make([]*corev1.ObjectReference, len(installed.Accessories))}
	s.confirmSpec = sync.OnceValue(func() error { return hc.Confirm(ctx, r.live) })
	return s
}

// serve observes the stack, installs or uninstalls it, and reports.
func (s *run) serve(ctx context.Context, p *pass.Pass) (ctrl.Result, error) {
	p.Do(ctx, func() {
		if s.conversion.isBypassed(s.hc) && convert.IsV1(s.hc.Stored) {
			p.EditMetadata(ctx, s.hc.Primary, stored.DropOwnersInV1beta1)
		}
		s.observe(ctx, p)
		s.saveHistory(ctx, p)
		if kube.Deleting(s.hc) {
			s.uninstall(ctx, p)
		} else {
			s.install(ctx, p)
		}
		s.watchBlockers(ctx, p)
	})
	if s.unconfirmed {
		return p.Result()
	}
	return s.finish(ctx, p)
}

// install stores the finalizer before any component is created, so that a crash cannot orphan one.
func (s *run) install(ctx context.Context, p *pass.Pass) {
	hasFinalizer := p.EditMetadata(ctx, s.hc.Primary, func(obj metav1.Object) {
		finalizer.Set(obj, hcov1.Finalizer)
		if !s.conversion.current().isFailing() || convert.IsV1(s.hc.Stored) { // Tidying up must not hold back a repair.
			s.dropStaleOwners(obj)
		}
	})
	if hasFinalizer {
		s.manage(ctx, p)
	} else {
		s.postpone()
	}
}

// dropStaleOwners also forgets what the operator owns in a version that the users have left.
// It needs none of that, since it does not apply on the server.
func (s *run) dropStaleOwners(hc metav1.Object) {
	stored.DropManagers(hc, func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Manager == component.Owner.FieldManager && entry.APIVersion != s.regarding.GetAPIVersion()
	})
	helmhook.DropOwnership(hc)
}

// manage brings every component to its wanted state.
func (s *run) manage(ctx context.Context, p *pass.Pass) {
	if s.traces == nil { // The components may still be upstream's.
		s.postpone()
		return
	}
	s.observePeers(ctx, p)
	s.eachChild(ctx, p, func(c *child, p *pass.Pass) {
		s.convergeAccessories(ctx, p, c.Kind, c.isGone())
		s.converge(ctx, p, c)
		s.passPauseOn(ctx, p, c)
	})
	s.completeStorageProfiles(ctx, p)
	s.monitor(ctx, p)
}

// manages reports whether a component's resource is ours, and not paused.
func (s *run) manages(kind string) bool {
	return slices.ContainsFunc(s.children, func(c *child) bool { return c.Kind == kind && c.isStanding() && c.Pause == nil })
}

// postpone records that this pass writes no component.
func (s *run) postpone() {
	for _, c := range s.children {
		c.SpecPending = true
	}
}

// eachChild keeps a component whose webhook hangs from holding back the others.
func (s *run) eachChild(ctx context.Context, p *pass.Pass, step func(*child, *pass.Pass)) {
	p.Each(ctx, len(s.children), func(i int, p *pass.Pass) { step(s.children[i], p.For(s.children[i].Kind)) })
}
