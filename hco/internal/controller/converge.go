package controller

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
)

// converge writes one component, and records the outcome in c. If the spec cannot be rendered, the last
// good resource stays as it is.
func (p *pass) converge(ctx context.Context, c *child) {
	switch {
	case c.unread, c.held:
	case !c.Served:
		c.Err = p.removePriorityClass(ctx, c)
	case c.inTheWay != "":
		c.Err = usersFault{errors.New(apply.InTheWay(c.inTheWay))}
	case c.Object != nil && c.Object.GetDeletionTimestamp() != nil:
		// Its own guard may be waiting for this. The reverse is not passed on: the user who deleted
		// the component may just have set its strategy by hand.
		if component.UninstallStrategy(p.hc.Spec) == api.RemoveWorkloads {
			c.Err = p.passStrategyOn(ctx, c)
		}
	default:
		c.Err = cmp.Or(p.providePriorityClass(ctx, c), p.apply(ctx, c))
	}
}

func (p *pass) apply(ctx context.Context, c *child) error {
	wanted, err := c.RenderOver(c.Object, p.input)
	if err != nil {
		return usersFault{err}
	}

	intent := component.Intent(wanted)
	if c.Object != nil {
		intent.JustRead = c.Object
	}
	result, err := p.applier.Apply(ctx, intent)
	if err != nil {
		p.lookAgain(ctx, c)
		return err
	}
	if result.Outcome == apply.Foreign {
		c.Object = nil
		return usersFault{errors.New(apply.InTheWay(result.Name))}
	}
	c.Object, _ = result.Object.(*unstructured.Unstructured)
	c.SpecChanged = slices.ContainsFunc(result.Fields, func(field string) bool { return strings.HasPrefix(field, "spec") })
	c.record(result)
	p.announce(result)
	if len(result.Rivals) > 0 {
		p.metrics.EditsUndone(c.Component).Inc()
	}
	return nil
}

// lookAgain follows a failed write, which may have been applied with only its reply lost. The status that was
// read before it would then be about another spec.
func (p *pass) lookAgain(ctx context.Context, c *child) {
	if c.Object == nil {
		return
	}
	before, now := c.Object, c.Empty()
	if p.client.Get(ctx, client.ObjectKeyFromObject(before), now) != nil {
		c.Object, c.unread = nil, true
		return
	}
	c.Object, c.SpecChanged = now, !reflect.DeepEqual(before.Object["spec"], now.Object["spec"])
}

// record notes a fight, and when to look again. An object that is foreign or going has its watch.
func (c *child) record(result apply.Result) {
	c.Contest = cmp.Or(result.Contest, c.Contest)
	if result.Outcome != apply.Terminating && result.Outcome != apply.Foreign {
		c.retries = append(c.retries, result.RetryAfter)
	}
}

// announce records a write as an event. A fight has its condition instead.
func (p *pass) announce(result apply.Result) {
	fields := conditions.Summarize(result.Fields)
	switch {
	case result.Outcome == apply.Created:
		p.event(result.Object, corev1.EventTypeNormal, "Created", "Created "+result.Name)
	case result.Outcome != apply.Updated || result.Contest != nil:
	case len(result.Rivals) > 0:
		p.event(result.Object, corev1.EventTypeWarning, "Overwritten",
			fmt.Sprintf("Overwrote %s of %s, which %s had set", fields, result.Name, strings.Join(result.Rivals, ", ")))
	default:
		p.event(result.Object, corev1.EventTypeNormal, "Updated", fmt.Sprintf("Updated %s of %s", fields, result.Name))
	}
}

// usersFault is a failure that only an edit can mend. The edit is an event, so retrying is of no use.
type usersFault struct{ error }

// readIfOurs reads into obj, and reports whether it exists and is HCO's.
func (p *pass) readIfOurs(ctx context.Context, obj client.Object) (bool, error) {
	obj.SetLabels(nil)
	obj.SetAnnotations(nil)
	switch err := p.client.Get(ctx, client.ObjectKeyFromObject(obj), obj); {
	case apply.IsAbsent(err):
		return false, nil
	case err != nil:
		return false, fmt.Errorf("read %s: %w", obj.GetName(), err)
	}
	return component.Owner.Recognizes(obj), nil
}
