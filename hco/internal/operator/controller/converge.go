package controller

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// converge writes one component, and records the outcome in c. If the spec cannot be rendered, the last
// good resource stays as it is.
func (s *run) converge(ctx context.Context, p *pass.Pass, c *child) {
	switch {
	case c.Unread, !c.Served, c.LeftToUser != "":
	case c.Pause != nil && c.inTheWay == "":
		s.holdBack(p, c)
	case c.IsOff(s.hc.HyperConverged):
		s.remove(ctx, p, c)
	case c.lacksInput:
	case c.inTheWay != "":
		p.Report(finding.Foreign(c.inTheWay))
	case c.offered != nil:
		s.takeOver(ctx, p, c)
	case s.isMisplaced(c):
		s.move(ctx, p, c)
	case c.isTerminating():
		// Only an uninstall passes RemoveWorkloads on. This deletion may be a slip.
	default:
		s.apply(ctx, p, c)
	}
}

// remove deletes a component that is turned off. Someone else's resource of its kind is then in nobody's way.
func (s *run) remove(ctx context.Context, p *pass.Pass, c *child) {
	if c.isStanding() && s.isInUse(ctx, p, c) {
		return
	}
	if standing := c.Object; c.isStanding() && s.mayReplaceSpec(p, c) && s.confirm(ctx, p, c.APIKind(), standing) {
		if s.requestDeletion(ctx, p, c) {
			p.Event(s.regarding, standing, corev1.EventTypeNormal, "Deleted", "Deleted "+kube.Name(c.Kind, standing)+", which is turned off")
		}
	}
	if c.isTerminating() {
		p.After(s.options.Limits.DeletionTimeLeft(c.Object, time.Now()))
	}
}

// confirm reports whether the API server holds the HyperConverged, and an object that is to be deleted, as they were read.
func (s *run) confirm(ctx context.Context, p *pass.Pass, kind kube.Kind, obj client.Object) bool {
	return p.Check(s.confirmSpec()) && p.Check(pass.Confirm(ctx, s.live, kind, obj))
}

func (s *run) apply(ctx context.Context, p *pass.Pass, c *child) {
	s.metrics.EditsUndone(c.Component) // The counter of a component that may be omitted starts here.
	wanted, err := c.RenderOver(c.Object, s.input)
	if err != nil {
		p.Report(health.InvalidSpec(err)) // Only an edit can mend it, so retrying is of no use.
		return
	}
	intent := component.Intent(wanted)
	if c.Object != nil {
		intent.JustRead = c.Object
	}
	if c.Object != nil && (s.wouldStrand(ctx, p, c, wanted) || !s.mayApply(ctx, p, c, intent)) {
		c.SpecPending = true
		return
	}
	result, _ := p.Apply(ctx, intent)
	changesSpec := touchesSpec(result.Fields)
	switch result.Outcome {
	case "", apply.Missing:
		s.readAgain(ctx, c)
		return
	case apply.Foreign:
		c.Object = nil
		return
	case apply.Conflict:
		c.SpecPending = changesSpec
	case apply.Created, apply.Updated:
		c.SpecChanged = changesSpec
		s.announce(p, c, result)
	default:
	}
	c.Object, _ = result.Object.(*unstructured.Unstructured)
}

func touchesSpec(fields []string) bool {
	return slices.ContainsFunc(fields, func(field string) bool { return strings.HasPrefix(field, "spec") })
}

// readAgain follows a failed write, which may have been applied with only its reply lost. The status that was
// read before it would then be about another spec.
func (s *run) readAgain(ctx context.Context, c *child) {
	if c.Object == nil {
		return
	}
	before, now := c.Object, c.Empty()
	if s.live.Get(ctx, client.ObjectKeyFromObject(before), now) != nil {
		c.Object, c.Unread = nil, true
		return
	}
	c.Object, c.SpecChanged = now, !reflect.DeepEqual(before.Object["spec"], now.Object["spec"])
}

// announce records a write as an event. A fight has its condition instead.
func (s *run) announce(p *pass.Pass, c *child, result apply.Result) {
	if len(result.Rivals) > 0 {
		s.metrics.EditsUndone(c.Component).Inc()
	}
	event := func(eventType, reason, note string) { p.Event(s.regarding, result.Object, eventType, reason, note) }
	switch fields := conditions.Summarize(result.Fields); {
	case result.Contest != nil:
	case result.Outcome == apply.Created:
		event(corev1.EventTypeNormal, "Created", "Created "+result.Name)
	case len(result.Rivals) > 0:
		event(corev1.EventTypeWarning, "Overwritten", fmt.Sprintf("Overwrote %s of %s, which %s had set", fields, result.Name, strings.Join(result.Rivals, ", ")))
	default:
		event(corev1.EventTypeNormal, "Updated", fmt.Sprintf("Updated %s of %s", fields, result.Name))
	}
}
