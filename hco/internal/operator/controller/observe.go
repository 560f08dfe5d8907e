package controller

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/liveness"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// observe gathers the components, and the input from which they are rendered.
func (s *run) observe(ctx context.Context, p *pass.Pass) {
	cluster, err := s.nodes.Describe(ctx, s.hc.HyperConverged)
	knowsNodes := p.Check(err)
	s.input = settings.Input{
		HyperConverged: s.hc.HyperConverged, Undecodable: s.hc.Undecodable, Cluster: cluster,
		OperatorVersion: s.env.Version, CertLifetime: s.env.Webhooks.CertLifetime,
	}
	s.observePauses(p)

	s.children = s.observeChildren(ctx, p)
	var existing []*unstructured.Unstructured
	for _, c := range s.children {
		c.lacksInput, c.Pause = !knowsNodes, s.pauses.Of(c.Kind)
		if resource := cmp.Or(c.Object, c.offered); resource != nil {
			existing = append(existing, resource)
		}
	}
	s.input = component.WithPreviousValues(s.input, existing)
}

// observeChildren asks the API server if an uninstall is about to delete a component, or to end.
// While that only waits for deletions, memory will do.
func (s *run) observeChildren(ctx context.Context, p *pass.Pass) []*child {
	observeAll := func(p *pass.Pass, reader client.Reader) (children []*child) {
		for _, w := range s.components {
			children = append(children, s.observeChild(ctx, p.For(w.Kind), reader, w))
		}
		return children
	}
	fromMemory := p.Branch()
	children := observeAll(fromMemory, s.cache)
	onlyWaits := slices.ContainsFunc(children, (*child).isTerminating) && !slices.ContainsFunc(children, (*child).isStanding)
	if kube.Deleting(s.hc) && !onlyWaits {
		return observeAll(p, s.live)
	}
	p.Merge(fromMemory)
	return children
}

func (s *run) observeChild(ctx context.Context, p *pass.Pass, reader client.Reader, w watchedComponent) *child {
	isUninstall := kube.Deleting(s.hc)
	c := &child{Observation: health.Observation{Component: w.Component, ExpectedVersion: w.expectedVersion}}
	c.Served = s.cache.Presence(w.APIKind()) == kube.Served
	if !s.cache.IsServed(w.APIKind()) && !isUninstall { // An uninstall asks all the same, since the kind may have just arrived.
		return c
	}
	find := installed.Find
	if isUninstall { // Most are gone by its end, and one list shows that.
		find = installed.List
	}
	found, err := find(ctx, reader, w.Component, s.hc.HyperConverged, s.options.KubeVirtNamespace)
	c.Object, c.Unread = found.Ours, !p.Check(err)
	switch {
	case found.Offered != nil && !isUninstall:
		c.offered = found.Offered
	case found.Ours == nil && len(found.Foreign) > 0:
		c.inTheWay = kube.Name(w.Kind, found.Foreign[0])
		if w.IsOptional() && !w.IsOff(s.hc.HyperConverged) {
			c.LeftToUser = c.inTheWay
		}
	case found.Ours != nil && w.operator != nil && w.MayBeServedByKeelson(c.Object):
		s.observeOperator(ctx, p, c, w.operator)
	}
	return c
}

func (s *run) observeOperator(ctx context.Context, p *pass.Pass, c *child, operator *liveness.Watch) {
	served := liveness.Served{WasDown: health.StoredLine(s.hc.Status, c.Kind).Reason == string(health.ReasonOperatorNotRunning)}
	if c.Report(c.Object).IsKeelsons() {
		served.Status = c.Object.Object["status"]
	}
	fault, recheck, err := operator.Check(ctx, served)
	c.OperatorFault = fault
	p.After(recheck)
	p.Check(err)
}
