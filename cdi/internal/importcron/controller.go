// Package importcron runs DataImportCrons: it starts imports, moves the DataSource to the latest,
// collects old ones, and cleans up after a cron that is gone.
package importcron

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=dataimportcrons,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch;patch;delete

type reconciler struct {
	*cluster.Cluster
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, installation gate.Installation) (ctrl.Result, error) {
	p, now := r.Writer.Begin(req), time.Now()
	cron, primary := pass.Load[cdiv1.DataImportCron](ctx, p, r.Live, kinds.Cron)
	if primary == nil {
		return p.Result()
	}

	var seen observation
	var next *plan
	p.Do(ctx, func() {
		p.Report(primary.SpecFindings()...)
		if len(primary.Undecodable) > 0 || kube.Deleting(cron) {
			return
		}
		var err error
		if seen, err = r.observe(ctx, cron); p.Check(err) && !seen.cronIsGone {
			next = new(decide(seen, installation, now))
			next.carryOut(ctx, p)
		}
	})
	defer announceImport(p, primary, cron.Status.LastImportedPVC)
	return pass.Finish(ctx, p, primary, func(findings finding.List) cdiv1.DataImportCronStatus {
		if next != nil && !findings.Has(finding.Conflict, finding.StatusRefused) {
			return deriveStatus(seen, *next, findings, now)
		}
		cron.Status.Conditions = findings.MarkOutdated(cron.Status.Conditions, cdiv1.ConditionUpToDate, now)
		return cron.Status
	})
}

// carryOut goes on after a failure, since no write of a plan rests on another.
func (next plan) carryOut(ctx context.Context, p *pass.Pass) {
	for _, intent := range next.intents {
		p.Apply(ctx, intent)
	}
	for _, removal := range next.removals {
		removal.carryOut(ctx, p)
	}
}

// announceImport records an event if the pass has stored another image as the latest.
func announceImport(p *pass.Pass, primary *pass.Primary, former *cdiv1.Reference) {
	latest, _, _ := unstructured.NestedString(primary.Stored.Object, "status", "lastImportedPVC", "name")
	if latest != "" && (former == nil || former.Name != latest) {
		p.Event(primary.Stored, nil, corev1.EventTypeNormal, "Imported", "The latest image is in PVC "+latest)
	}
}
