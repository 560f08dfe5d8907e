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
	"keelson.dev/shared/cache"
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
func Setup(c *cluster.Cluster) error {
	r, sources := &reconciler{c}, cluster.NewDependents[cdiv1.DataSource]()
	// An alias hears of its volume through its target, whose status changes too.
	return c.AddByNamespace("datasource", c.Gate.Guard(r.reconcile, cdiv1.DataSourceCRDName, cdiv1.DataVolumeCRDName),
		c.Gate.Changed.Source(sources.EnqueueAll),
		c.Cache.Source(cluster.DataSources, sources.Index, pass.EnqueueSelf, sources.EnqueueOn(cluster.DataSource)),
		c.Cache.Sources([]cache.Scope{cluster.DataVolumes, cluster.Claims}, sources.EnqueueOn(cluster.Volume)))
}

func (r *reconciler) reconcile(ctx context.Context, req ctrl.Request, _ gate.Installation) (ctrl.Result, error) {
	p, now := r.Writer.Begin(req), time.Now()
	source, primary := pass.Load[cdiv1.DataSource](ctx, p, r.Live, kinds.DataSource)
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
		source.Status.Conditions = findings.MarkOutdated(source.Status.Conditions, cdiv1.ConditionReady, now)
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
