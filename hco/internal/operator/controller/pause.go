package controller

import (
	"context"
	"maps"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/pass"
)

// observePauses also asks for a pass at the end of each, since no event announces that.
func (s *run) observePauses(p *pass.Pass) {
	now := time.Now()
	s.pauses = pause.InForce(s.hc, now)
	for _, each := range s.pauses {
		p.After(each.Until.Sub(now))
	}
}

// holdBack takes the place of converge for a paused component. It writes nothing, and records in c what converge would do.
func (s *run) holdBack(p *pass.Pass, c *child) {
	switch {
	case !c.isStanding() || c.lacksInput:
	case c.IsOff(s.hc.HyperConverged):
		c.HeldBack = "its deletion"
	default:
		wanted, err := c.RenderOver(c.Object, s.input)
		if err != nil {
			p.Report(health.InvalidSpec(err))
		} else if fields := p.Differences(component.Intent(wanted), component.WithoutPause(c.Object)); len(fields) > 0 {
			// With "spec." in front, a field would be taken for one of the HyperConverged's, and reworded for v1.
			c.HeldBack = "changes to " + strings.ReplaceAll(strings.Join(fields, ", "), "spec.", "")
		}
	}
}

// passPauseOn tells a component whose own operator can pause whether it should. Applying the component ends
// its pause too, so this has one to end only if the spec could not be rendered or was refused.
func (s *run) passPauseOn(ctx context.Context, p *pass.Pass, c *child) {
	if !c.TakesPause || !c.isStanding() || c.SpecPending {
		return
	}
	told := component.WithoutPause(c.Object)
	if c.Pause != nil {
		told = component.WithPause(c.Object, c.Pause.Until)
	}
	if maps.Equal(told.GetAnnotations(), c.Object.GetAnnotations()) {
		return // An empty edit would count as a sign that a fight over the spec is over.
	}
	if result, done := p.Edit(ctx, apply.Edit{Before: c.Object, After: told, Unlocked: true}); done {
		c.Object, _ = result.Object.(*unstructured.Unstructured)
	}
}
