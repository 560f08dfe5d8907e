package controller

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// observeHome learns where a component's operator looks for its resource. One on which that has reported is in its place.
func (s *run) observeHome(ctx context.Context, p *pass.Pass, c *child) {
	if c.Object != nil && len(conditions.Of(c.Object)) > 0 {
		return
	}
	home, err := peeroperator.Home(ctx, s.cache, c.Kind, s.hc.Namespace)
	c.lacksInput = !p.Check(err) || c.lacksInput
	s.input.Homes[c.Kind] = home
}

// isMisplaced is true only of a resource that we have made, and that no operator has touched. So nothing goes with it.
func (s *run) isMisplaced(c *child) bool {
	home := s.input.Homes[c.Kind]
	return home != "" && c.isStanding() && c.Object.GetNamespace() != home && c.Object.GetName() == c.Name && len(c.Object.GetFinalizers()) == 0
}

// move makes a resource again where its operator looks.
func (s *run) move(ctx context.Context, p *pass.Pass, c *child) {
	misplaced := c.Object
	if !s.mayReplaceSpec(p, c) || !s.confirm(ctx, p, c.APIKind(), misplaced) || !s.requestDeletion(ctx, p, c) {
		return
	}
	p.Event(s.regarding, misplaced, corev1.EventTypeNormal, "Deleted", "Deleted "+kube.Name(c.Kind, misplaced)+", since its operator looks only in "+s.input.Homes[c.Kind])
	if c.isGone() {
		s.apply(ctx, p, c)
	}
}
