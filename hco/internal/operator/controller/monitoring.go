package controller

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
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
	s.labelPeerObjects(ctx, p)
	if s.cache.Presence(monitoring.MonitorKind) == kube.Served && s.cache.Presence(openshift.ClusterVersion) == kube.Served {
		s.editNamespace(ctx, p, monitoring.LabelNamespace)
	}
}

// labelPeerObjects makes Prometheus select the ServiceMonitors and rules of the components that HCO manages.
func (s *run) labelPeerObjects(ctx context.Context, p *pass.Pass) {
	for _, o := range monitoring.PeerObjects {
		if !s.manages(o.Component) || settings.LeavesAlone(s.hc.HyperConverged, o.Kind.Kind) {
			continue
		}
		for _, key := range s.cache.Keys(peerObjectScope(o)) {
			s.editMetadata(ctx, p, o.Kind, key, func(obj metav1.Object) { o.Label(obj, s.input) })
		}
	}
}

func peerObjectScope(o monitoring.PeerObject) cache.Scope {
	return cache.Scope{Kind: o.Kind, Optional: true, Name: o.Name}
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
