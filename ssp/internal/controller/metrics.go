package controller

import (
	"errors"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/metrics"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=authentication.k8s.io,resources=tokenreviews,verbs=create
// +kubebuilder:rbac:groups=authorization.k8s.io,resources=subjectaccessreviews,verbs=create
// +kubebuilder:rbac:groups="",resources=secrets,resourceNames=keelson-monitoring,verbs=get,namespace=kubevirt-hyperconverged

var (
	// A vector with no labels shows nothing until it is set, and a standby has nothing to say.
	reconcileSucceeded = prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "kubevirt_ssp_operator_reconcile_succeeded", Help: "Whether every request of the last pass succeeded.",
	}, nil)
	templatesRestored = prometheus.NewCounter(prometheus.CounterOpts{
		Name: "kubevirt_ssp_common_templates_restored_total", Help: "The number of edits of a common template that were undone.",
	})
)

func (r *reconciler) registerMetrics() error {
	return errors.Join(
		metrics.Registry.Register(reconcileSucceeded), metrics.Registry.Register(templatesRestored),
		apply.RegisterContestedFields("ssp-imports", r.handovers.contested),
	)
}

func countPass(p *pass.Pass, err error) {
	switch {
	case p.IsIgnored(): // A tenant's resource must neither raise the alert nor end it.
	case err == nil && !p.Findings().Has(finding.DeployFailed, finding.RequestFailed):
		reconcileSucceeded.WithLabelValues().Set(1)
	default:
		reconcileSucceeded.WithLabelValues().Set(0)
	}
}

func countWrite(want operand.Want, result apply.Result) {
	if want.Kind == operand.Template && !want.NotOwned && result.Outcome == apply.Updated && len(result.Rivals) > 0 {
		templatesRestored.Inc()
	}
}
