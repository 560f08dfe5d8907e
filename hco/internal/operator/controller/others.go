package controller

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// ignore tells a HyperConverged in another namespace that it is not served. One that another operator serves
// is that operator's, status and finalizer alike, unless its user has given it up.
func (r *reconciler) ignore(ctx context.Context, p *pass.Pass, hc stored.HyperConverged) (ctrl.Result, error) {
	givenUp := kube.Deleting(hc) && hc.Annotations[hcov1.AnnotationAbandonUninstall] == "true"
	if health.IsServed(hc.HyperConverged) && !givenUp || health.KnowsItIsIgnored(hc.HyperConverged) && !kube.Deleting(hc) {
		return p.Result()
	}
	return standBack(ctx, p, hc, health.Misplaced(hc.Namespace, r.env.Namespace))
}

// standBack says why a HyperConverged has no effect. It owns nothing, so its deletion need not wait.
func standBack(ctx context.Context, p *pass.Pass, hc stored.HyperConverged, why finding.Finding) (ctrl.Result, error) {
	if kube.Deleting(hc) {
		finalizer.Remove(ctx, p, hc.Primary, hcov1.Finalizer)
	}
	return pass.Finish(ctx, p, hc.Primary, func(finding.List) hcov1.HyperConvergedStatus {
		return health.Ignored(hc.HyperConverged, why, time.Now())
	})
}

// leaveToUpstream writes nothing but the reason. The finalizer is upstream's too, so a deletion is left to it as well.
func leaveToUpstream(ctx context.Context, p *pass.Pass, hc stored.HyperConverged, deployment string) (ctrl.Result, error) {
	return pass.Finish(ctx, p, hc.Primary, func(finding.List) hcov1.HyperConvergedStatus {
		return health.StandingBack(hc.HyperConverged, deployment, time.Now())
	})
}

// findIncumbent returns the HyperConverged of another namespace to which the stack belongs, or nil.
// A cluster has one stack, and two operators would take it from each other for ever.
func (r *reconciler) findIncumbent(ctx context.Context, own *hcov1.HyperConverged) (*hcov1.HyperConverged, error) {
	all, err := stored.List(ctx, r.cache)
	for _, raw := range all {
		if raw.GetNamespace() == own.Namespace {
			continue
		}
		if other := stored.Decode(raw).HyperConverged; health.Precedes(other, own) {
			return other, nil
		}
	}
	return nil, err
}
