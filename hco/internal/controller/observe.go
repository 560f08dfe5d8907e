package controller

import (
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/health"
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
		if p.children = append(p.children, c); c.Object != nil {
			existing = append(existing, c.Object)
		}
	}
	p.input = component.Input{
		HyperConverged: hc.HyperConverged, Undecodable: hc.Undecodable, OperatorVersion: r.env.Version, Cluster: cluster,
	}.Recalling(existing)
	return p, nil
}

// observeChild reads the component's kind in full, since someone else's resource may have any name.
// During an uninstall it also asks for a kind that the watch calls absent, which may have just arrived.
func (p *pass) observeChild(ctx context.Context, w watchedComponent) *child {
	state := w.kind.State()
	c := &child{Observation: health.Observation{Component: w.Component, Served: state == crdwatch.Served, ExpectedVersion: w.expectedVersion}}
	if state == crdwatch.Absent && p.hc.DeletionTimestamp == nil {
		return c
	}

	list := w.EmptyList()
	if err := p.client.List(ctx, list); err != nil && !apply.IsAbsent(err) {
		c.unread, c.Err = true, fmt.Errorf("read %s: %w", w.CRD, err)
		return c
	}
	ours, foreign := w.Choose(list.Items, p.env.Namespace)
	if c.Object = ours; foreign != nil {
		c.inTheWay = apply.Name(w.Kind, foreign)
	}
	return c
}
