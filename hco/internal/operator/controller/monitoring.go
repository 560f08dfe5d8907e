package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/settings"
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
	s.labelKubeVirtsMonitors(ctx, p)
	if s.cache.Presence(monitoring.MonitorKind) == kube.Served && s.cache.Presence(openshift.ClusterVersion) == kube.Served {
		s.editNamespace(ctx, p, monitoring.LabelNamespace)
	}
}

// labelKubeVirtsMonitors makes Prometheus select KubeVirt's ServiceMonitor and rules. KubeVirt has no setting for their labels,
// and keeps those that others add.
func (s *run) labelKubeVirtsMonitors(ctx context.Context, p *pass.Pass) {
	kubeVirt := s.input.Existing[component.KubeVirtKind]
	if kubeVirt == nil || s.pauses.Of(component.KubeVirtKind) != nil {
		return
	}
	for _, kind := range monitoring.SelectedKinds {
		if s.cache.Presence(kind) == kube.Served && !settings.LeavesAlone(s.hc.HyperConverged, kind.Kind) {
			s.editMetadata(ctx, p, kind, monitoring.KubeVirtsKey(kind, kubeVirt), func(obj metav1.Object) {
				obj.SetLabels(labels.Merge(obj.GetLabels(), monitoring.SelectingLabels(s.input, kind, obj.GetLabels())))
			})
		}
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
	s.editMetadata(ctx, p, kube.Namespace, client.ObjectKey{Name: s.hc.Namespace}, change)
}

// editMetadata changes someone else's object, if it exists.
func (s *run) editMetadata(ctx context.Context, p *pass.Pass, kind kube.Kind, key client.ObjectKey, change func(metav1.Object)) {
	obj, err := kube.GetMetadata(ctx, s.cache, kind, key)
	if p.Check(err) && obj != nil {
		changed := obj.DeepCopy()
		change(changed)
		p.Edit(ctx, apply.Edit{Before: obj, After: changed})
	}
}
