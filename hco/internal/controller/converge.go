package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
)

// maxEventBytes is the API server's limit for an event's note.
const maxEventBytes = 1024

// observe reads each component's kind in full, since someone else's resource may have any name.
// During an uninstall it also asks for a kind that the watch calls absent, which may have just arrived.
func (r *reconciler) observe(ctx context.Context, uninstalling bool) []*child {
	var children []*child
	for _, w := range r.watched {
		state := w.kind.State()
		c := &child{Observation: health.Observation{Component: w.Component, Served: state == crdwatch.Served, ExpectedVersion: w.expectedVersion}}
		children = append(children, c)
		if state == crdwatch.Absent && !uninstalling {
			continue
		}

		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(w.GroupVersion().WithKind(w.Kind + "List"))
		if err := r.client.List(ctx, list); err != nil && !apply.IsAbsent(err) {
			c.unread, c.Err = true, fmt.Errorf("read %s: %w", w.CRD, err)
			continue
		}
		ours, foreign := w.Choose(list.Items, r.env.Namespace)
		if c.Object = ours; foreign != nil {
			c.inTheWay = apply.Name(w.Kind, foreign)
		}
	}
	return children
}

func (r *reconciler) input(hc stored.HyperConverged, children []*child) component.Input {
	var existing []*unstructured.Unstructured
	for _, c := range children {
		if c.Object != nil {
			existing = append(existing, c.Object)
		}
	}
	return component.Input{
		HyperConverged:  hc.HyperConverged,
		OperatorVersion: r.env.Version,
		Schedule:        component.Schedule(hc.HyperConverged, existing),
	}
}

// converge writes one component, and records the outcome in c. If the spec cannot be rendered, the last
// good resource stays as it is.
func (r *reconciler) converge(ctx context.Context, hc stored.HyperConverged, in component.Input, c *child) {
	switch {
	case !c.Served || c.unread:
	case c.inTheWay != "":
		c.Err = usersFault{errors.New(apply.InTheWay(c.inTheWay))}
	case c.Object != nil && c.Object.GetDeletionTimestamp() != nil:
		// Its own guard may be waiting for this. The reverse is not passed on: the user who deleted
		// the component may just have set its strategy by hand.
		if component.UninstallStrategy(hc.Spec) == api.RemoveWorkloads {
			c.Err = r.passStrategyOn(ctx, hc, c)
		}
	case len(hc.Undecodable) > 0:
		c.Err = usersFault{hc.Undecodable.ToAggregate()}
	default:
		c.Err = r.apply(ctx, hc, in, c)
	}
}

func (r *reconciler) apply(ctx context.Context, hc stored.HyperConverged, in component.Input, c *child) error {
	wanted, err := c.Render(in)
	if err != nil {
		return usersFault{err}
	}
	if c.Object != nil { // An adopted resource keeps its name.
		wanted.SetNamespace(c.Object.GetNamespace())
		wanted.SetName(c.Object.GetName())
	}

	result, err := r.applier.Apply(ctx, component.Intent(wanted))
	if err != nil {
		return err
	}
	if result.Outcome == apply.Foreign {
		c.Object = nil
		return usersFault{errors.New(apply.InTheWay(result.Name))}
	}
	c.Object, _ = result.Object.(*unstructured.Unstructured)
	c.Contest, c.retryAfter = result.Contest, result.RetryAfter
	c.SpecChanged = slices.ContainsFunc(result.Fields, func(field string) bool { return strings.HasPrefix(field, "spec") })
	if result.Outcome == apply.Terminating {
		c.retryAfter = 0 // The watch sees it go.
	}
	r.announce(hc, result)
	return nil
}

// announce records a write as an event. A fight has its condition instead.
func (r *reconciler) announce(hc stored.HyperConverged, result apply.Result) {
	fields := conditions.Summarize(result.Fields)
	switch {
	case result.Outcome == apply.Created:
		r.event(hc, result.Object, corev1.EventTypeNormal, "Created", "Created "+result.Name)
	case result.Outcome != apply.Updated || result.Contest != nil:
	case len(result.Rivals) > 0:
		r.event(hc, result.Object, corev1.EventTypeWarning, "Overwritten",
			fmt.Sprintf("Overwrote %s of %s, which %s had set", fields, result.Name, strings.Join(result.Rivals, ", ")))
	default:
		r.event(hc, result.Object, corev1.EventTypeNormal, "Updated", fmt.Sprintf("Updated %s of %s", fields, result.Name))
	}
}

// usersFault is a failure that only an edit can mend. The edit is an event, so retrying is of no use.
type usersFault struct{ error }
