package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// monitor keeps all that Prometheus needs to scrape the stack and to alert on it.
func (s *run) monitor(ctx context.Context, p *pass.Pass) {
	p = p.For(monitoring.Part)
	for _, problem := range monitoring.Validate(s.hc) {
		p.Report(finding.New(finding.InvalidSpec, "%v", problem))
	}
	s.convergeAccessories(ctx, p, monitoring.Part, true)
	if s.kinds[monitoring.MonitorKind].State() == crdwatch.Served && s.kinds[openshift.ClusterVersion].State() == crdwatch.Served {
		s.editNamespace(ctx, p, monitoring.LabelNamespace)
	}
}

// stopMonitoring returns why alerts are left behind, if they are.
func (s *run) stopMonitoring(ctx context.Context, p *pass.Pass) finding.Finding {
	s.removeAccessories(ctx, p.For(monitoring.Part), monitoring.Part)
	s.editNamespace(ctx, p.For(monitoring.Part), monitoring.UnlabelNamespace)
	return p.Findings().Of(monitoring.Part).Join()
}

// editNamespace changes the metadata of the HyperConverged's namespace.
func (s *run) editNamespace(ctx context.Context, p *pass.Pass, change func(metav1.Object)) {
	namespace, err := kube.GetMetadata(ctx, s.reader, kube.Namespace, client.ObjectKey{Name: s.hc.Namespace})
	if p.Check(err) && namespace != nil {
		changed := namespace.DeepCopy()
		change(changed)
		p.Edit(ctx, apply.Edit{Before: namespace, After: changed})
	}
}
