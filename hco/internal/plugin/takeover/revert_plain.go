package takeover

import (
	"maps"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/derive"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/kube"
)

// plainStages are the steps of the revert of a [Plain]. They read what the others of their number do.
func (r Revert) plainStages(b backup) []stage {
	stages := []stage{
		stopKeelson:          {plan.Step{What: "Note that a revert has begun"}, func(r reversal) plan.Step { return r.finish() }},
		returnHyperConverged: {plan.Step{What: "Delete the HyperConverged, and keep the components"}, reversal.abandon},
		removeKeelson:        {plan.Step{What: "Take Keelson's label from them"}, func(r reversal) plan.Step { return r.finish(r.unmarkPeers()...) }},
		restoreUpstream:      {plan.Step{What: "Give your resources back", Details: plan.Names(b.Components)}, reversal.giveBack},
	}
	if b.OwnsKeelson {
		stages[stopKeelson] = stage{plan.Step{What: "Stop Keelson", Details: plan.Names(r.running())}, reversal.stop}
		stages[removeKeelson] = stage{plan.Step{What: "Remove what only Keelson has used"}, reversal.removeKeelson}
	}
	return stages
}

// abandon leaves the finalizer to an operator that runs, which saves the settings first.
func (r reversal) abandon() plan.Step {
	hc := r.HyperConverged
	switch {
	case hc == nil:
		return r.finish()
	case hc.GetAnnotations()[hcov1.AnnotationAbandonUninstall] != "true":
		return plan.Step{Writes: []plan.Write{plan.Annotate(hc, hcov1.AnnotationAbandonUninstall, "true")}}
	case !kube.Deleting(hc):
		return plan.Step{Writes: []plan.Write{plan.Delete(hc)}}
	}
	step := plan.Step{Awaits: cluster.NameOf(hc) + " is still there"}
	if r.NotRunning(cluster.HCO) != nil {
		step.Writes = plan.Edit(hc, func(hc *unstructured.Unstructured) { controllerutil.RemoveFinalizer(hc, hcov1.Finalizer) })
	}
	return step
}

// unmarkPeers leaves SSP to the Keelson that stays.
func (r reversal) unmarkPeers() (writes []plan.Write) {
	for _, obj := range r.Owned.Components {
		if component.Named(obj.GetKind()).Peer != nil {
			writes = append(writes, plan.Edit(obj, unmark)...)
		}
	}
	return writes
}

func (r reversal) giveBack() plan.Step {
	var writes []plan.Write
	for _, saved := range r.backup.Components {
		if live := r.Find(saved); live != nil {
			writes = append(writes, plan.Edit(live, func(obj *unstructured.Unstructured) { restoreHandWritten(obj, saved) })...)
		}
	}
	if r.backup.OwnsKeelson {
		for _, crd := range r.manifests.OfKind(kube.CRD) {
			writes = append(writes, plan.Delete(crd))
		}
	}
	return r.finish(writes...)
}

// restoreHandWritten removes every mark, or a later Keelson would take the resource for its own. A spec that has been edited since stays as it is.
func restoreHandWritten(obj, saved *unstructured.Unstructured) {
	c, adopted := component.Named(obj.GetKind()), derive.Guarded(derive.SpecsOf(plan.Inventory{saved}))
	if reflect.DeepEqual(c.Canonical(preview.Spec(obj)), c.Canonical(adopted[c.Kind])) {
		obj.Object["spec"] = saved.DeepCopy().Object["spec"]
	}

	unmark(obj)
	annotations, marks := obj.GetAnnotations(), &metav1.ObjectMeta{}
	component.Owner.Mark(marks, saved)
	if c.Annotations != nil {
		maps.Copy(marks.Annotations, c.Annotations(settings.Input{HyperConverged: &hcov1.HyperConverged{}}))
	}
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		_, wasThere := saved.GetAnnotations()[key]
		return metav1.HasAnnotation(*marks, key) && !wasThere
	})
	obj.SetAnnotations(annotations)

	others := slices.DeleteFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == component.Owner.FieldManager })
	if len(others) == 0 { // The API server takes an empty list for no change.
		others = []metav1.ManagedFieldsEntry{{}}
	}
	obj.SetManagedFields(others)
}

// plainWarnings say what does not go back to how it was.
func plainWarnings(b backup, namespace string) []string {
	stay := []string{
		"what you have changed through the HyperConverged", "any peer's resource that HCO has made", "every golden image", "the history of settings in the namespace " + namespace,
	}
	if !b.OwnsKeelson {
		stay = append(stay, "Keelson's operators, which were there before, with the SSP resource")
	}
	return []string{"these stay: " + strings.Join(stay, "; ")}
}
