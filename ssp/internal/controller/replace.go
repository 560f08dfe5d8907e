package controller

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// makeWayFor removes the objects that want replaces, and reports whether they are gone.
//
// No step needs to be remembered. Until the old object is deleted, every pass plans the same
// replacement and skips what is done; after that, it plans a plain creation.
func (p *pass) makeWayFor(ctx context.Context, want operand.Want) bool {
	for _, old := range want.Replaces {
		if !p.retire(ctx, old, want) {
			return false
		}
		if want.Kind == operand.DataImportCron && old.GetName() == want.Object.GetName() {
			p.awaitPollerGone(ctx, old)
		}
	}
	return true
}

func (p *pass) retire(ctx context.Context, old client.Object, successor operand.Want) bool {
	ref := successor.Kind.Ref(old.GetNamespace(), old.GetName())
	live, err := p.readMetadata(ctx, ref)
	switch {
	case err != nil:
		p.failed(health.RequestFailed, err)
		return false
	case live == nil:
		return true
	case live.GetUID() != old.GetUID():
		p.overtaken() // The cache has not seen the last replacement yet.
		return false
	}

	if live.GetDeletionTimestamp().IsZero() {
		if err := p.rehearse(ctx, successor); err != nil {
			p.failed(blame(successor, err, health.RequestFailed), err)
			return false
		}
		if !p.keepImage(ctx, old, successor.Object) {
			return false
		}
	}
	return p.remove(ctx, ref, live, health.Removing)
}

// rehearse asks whether a user's object could be created. The API server checks the name last, after
// validation and admission, so AlreadyExists means yes.
func (p *pass) rehearse(ctx context.Context, want operand.Want) error {
	if !want.FromTemplate {
		return nil
	}
	obj, _ := want.Object.DeepCopyObject().(client.Object)
	err := p.live.Create(ctx, obj, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict))
	if err != nil && !apierrors.IsAlreadyExists(err) {
		return fmt.Errorf("replace %s: %w", want.Ref(), err)
	}
	return nil
}

// keepImage makes a cron's imports and DataSource outlive it, and reports whether they will.
// An object of any other kind has nothing to keep.
func (p *pass) keepImage(ctx context.Context, oldObject, successorObject client.Object) bool {
	old, isCron := oldObject.(*cdiv1.DataImportCron)
	successor, _ := successorObject.(*cdiv1.DataImportCron)
	switch {
	case !isCron:
		return true
	case operand.NeedsPlaceholder(old, successor):
		return p.moveToPlaceholder(ctx, old, operand.Placeholder(old, successor))
	default:
		_, err := p.relabelImage(ctx, old, successor.Name, successor.Labels[workloads.RetentionLabel])
		if err != nil {
			p.failed(health.RequestFailed, err)
		}
		return err == nil
	}
}
