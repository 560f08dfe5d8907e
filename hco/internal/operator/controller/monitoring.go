package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/shared/apply"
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
	if s.cache.Presence(monitoring.MonitorKind) == kube.Served && s.cache.Presence(openshift.ClusterVersion) == kube.Served {
		s.editNamespace(ctx, p, monitoring.LabelNamespace)
	}
}

// stopMonitoring reports whether nothing of it is left.
func (s *run) stopMonitoring(ctx context.Context, p *pass.Pass) bool {
	s.removeAccessories(ctx, p.For(monitoring.Part), monitoring.Part)
	s.editNamespace(ctx, p.For(monitoring.Part), monitoring.UnlabelNamespace)
	return len(p.Findings().Of(monitoring.Part)) == 0
}

// editNamespace changes the metadata of the HyperConverged's namespace.
func (s *run) editNamespace(ctx context.Context, p *pass.Pass, change func(metav1.Object)) {
	namespace, err := kube.GetMetadata(ctx, s.cache, kube.Namespace, client.ObjectKey{Name: s.hc.Namespace})
	if p.Check(err) && namespace != nil {
		changed := namespace.DeepCopy()
		change(changed)
		p.Edit(ctx, apply.Edit{Before: namespace, After: changed})
	}
}
