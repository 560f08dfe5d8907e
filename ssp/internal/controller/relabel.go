package controller

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=get;list;patch
// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=datavolumes;datasources,verbs=get;list;patch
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
	parts, err := s.listParts(ctx, old.Namespace, old.Name, to.Name)
	edits := golden.Relabel(parts, old, to)
	return len(edits) > 0, p.Check(err) && editAll(ctx, p, edits)
}

// relabelImports does the same for the wanted crons that ask for it, each for its own image.
// It lists a namespace once, since a first install makes all the crons in one pass. It returns those for which it is not done.
func (s *run) relabelImports(ctx context.Context, p *pass.Pass, wants []operand.Want, observed operand.Observed) sets.Set[operand.Ref] {
	crons := map[string][]*cdiv1.DataImportCron{}
	for _, want := range wants {
		if cron, isCron := want.Object.(*cdiv1.DataImportCron); isCron && want.RelabelImports {
			crons[cron.Namespace] = append(crons[cron.Namespace], cron)
		}
	}
	unfinished := sets.New[operand.Ref]()
	for _, namespace := range slices.Sorted(maps.Keys(crons)) {
		parts, err := s.listParts(ctx, namespace)
		listed, partsOf := p.Check(err), golden.PartsByCron(parts, crons[namespace], observed)
		for _, cron := range crons[namespace] {
			if !listed || !editAll(ctx, p, golden.Relabel(partsOf[cron.Name], cron, cron)) {
				unfinished.Insert(operand.DataImportCron.RefTo(cron))
			}
		}
	}
	return unfinished
}

// releaseImage prepares for the deletion of a cron that has no successor, and reports whether that is done.
func (s *run) releaseImage(ctx context.Context, p *pass.Pass, cron *cdiv1.DataImportCron) bool {
	parts, err := s.listParts(ctx, cron.Namespace, cron.Name)
	return p.Check(err) && editAll(ctx, p, golden.Release(parts, cron, s.input))
}

// listParts returns the objects that are labelled for any of the crons, or for any at all if none is named.
func (s *run) listParts(ctx context.Context, namespace string, crons ...string) (parts []golden.Part, _ error) {
	operator := selection.In
	if len(crons) == 0 {
		operator = selection.Exists
	}
	ofCrons, err := labels.NewRequirement(cdiv1.LabelDataImportCron, operator, crons)
	if err != nil {
		return nil, err
	}
	selector := client.MatchingLabelsSelector{Selector: labels.NewSelector().Add(*ofCrons)}
	for _, kind := range golden.PartKinds {
		if kind == operand.VolumeSnapshot && s.lacksSnapshots() {
			continue
		}
		found, err := kube.Collect(kube.Each(ctx, s.live, kind.Kind, client.InNamespace(namespace), selector))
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
