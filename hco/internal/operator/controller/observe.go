package controller

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/liveness"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

func (s *run) observe(ctx context.Context, p *pass.Pass) {
	cluster, err := nodes.Describe(ctx, s.nodes, s.hc.HyperConverged)
	knowsNodes := p.Check(err)
	s.input = settings.Input{
		HyperConverged: s.hc.HyperConverged, Undecodable: s.hc.Undecodable, Cluster: cluster,
		OperatorVersion: s.env.Version, CertLifetime: s.env.Webhooks.CertLifetime,
	}

	s.observePauses(p)

	var existing []*unstructured.Unstructured
	for _, w := range s.components {
		c := s.observeChild(ctx, p.For(w.Kind), w)
		c.held, c.Pause, s.children = !knowsNodes, s.pauses.Of(c.Kind), append(s.children, c)
		if c.Object != nil {
			existing = append(existing, c.Object)
		} else if c.offered != nil {
			existing = append(existing, c.offered)
		}
	}
	s.input = component.WithPreviousValues(s.input, existing)
}

// observeChild also asks, during an uninstall, for a kind that the watch calls absent: it may have just arrived.
func (s *run) observeChild(ctx context.Context, p *pass.Pass, w watchedComponent) *child {
	state := s.kinds[w.APIKind()].State()
	c := &child{Observation: health.Observation{Component: w.Component, Served: state == crdwatch.Served, ExpectedVersion: w.expectedVersion}}
	if state == crdwatch.Absent && !kube.Deleting(s.hc) {
		return c
	}
	found, err := installed.Find(ctx, s.reader, w.Component, s.hc.HyperConverged, s.options.KubeVirtNamespace)
	c.Object, c.Unread = found.Ours, !p.Check(err)
	if found.Offered != nil && !kube.Deleting(s.hc) {
		c.offered = found.Offered
	} else if found.Ours == nil && len(found.Foreign) > 0 {
		c.inTheWay = kube.Name(w.Kind, found.Foreign[0])
	}
	if c.Object != nil && w.operator != nil && w.MayBeServedByKeelson(c.Object) {
		var recheck time.Duration
		c.OperatorFault, recheck, err = w.operator.Check(ctx, s.served(c))
		p.After(recheck)
		p.Check(err)
	}
	return c
}

func (s *run) served(c *child) liveness.Served {
	served := liveness.Served{WasDown: health.StoredLine(s.hc.Status, c.Kind).Reason == string(health.ReasonOperatorNotRunning)}
	if c.Report(c.Object).IsKeelsons() {
		served.Status = c.Object.Object["status"]
	}
	return served
}
