// Package controller does SSP's I/O. It observes the cluster, lets the packages catalog, golden and health
// decide, and writes the result.
package controller

import (
	"context"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/election"
	"keelson.dev/ssp/internal/failures"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=ssp.kubevirt.io,resources=ssps,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=ssp.kubevirt.io,resources=ssps/status,verbs=patch

var sspKind = kube.NewKind(sspv1.GroupVersion, "SSP")

type reconciler struct {
	writer *pass.Writer
	cache  *cache.Cache
	live   client.Reader
	// specScopes are watched for as long as the spec that is served needs them.
	specScopes *cache.OnDemand
	failures   *failures.Recorder
	settled    *settled
	webhooks   *admission.Server
	handovers  handovers
	version    string
	settings   operand.Settings
	scope      election.Scope
	// images is how many the served resource asks for.
	images atomic.Int64
}

// run is what one pass knows. Its steps may share it between goroutines, so only the outermost change it.
type run struct {
	*reconciler
	ssp       *sspv1.SSP
	primary   *pass.Primary
	input     operand.Input
	presences operand.Presences
	// footprint names what a first install would create.
	footprint func() []operand.Ref
	// allDataSources asks the API server once, however many imports are due.
	allDataSources func() ([]*cdiv1.DataSource, error)
	// lacksSnapshots reports whether the cluster is known to have no such kind. It asks once, however many crons there are.
	lacksSnapshots func() bool
	// confirmGrounds must pass before anything is deleted. It asks the API server once.
	confirmGrounds func() error
	// pollersLinger is set once a wait for CDI has timed out, so that many replacements do not each wait.
	pollersLinger atomic.Bool
	report        health.Report
}

// Reconcile makes one pass over one SSP resource.
func (r *reconciler) Reconcile(ctx context.Context, req reconcile.Request) (_ reconcile.Result, err error) {
	p := r.writer.Begin(req)
	defer func() { countPass(p, err) }()
	ssp, primary := pass.Load[sspv1.SSP](ctx, p, r.cache, sspKind)
	if primary == nil {
		if len(r.cache.Keys(resources)) == 0 {
			r.specScopes.Set()
			r.failures.Follow(nil)
		}
		return p.Result()
	}
	served, err := election.Served(ctx, r.cache, r.scope, ssp)
	if !p.Check(err) {
		return p.Result() // Any status would pass for that of a resource that is served.
	}

	s := r.newRun(ctx, ssp, primary)
	p.Do(ctx, func() {
		switch {
		case served != req.NamespacedName:
			s.ignore(ctx, p, served)
		case kube.Deleting(ssp):
			s.uninstall(ctx, p)
		default:
			s.serve(ctx, p)
		}
	})
	return pass.Finish(ctx, p, primary, func(findings finding.List) sspv1.SSPStatus {
		s.report.Findings, s.report.Notices = findings, r.webhooks.Conditions()
		return health.Status(ssp, s.report, r.version, time.Now())
	})
}

func (r *reconciler) newRun(ctx context.Context, ssp *sspv1.SSP, primary *pass.Primary) *run {
	input := operand.Input{Settings: r.settings, SSP: ssp, Namespaces: ssp.Namespaces(), Now: time.Now()}
	s := &run{
		reconciler: r, ssp: ssp, primary: primary, input: input, presences: r.observePresences(),
		footprint: sync.OnceValue(func() []operand.Ref { return catalog.Footprint(input) }),
	}
	s.allDataSources = sync.OnceValues(func() ([]*cdiv1.DataSource, error) { return s.listDataSources(ctx) })
	s.lacksSnapshots = sync.OnceValue(func() bool {
		definition, err := kube.Definition(ctx, r.live, operand.VolumeSnapshot.Kind)
		return definition == nil && err == nil
	})
	s.confirmGrounds = sync.OnceValue(func() error {
		return errors.Join(pass.Confirm(ctx, r.live, sspKind, primary.Stored), s.confirmPresences(ctx))
	})
	return s
}

// ignore tells a resource why it is not served. What is deployed belongs to another, so its deletion need not wait.
func (s *run) ignore(ctx context.Context, p *pass.Pass, served client.ObjectKey) {
	p.Ignore()
	switch {
	case election.IsReleased(s.ssp):
		p.Report(finding.New(health.Deleting, "Nothing is left to clean up. Waiting for finalizers %s", strings.Join(s.ssp.Finalizers, ", ")))
		return
	case !s.scope.Admits(s.ssp):
		p.Report(finding.New(health.NotServed, "%s", s.scope.WhyNot()))
	default:
		p.Report(finding.New(health.Duplicate, "Only one SSP resource is served, which is %s. This one has no effect", served))
	}
	if kube.Deleting(s.ssp) {
		finalizer.Remove(ctx, p, s.primary, sspv1.Finalizer, sspv1.LegacyFinalizer)
	}
}

// serve brings the cluster to what the resource asks for, as far as it may.
func (s *run) serve(ctx context.Context, p *pass.Pass) {
	// Both are stored before any child exists, so that a crash cannot orphan one.
	stored := p.EditMetadata(ctx, s.primary, func(obj metav1.Object) {
		finalizer.Set(obj, sspv1.Finalizer, sspv1.LegacyFinalizer)
		obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{sspv1.AnnotationNamespaces: strings.Join(s.input.Namespaces, ",")}))
	})
	if !stored {
		s.report.Idle = true
		return
	}
	s.report.Paused = s.isPaused(p)
	s.images.Store(int64(len(s.ssp.Spec.CommonTemplates.DataImportCronTemplates)))
	s.specScopes.Set(scopesOf(s.input)...)
	s.failures.Follow(s.input.Namespaces)
	if missing := catalog.MissingCRDs(s.presences); len(missing) > 0 {
		p.Report(finding.New(health.CRDsMissing, "CDI does not serve these CRDs: %s", strings.Join(missing, ", ")))
	}
	for _, op := range catalog.All {
		s.report.AddOff(op.App.Name, s.presences.WhyOff(op))
	}
	p.Report(s.primary.SpecFindings()...)
	switch {
	case s.report.Paused:
		s.inspect(ctx, p)
	case catalog.DemandsTeardown(s.presences):
		guards, others := catalog.Guards()
		s.tearDown(ctx, p.Rewording(excuseUnserved), s.cache, others)
		s.deploy(ctx, p, guards)
	case len(s.primary.Undecodable) == 0:
		s.deploy(ctx, p, catalog.All)
	}
}

// excuseUnserved is for a teardown for want of CDI. Every install passes through one, while CDI's CRDs arrive one by one.
func excuseUnserved(f finding.Finding, err error) finding.Finding {
	if errors.As(err, &kube.UnservedError{}) {
		f.Reason = health.CRDsMissing
	}
	return f
}

// uninstall removes all that was deployed, and then lets the resource go.
func (s *run) uninstall(ctx context.Context, p *pass.Pass) {
	p = p.Rewording(func(f finding.Finding, _ error) finding.Finding {
		if f.Reason == finding.Removing {
			f.Reason = health.Deleting
		}
		return f
	})
	s.failures.Follow(nil)
	finished := p.Check(s.confirmGrounds()) && s.tearDown(ctx, p, s.live, catalog.All)
	if finished && s.input.IsUninstall() {
		finished = s.deleteDisposableImports(ctx, p)
	}
	if !finished {
		p.Report(finding.New(health.Deleting, "The clean-up is not finished"))
		return
	}
	s.specScopes.Set()
	if !finalizer.Remove(ctx, p, s.primary, sspv1.Finalizer, sspv1.LegacyFinalizer) {
		p.Report(finding.New(health.Deleting, "Nothing is left to clean up"))
	}
}
