// Package datasource reports whether the image behind each DataSource can be used.
package datasource

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/cdi/internal/outdated"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datasources,verbs=get;list;watch;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=get;list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;watch

type reconciler struct {
	*cluster.Cluster
}

// Setup adds the DataSource controller.
func Setup(mgr ctrl.Manager, c *cluster.Cluster) error {
	r := &reconciler{c}
	sources := c.Dependents(kinds.DataSource)

	// An alias hears of its volume through its target, whose status changes too.
	b := ctrl.NewControllerManagedBy(mgr).Named("datasource").
		WatchesRawSource(c.Gate.Changes(sources.All)).
		WatchesRawSource(c.DataSources.Objects(pass.EnqueueSelf())).
		WatchesRawSource(c.DataSources.Objects(sources.OnEvent(cluster.DataSource))).
		WatchesRawSource(c.DataVolumes.Objects(sources.OnEvent(cluster.Volume))).
		WatchesRawSource(c.Claims.Source(sources.OnChange(cluster.Volume)))
	return c.CompleteByNamespace(b, c.Gate.Guard(r.reconcile, cdiv1.DataSourceCRDName, cdiv1.DataVolumeCRDName))
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, _ gate.Installation) (ctrl.Result, error) {
	p, now := r.Writer.Begin(req), time.Now()
	source, primary := pass.Load[cdiv1.DataSource](ctx, p, kinds.DataSource)
	if primary == nil {
		return p.Result()
	}

	var next *cdiv1.DataSource
	p.Do(ctx, func() {
		if kube.Deleting(source) {
			return
		}
		if seen, err := r.observe(ctx, source); p.Check(err) {
			next = decide(seen, now)
			p.EditMetadata(ctx, primary, func(obj metav1.Object) {
				obj.SetLabels(next.Labels)
				obj.SetAnnotations(next.Annotations)
			})
		}
	})
	return pass.Finish(ctx, p, primary, func(findings finding.List) cdiv1.DataSourceStatus {
		if next != nil && !findings.Has(finding.Conflict, finding.StatusRefused) {
			return next.Status
		}
		source.Status.Conditions = outdated.Conditions(source.Status.Conditions, cdiv1.ConditionReady, findings, now)
		return source.Status
	})
}

func (r *reconciler) observe(ctx context.Context, source *cdiv1.DataSource) (seen observation, err error) {
	seen.source = source
	if alias := source.Spec.Source.DataSource; alias != nil {
		if seen.aliased, err = kinds.Find[cdiv1.DataSource](ctx, r.Live, kinds.DataSource, kinds.Locate(*alias, source.Namespace)); err != nil {
			return seen, err
		}
	}
	key, blocker := seen.resolve()
	if blocker.Found() {
		return seen, nil
	}
	if seen.volume, err = kinds.Find[cdiv1.DataVolume](ctx, r.Live, kinds.DataVolume, key); err != nil {
		return seen, err
	}
	seen.claim, err = kinds.Find[corev1.PersistentVolumeClaim](ctx, r.Live, kinds.Claim, key)
	return seen, err
}
