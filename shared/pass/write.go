package pass

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
)

// Apply creates or repairs an object, and reports whether it is now as wanted.
func (p *Pass) Apply(ctx context.Context, intent apply.Intent) (apply.Result, bool) {
	result, err := p.writer.applier.Apply(ctx, intent)
	if result.Outcome == apply.Terminating {
		p.AwaitDeletion(finding.Waiting, result.Name, result.Object)
	}
	return result, p.note(result, err) && result.Outcome != apply.Terminating
}

// Differences names the fields that Apply would change in an object that has been read, and writes nothing.
func (p *Pass) Differences(intent apply.Intent, live client.Object) []string {
	fields, err := p.writer.applier.Differences(intent, live)
	p.Check(err)
	return fields
}

// Edit changes an object that was read, and reports whether that is done or the object is gone.
func (p *Pass) Edit(ctx context.Context, edit apply.Edit) (apply.Result, bool) {
	result, err := p.writer.applier.Edit(ctx, edit)
	return result, p.note(result, err)
}

// DryRunCreate reports whether the object could be created, were its name free.
func (p *Pass) DryRunCreate(ctx context.Context, obj client.Object) bool {
	return p.note(p.writer.applier.DryRunCreate(ctx, obj))
}

// Delete requests the deletion of an object that was just read, and reports whether that was accepted.
// The caller must have proof that the object is its own to delete: see ownership.Owner.Proves.
func (p *Pass) Delete(ctx context.Context, obj client.Object, opts ...client.DeleteOption) bool {
	return p.note(p.writer.applier.RequestDeletion(ctx, obj, opts...))
}

// EnsureGone is Delete, but reports whether the object is gone. If something holds it, that is a finding.
func (p *Pass) EnsureGone(ctx context.Context, obj client.Object, opts ...client.DeleteOption) bool {
	result, err := p.writer.applier.RequestDeletion(ctx, obj, opts...)
	if result.Outcome == apply.Terminating {
		p.AwaitDeletion(finding.Removing, result.Name, result.Object)
	}
	return p.note(result, err) && result.Outcome == apply.Gone
}

// AwaitDeletion names an object that is being deleted, and what holds it.
func (p *Pass) AwaitDeletion(reason finding.Reason, name string, obj metav1.Object) {
	f := finding.Finding{Reason: reason, Object: name, Message: name + " is being deleted"}
	if finalizers := obj.GetFinalizers(); len(finalizers) > 0 {
		f.Message += ", and waits for finalizers " + strings.Join(finalizers, ", ")
	}
	p.Report(f)
	p.After(p.Timings().Recheck) // If it has lost its labels, no watch will see it go.
}

// note is the one place that interprets the result of a write. It reports whether the write is done.
func (p *Pass) note(result apply.Result, err error) bool {
	p.After(result.RetryAfter)
	if contest := result.Contest; contest != nil {
		p.Report(finding.Finding{Reason: finding.Contested, Object: result.Name, Message: describe(contest)})
		if contest.KeepsDeleting() { // This lasts as long as the fight, so that health does not flap with each life.
			p.Report(finding.Finding{Reason: finding.KeptDeleted, Object: result.Name, Message: contest.String()})
		}
	}
	switch {
	case result.Outcome == apply.Missing:
		p.fail(finding.DeployFailed, result.Name, err)
	case err != nil:
		p.fail(finding.RequestFailed, result.Name, err)
	case result.Outcome == apply.Foreign:
		p.Report(finding.Foreign(result.Name))
	case result.Outcome == apply.Conflict:
		p.Report(finding.Finding{Reason: finding.Conflict, Object: result.Name, Message: result.Name + " changed while it was being written"})
	}
	return err == nil && !slices.Contains([]apply.Outcome{apply.Held, apply.Foreign, apply.Conflict}, result.Outcome)
}

// describe says whom to stop, if that is known. It is part of the message, which is all that a condition can carry.
func describe(contest *apply.Contest) string {
	if len(contest.Rivals) == 0 || contest.KeepsDeleting() {
		return contest.String()
	}
	return fmt.Sprintf("%s: stop %s from writing there", contest, strings.Join(contest.Rivals, ", "))
}
