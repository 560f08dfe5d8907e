package controller

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/nodes"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/crdwatch"
)

func (r *reconciler) observe(ctx context.Context, hc stored.HyperConverged) (*pass, error) {
	cluster, err := nodes.Describe(ctx, r.cache, hc.HyperConverged)
	if err != nil {
		return nil, err
	}
	p := &pass{reconciler: r, hc: hc}
	var existing []*unstructured.Unstructured
	for _, w := range r.watched {
		c := p.observeChild(ctx, w)
		p.children = append(p.children, c)
		if c.Object != nil {
			existing = append(existing, c.Object)
		}
	}
	p.input = component.Input{
		HyperConverged: hc.HyperConverged, Undecodable: hc.Undecodable, OperatorVersion: r.env.Version, Cluster: cluster,
	}.Recalling(existing)
	return p, nil
}

// observeChild also asks, during an uninstall, for a kind that the watch calls absent: it may have just arrived.
func (p *pass) observeChild(ctx context.Context, w watchedComponent) *child {
	state := w.kind.State()
	c := &child{kind: w.kind}
	c.Component, c.Served, c.ExpectedVersion = w.Component, state == crdwatch.Served, w.expectedVersion
	if state == crdwatch.Absent && p.hc.DeletionTimestamp == nil {
		return c
	}

	candidates, err := p.readCandidates(ctx, w.Component)
	if err != nil && !apply.IsAbsent(err) {
		c.unread, c.Err = true, fmt.Errorf("read %s: %w", w.CRD, err)
		return c
	}
	ours, foreign := w.Choose(candidates, p.env.Namespace)
	c.Object = ours
	if foreign != nil {
		c.inTheWay = apply.Name(w.Kind, foreign)
	}
	return c
}

// readCandidates lists the whole kind, which is slower, only if ours is not where it was last seen.
func (p *pass) readCandidates(ctx context.Context, c component.Component) ([]unstructured.Unstructured, error) {
	if usual := c.Empty(); p.client.Get(ctx, p.lastKey(c), usual) == nil && component.Owner.Recognizes(usual) {
		return []unstructured.Unstructured{*usual}, nil
	}
	list := c.EmptyList()
	err := p.client.List(ctx, list)
	return list.Items, err
}

// lastKey returns where the status last saw the component's resource, or else its usual place.
func (p *pass) lastKey(c component.Component) client.ObjectKey {
	for _, ref := range p.hc.Status.RelatedObjects {
		if ref.Kind == c.Kind {
			return client.ObjectKey{Namespace: ref.Namespace, Name: ref.Name}
		}
	}
	return c.Key(p.env.Namespace)
}
