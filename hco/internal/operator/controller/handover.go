package controller

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/pass"
)

// takeOver writes a resource that its user has offered, once that loses no setting. Until then it is not ours, and gets no write at all:
// any would leave our field manager on it, which is a mark.
func (s *run) takeOver(ctx context.Context, p *pass.Pass, c *child) {
	if !s.saveComponent(ctx, p, c.offered) {
		return
	}
	if _, err := c.RenderOver(c.offered, s.input); err != nil {
		p.Report(health.InvalidSpec(err))
		return
	}
	waits, err := installed.CheckHandOver(ctx, s.live, c.Component, c.offered, s.input)
	p.Report(waits)
	if !p.Check(err) || waits.Found() {
		return
	}
	c.Object = c.offered
	s.apply(ctx, p, c)
	if c.Object != nil && c.IsOffered(c.Object, s.hc.HyperConverged) { // The write has not landed.
		c.Object = nil
	}
}

// saveComponent saves a spec that no revision of the HyperConverged is known to give, and reports whether it may be replaced.
func (s *run) saveComponent(ctx context.Context, p *pass.Pass, resource *unstructured.Unstructured) bool {
	attempt := p.Branch()
	_, saved := s.archive.save(ctx, attempt, resource)
	if saved || history.IsSkipped(s.hc) {
		return true
	}
	p.Merge(attempt)
	p.Report(health.SkippableHistory())
	return false
}
