package controller

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/listing"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;patch
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=get;list;patch

// deletedWithCron lists what CDI deletes with a cron, if it has the clean-up label. Labels flow down
// this list, from a DataVolume to its volume and on to a DataSource, so they come off in this order.
var deletedWithCron = []*operand.Kind{operand.DataVolume, operand.PVC, operand.VolumeSnapshot, operand.DataSource}

// makeWayFor removes the objects that want replaces, and reports whether they are gone.
//
// No step needs to be remembered. Until the old object is deleted, every pass plans the same
// replacement and skips what is done; after that, it plans a plain creation.
func (p *pass) makeWayFor(ctx context.Context, want operand.Want) bool {
	for _, old := range want.Replaces {
		if !p.retire(ctx, old, want) {
			return false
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
		if cron, isCron := old.(*cdiv1.DataImportCron); isCron && !p.keepImage(ctx, cron, successor.Object) {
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
func (p *pass) keepImage(ctx context.Context, cron *cdiv1.DataImportCron, successor client.Object) bool {
	if !p.bequeathImports(ctx, cron, successor) {
		return false
	}
	for _, kind := range deletedWithCron {
		doomed, ok := p.listDoomed(ctx, cron, kind)
		if !ok {
			return false
		}
		for _, obj := range doomed {
			intent := apply.Intent{
				Object:        newMetadata(kind.Ref(obj.Namespace, obj.Name)),
				RemovedLabels: []string{cdiv1.LabelDataImportCronCleanup},
			}
			if !p.relabel(ctx, intent, obj.ResourceVersion) {
				return false
			}
		}
	}

	// CDI may have labelled something in the meantime.
	for _, kind := range deletedWithCron {
		if doomed, ok := p.listDoomed(ctx, cron, kind); !ok {
			return false
		} else if len(doomed) > 0 {
			p.overtaken()
			return false
		}
	}
	return p.bequeathDataSource(ctx, cron, successor)
}

// listDoomed returns the objects of one kind that CDI would delete with the cron.
func (p *pass) listDoomed(ctx context.Context, cron *cdiv1.DataImportCron, kind *operand.Kind) ([]*metav1.PartialObjectMetadata, bool) {
	labelled, err := listing.All(ctx, p.live, kind.GVK(), client.InNamespace(cron.Namespace),
		client.MatchingLabels{cdiv1.LabelDataImportCron: cron.Name, cdiv1.LabelDataImportCronCleanup: "true"})
	if err != nil {
		p.failed(health.RequestFailed, err)
	}
	return slices.DeleteFunc(labelled, func(obj *metav1.PartialObjectMetadata) bool { return !obj.DeletionTimestamp.IsZero() }), err == nil
}

// bequeathImports serves an image that moves to another DataSource. Imports are named after that, so the
// successor would never find the old ones, and they would never be collected.
func (p *pass) bequeathImports(ctx context.Context, cron *cdiv1.DataImportCron, successor client.Object) bool {
	heir, isCron := successor.(*cdiv1.DataImportCron)
	if !isCron || heir.Name == cron.Name || heir.Spec.ManagedDataSource == cron.Spec.ManagedDataSource {
		return true
	}
	for _, kind := range []*operand.Kind{operand.DataVolume, operand.PVC, operand.VolumeSnapshot} {
		imports, err := listing.All(ctx, p.live, kind.GVK(), client.InNamespace(cron.Namespace), client.MatchingLabels{cdiv1.LabelDataImportCron: cron.Name})
		if err != nil {
			p.failed(health.RequestFailed, err)
			return false
		}
		for _, obj := range imports {
			relabelled := newMetadata(kind.Ref(obj.Namespace, obj.Name))
			relabelled.Labels = map[string]string{cdiv1.LabelDataImportCron: heir.Name}
			intent := apply.Intent{Object: relabelled, RemovedLabels: []string{cdiv1.LabelDataImportCronCleanup}}
			if obj.DeletionTimestamp.IsZero() && !p.relabel(ctx, intent, obj.ResourceVersion) {
				return false
			}
		}
	}
	return true
}

// bequeathDataSource serves a renamed cron: CDI never claims a DataSource whose label names another.
func (p *pass) bequeathDataSource(ctx context.Context, cron *cdiv1.DataImportCron, successor client.Object) bool {
	if successor.GetName() == cron.Name {
		return true
	}
	ref := operand.DataSource.Ref(cron.Namespace, cron.Spec.ManagedDataSource)
	live, err := p.readMetadata(ctx, ref)
	if err != nil {
		p.failed(health.RequestFailed, err)
		return false
	}
	if live == nil || live.GetLabels()[cdiv1.LabelDataImportCron] != cron.Name {
		return true
	}
	dataSource := newMetadata(ref)
	dataSource.Labels = map[string]string{cdiv1.LabelDataImportCron: successor.GetName()}
	return p.relabel(ctx, apply.Intent{Object: dataSource}, live.GetResourceVersion())
}

// relabel changes labels on one version of an object that need not be ours, and reports whether it did.
func (p *pass) relabel(ctx context.Context, intent apply.Intent, resourceVersion string) bool {
	intent.Guest, intent.IfVersion = true, &resourceVersion
	result, err := p.guest.Apply(ctx, intent)
	if err != nil {
		p.failed(health.RequestFailed, err)
		return false
	}
	p.record(result)
	if result.Outcome == apply.Held {
		p.found(health.Removing, "A cron cannot be replaced without losing %s, whose labels keep being put back", result.Name)
	}
	return result.Outcome == apply.Updated || result.Outcome == apply.Unchanged
}
