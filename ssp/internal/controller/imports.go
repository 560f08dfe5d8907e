package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/listing"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;patch
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=get;list;patch

// imageKinds are what CDI deletes with a cron, if it has the clean-up label. CDI copies a volume's labels to
// the DataSource, so the volume is relabelled first. The DataVolume is last, since a change to it
// makes CDI look at the cron, and put its labels back.
var imageKinds = []*operand.Kind{operand.PVC, operand.VolumeSnapshot, operand.DataSource, operand.DataVolume}

// relabelImage gives a cron's imports and DataSource to the named cron, which may be the same,
// and takes the clean-up label off. It reports whether anything changed.
func (p *pass) relabelImage(ctx context.Context, from client.Object, to, policy string) (changed bool, err error) {
	parts, err := p.listImage(ctx, from.GetNamespace(), from.GetName(), to)
	if err != nil {
		return false, err
	}
	return p.editLabels(ctx, parts, func(part *metav1.PartialObjectMetadata) { assign(part, to, policy) })
}

// relabelImports does the same for the wanted crons that ask for it, each for the image that bears its name.
// It lists a namespace once, since a first install makes all the crons in one pass.
func (p *pass) relabelImports(ctx context.Context, wants []operand.Want) error {
	policies, namespaces := map[client.ObjectKey]string{}, sets.New[string]()
	for _, want := range wants {
		if want.RelabelImports {
			policies[client.ObjectKeyFromObject(want.Object)] = want.Object.GetLabels()[workloads.RetentionLabel]
			namespaces.Insert(want.Object.GetNamespace())
		}
	}
	for namespace := range namespaces {
		parts, err := p.listImage(ctx, namespace)
		if err != nil {
			return err
		}
		_, err = p.editLabels(ctx, parts, func(part *metav1.PartialObjectMetadata) {
			cron := client.ObjectKey{Namespace: namespace, Name: part.Labels[cdiv1.LabelDataImportCron]}
			if policy, wanted := policies[cron]; wanted {
				assign(part, cron.Name, policy)
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func assign(part *metav1.PartialObjectMetadata, cron, policy string) {
	delete(part.Labels, cdiv1.LabelDataImportCronCleanup)
	part.Labels[cdiv1.LabelDataImportCron] = cron
	if part.Kind != operand.DataSource.Name { // CDI keeps that label on a DataSource.
		part.Labels[workloads.RetentionLabel] = policy
	}
}

// applyRetention prepares for the deletion of a cron that has no successor. If the image is no longer wanted
// and its template asked for None, it gets the label by which CDI deletes it with the cron.
func (p *pass) applyRetention(ctx context.Context, cron *cdiv1.DataImportCron, imageWanted bool) error {
	policy, recorded := cron.Labels[workloads.RetentionLabel]
	if !recorded {
		return nil // The policy is still in its spec, for CDI to apply.
	}
	if imageWanted || policy != string(cdiv1.RetainNone) {
		_, err := p.relabelImage(ctx, cron, cron.Name, policy)
		return err
	}
	parts, err := p.listImage(ctx, cron.Namespace, cron.Name)
	if err != nil {
		return err
	}
	_, err = p.editLabels(ctx, parts, func(part *metav1.PartialObjectMetadata) {
		// CDI also copies the cron's name to any other DataSource that points to the image.
		if part.Kind != operand.DataSource.Name || part.Name == cron.Spec.ManagedDataSource {
			part.Labels[cdiv1.LabelDataImportCronCleanup] = "true"
		}
	})
	return err
}

// listImage returns the imports and DataSources that are labelled for any of the crons, or for any at all if none is named.
func (p *pass) listImage(ctx context.Context, namespace string, crons ...string) (parts []*metav1.PartialObjectMetadata, err error) {
	operator := selection.In
	if len(crons) == 0 {
		operator = selection.Exists
	}
	ofCrons, err := labels.NewRequirement(cdiv1.LabelDataImportCron, operator, crons)
	if err != nil {
		return nil, err
	}
	selector := client.MatchingLabelsSelector{Selector: labels.NewSelector().Add(*ofCrons)}
	for _, kind := range imageKinds {
		found, err := listing.All(ctx, p.live, kind.GVK(), client.InNamespace(namespace), selector)
		if err != nil {
			return nil, err
		}
		parts = append(parts, found...)
	}
	return slices.DeleteFunc(parts, func(part *metav1.PartialObjectMetadata) bool { return !part.DeletionTimestamp.IsZero() }), nil
}

// editLabels patches with no lock. CDI answers the first patch by writing to the next object,
// so a patch that was tied to the listed version would never land.
func (p *pass) editLabels(
	ctx context.Context, parts []*metav1.PartialObjectMetadata, edit func(*metav1.PartialObjectMetadata),
) (changed bool, err error) {
	for _, part := range parts {
		edited := part.DeepCopy()
		if edit(edited); maps.Equal(part.Labels, edited.Labels) {
			continue
		}
		changed = true
		if err := p.live.Patch(ctx, edited, client.MergeFrom(part)); err != nil && !apply.IsAbsent(err) {
			return true, fmt.Errorf("label %s: %w", apply.Name(part.Kind, part), err)
		}
	}
	return changed, nil
}
