package liveness

import (
	"context"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"

	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=apps,resources=deployments,resourceNames=ssp-operator;cdi-operator,verbs=get,namespace=kubevirt-hyperconverged

// Served is what is known of an operator from the component that it serves.
type Served struct {
	// Status is the component's, or nil if the operator has never reported on it.
	Status any
	// WasDown is set if the HyperConverged's stored status says that the operator is not running.
	WasDown bool
}

// judgeMissing is for an operator that has no Lease. One that runs with leader election makes its Lease again within seconds,
// so it runs without that, in another namespace, or not at all.
func (w *Watch) judgeMissing(ctx context.Context, served Served) (fault finding.Finding, _ error) {
	if served.Status == nil {
		return finding.Finding{}, nil
	}
	deployment := &appsv1.Deployment{}
	deployed, err := kube.Get(ctx, w.cache, kube.Deployment, w.key, deployment)
	if err != nil {
		return finding.Finding{}, err
	}

	w.mu.Lock()
	defer w.mu.Unlock()
	if w.renewing && !w.faulty { // It was at work a moment ago, and may yet make the Lease again.
		return finding.Finding{}, nil
	}
	if w.lastStatus == nil {
		w.lastStatus = served.Status
	}
	hasReported := !reflect.DeepEqual(w.lastStatus, served.Status)
	w.needsNoLease = w.needsNoLease || hasReported
	switch {
	case deployed && deployment.Status.ReadyReplicas > 0:
		w.needsNoLease = true
	case deployed, !w.needsNoLease && (w.hadLease || served.WasDown):
		fault = health.OperatorHasNoLease(w.key)
	}
	w.faulty = fault.Found()
	return fault, nil
}
