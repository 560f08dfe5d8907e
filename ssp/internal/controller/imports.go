package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/api/retention"
	"keelson.dev/ssp/internal/catalog"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes,verbs=get;list;patch;delete
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datasources,verbs=get;list;patch
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=get;list;patch

// keepImage makes a cron's imports and DataSource outlive it, and reports whether they will.
func (s *run) keepImage(ctx context.Context, p *pass.Pass, old *cdiv1.DataImportCron, successor operand.Want) bool {
	holder, isPlaceholder := golden.NextHolder(old, successor)
	if isPlaceholder {
		return s.moveToPlaceholder(ctx, p, old, holder)
	}
	_, done := s.relabelImage(ctx, p, old, holder)
	return done
}

// relabelImage gives old's image to another cron. It reports whether that took any change, and whether it is done.
func (s *run) relabelImage(ctx context.Context, p *pass.Pass, old *cdiv1.DataImportCron, holder operand.Want) (changed, done bool) {
	to, _ := holder.Object.(*cdiv1.DataImportCron)
	parts, err := listParts(ctx, s.live, golden.PartKinds, old.Namespace, old.Name, to.Name)
	edits := golden.Relabel(parts, old, to)
	return len(edits) > 0, p.Check(err) && editAll(ctx, p, edits)
}

// relabelImports does the same for the wanted crons that ask for it, each for the image that bears its name.
// It lists a namespace once, since a first install makes all the crons in one pass. It returns those for which it is not done.
func (s *run) relabelImports(ctx context.Context, p *pass.Pass, wants []operand.Want) sets.Set[operand.Ref] {
	crons := map[string][]*cdiv1.DataImportCron{}
	for _, want := range wants {
		if cron, isCron := want.Object.(*cdiv1.DataImportCron); isCron && want.RelabelImports {
			crons[cron.Namespace] = append(crons[cron.Namespace], cron)
		}
	}
	unfinished := sets.New[operand.Ref]()
	for _, namespace := range slices.Sorted(maps.Keys(crons)) {
		parts, err := listParts(ctx, s.live, golden.PartKinds, namespace)
		listed, partsOf := p.Check(err), map[string][]golden.Part{}
		for _, part := range parts {
			name := part.Labels[cdiv1.LabelDataImportCron]
			partsOf[name] = append(partsOf[name], part)
		}
		for _, cron := range crons[namespace] {
			if !listed || !editAll(ctx, p, golden.Relabel(partsOf[cron.Name], cron, cron)) {
				unfinished.Insert(operand.DataImportCron.RefTo(cron))
			}
		}
	}
	return unfinished
}

// retireImage prepares for the deletion of a cron that has no successor, and reports whether that is done.
func (s *run) retireImage(ctx context.Context, p *pass.Pass, ref operand.Ref) bool {
	cron := &cdiv1.DataImportCron{}
	if found, err := kube.Get(ctx, s.live, ref.Kind.Kind, ref.Key(), cron); !found {
		return p.Check(err)
	}
	// Only the removal of its template, or an uninstall, ends an image. After anything else it may be needed again.
	imageWanted := catalog.DemandsTeardown(s.presences) || !retention.Ends(s.ssp.Spec, cron)
	if kube.Deleting(s.ssp) {
		imageWanted = !ownership.IsUninstall(s.ssp) || s.retained().Includes(cron)
	}
	parts, err := listParts(ctx, s.live, golden.PartKinds, cron.Namespace, cron.Name)
	edits := golden.Retire(parts, cron, imageWanted)
	if len(edits) > 0 && !imageWanted && !kube.Deleting(s.ssp) {
		edits = slices.Insert(edits, 0, golden.NoteRetirement(cron))
	}
	if !p.Check(err) || !editAll(ctx, p, edits) {
		return false
	}
	if volumes := golden.DeletedVolumes(parts, cron); !imageWanted && len(volumes) > 0 {
		p.Event(s.primary.Stored, cron, corev1.EventTypeNormal, "DeletingImage", fmt.Sprintf(
			"Deleting the golden image %s/%s, since %s is no longer wanted and its retentionPolicy is None: %s",
			cron.Namespace, cron.Spec.ManagedDataSource, cron.Name, conditions.Summarize(volumes)))
	}
	return true
}

// deleteStrandedImages does in an uninstall what CDI would have done with the crons, had those not gone first.
// It reports whether that is done. It does not wait for a claim, which someone may still be cloning.
func (s *run) deleteStrandedImages(ctx context.Context, p *pass.Pass) bool {
	disposables, done := golden.DisposablesOf(s.input), true
	for _, namespace := range disposables.Namespaces() {
		// A DataVolume would make its claim again.
		volumes, err := listParts(ctx, s.live, []*operand.Kind{operand.DataVolume, operand.PVC}, namespace)
		done = p.Check(err) && done
		for _, volume := range volumes {
			if disposables.Includes(volume) {
				done = s.deleteIfStranded(ctx, p, volume) && done
			}
		}
	}
	return done
}

func (s *run) deleteIfStranded(ctx context.Context, p *pass.Pass, volume golden.Part) bool {
	cron, err := s.readMetadata(ctx, operand.DataImportCron.Ref(volume.Namespace, volume.Labels[cdiv1.LabelDataImportCron]))
	if cron != nil || err != nil { // Ours are gone, so this one is someone else's.
		return p.Check(err)
	}
	return p.Check(s.confirmGrounds()) && p.Delete(ctx, volume)
}

// pinImages secures the current imports of the observed crons.
func pinImages(ctx context.Context, p *pass.Pass, reader client.Reader, observed operand.Observed) {
	for _, name := range golden.NamespacesWithImages(observed) {
		if namespace := observed[operand.Namespace.Ref("", name)]; namespace != nil {
			volumes, err := listParts(ctx, reader, []*operand.Kind{operand.PVC, operand.DataVolume}, name)
			p.Check(err)
			for _, edit := range golden.Pin(volumes, namespace, observed) {
				p.Edit(ctx, edit)
			}
		}
	}
}

// listParts returns the objects that are labelled for any of the crons, or for any at all if none is named.
func listParts(ctx context.Context, reader client.Reader, kinds []*operand.Kind, namespace string, crons ...string) (parts []golden.Part, _ error) {
	operator := selection.In
	if len(crons) == 0 {
		operator = selection.Exists
	}
	ofCrons, err := labels.NewRequirement(cdiv1.LabelDataImportCron, operator, crons)
	if err != nil {
		return nil, err
	}
	selector := client.MatchingLabelsSelector{Selector: labels.NewSelector().Add(*ofCrons)}
	for _, kind := range kinds {
		found, err := kube.Collect(kube.Each(ctx, reader, kind.Kind, client.InNamespace(namespace), selector))
		if err != nil {
			return nil, err
		}
		parts = append(parts, found...)
	}
	return parts, nil
}

// editAll keeps the order of the edits, so it stops at one that is not done.
func editAll(ctx context.Context, p *pass.Pass, edits []apply.Edit) bool {
	return !slices.ContainsFunc(edits, func(edit apply.Edit) bool {
		_, done := p.Edit(ctx, edit)
		return !done
	})
}
