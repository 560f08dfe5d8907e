package controller

import (
	"context"
	"errors"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/health"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/conditions"
)

// maxEventBytes is the API server's limit for an event's note.
const maxEventBytes = 1024

// reportRunning stores the status of a stack that is being managed.
func (p *pass) reportRunning(ctx context.Context, blocker string) {
	input := p.healthInput()
	crons, cronsRecheck := p.crons.Describe(ctx)
	p.requeue.After(cronsRecheck)
	input.Blocker, input.Crons = blocker, crons
	status, recheck := health.Running(input)
	p.requeue.After(recheck)
	p.report(ctx, status)
}

func (p *pass) healthInput() health.Pass {
	input := health.Pass{
		Input: p.input, Notices: slices.Concat(p.webhooks.Conditions(), p.notices), Limits: p.options.Limits, Now: time.Now(),
	}
	for _, c := range p.children {
		if c.SpecChanged {
			p.specChanges[c.Kind] = input.Now
		}
		c.LastSpecChange = p.specChanges[c.Kind]
		input.Components = append(input.Components, c.Observation)
	}
	// A schedule that was chosen without seeing the SSP resource must not replace the one in use.
	if slices.ContainsFunc(p.children, func(c *child) bool { return c.unread }) {
		input.Schedule = p.hc.Status.DataImportSchedule
	}
	return input
}

// report ends a pass: it stores the status, and asks for another pass if any component needs one.
func (p *pass) report(ctx context.Context, status hcov1.HyperConvergedStatus) {
	for _, c := range p.children {
		for _, after := range c.retries {
			p.requeue.After(after)
		}
		if !errors.As(c.Err, &usersFault{}) {
			p.requeue.OnError(c.Err)
		}
	}

	err := p.hc.SaveStatus(ctx, p.client, status)
	switch previous := p.storeFailure.Load(); {
	case err == nil || isRace(err):
		p.storeFailure.Store(nil)
	case previous == nil || previous.UID != p.hc.UID:
		p.storeFailure.Store(&health.StoreFailure{UID: p.hc.UID, Since: time.Now(), Err: err})
	default:
		p.storeFailure.Store(&health.StoreFailure{UID: p.hc.UID, Since: previous.Since, Err: err})
	}
	p.requeue.OnError(client.IgnoreNotFound(err))
}

// ready is the readiness check. It reads the stored status, so that a standby replica agrees with the leader.
func (r *reconciler) ready(ctx context.Context) error {
	hc, err := stored.Get(ctx, r.cache, stored.Key(r.env.Namespace))
	if err != nil {
		return client.IgnoreNotFound(err)
	}
	return health.Ready(hc.HyperConverged, r.storeFailure.Load(), r.options.Limits, time.Now())
}

func (p *pass) event(related runtime.Object, eventType, reason, note string) {
	p.recorder.Eventf(p.hc.Raw, related, eventType, reason, "Reconcile", "%s", conditions.Truncate(note, maxEventBytes))
}

// isRace reports whether a write failed only because the HyperConverged changed or went meanwhile.
func isRace(err error) bool {
	return apierrors.IsConflict(err) || apierrors.IsNotFound(err)
}
