package takeover

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/kube"
)

func (t *takeover) backUp(ctx context.Context) error {
	b := t.backup
	if b.HyperConverged == nil {
		b.UpstreamVersion, b.HyperConverged = t.upstreamVersion(), t.hc.DeepCopy()
		b.HyperConverged.SetManagedFields(nil)
		include(&b.Components, t.components)
		b.Overwritten = t.inTheirPlace.where(isKeelsons).where(isUpstreamsName).names()
	}
	if len(t.reasons) > 0 {
		if err := b.recordEdit(t.before, t.after); err != nil {
			return err
		}
	}
	include(&b.Objects, slices.Concat(t.inTheirPlace, t.leftovers, t.operators, t.webhooks, t.olm.subscriptions, t.olm.csvs).
		where(func(obj *unstructured.Unstructured) bool { return !isKeelsons(obj) && !isStubs(obj) }))
	for _, extra := range t.extras {
		entry := identity(extra)
		entry.SetOwnerReferences(stackOwners(extra))
		include(&b.Extras, objects{entry})
	}
	return t.save(ctx, b)
}

// isUpstreamsName reports whether upstream's manifests have an object of the same name as one of ours.
func isUpstreamsName(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == kube.CRD.Kind || obj.GetName() == operators.SSP && obj.GetKind() != upstream.ValidatingKind.Kind
}

// removeWebhooks looks again, because OLM may have made some anew until its CSV was gone.
func (t *takeover) removeWebhooks(ctx context.Context) error {
	var now state
	if err := t.observeWebhooks(ctx, &now); err != nil {
		return err
	}
	return t.remove(ctx, now.webhooks, isKeelsons)
}

func (t *takeover) editHyperConverged(ctx context.Context) error {
	_, hc, err := t.readHyperConverged(ctx)
	if hc == nil {
		return cmp.Or(err, steps.Refuse("the HyperConverged is gone"))
	}
	edited := convert.ToV1beta1(hc).DeepCopy()
	if kept, err := replay(edited, t.before, t.after); err != nil {
		return err
	} else if len(kept) > 0 {
		return steps.Refuse("%s has changed since the plan was made: run this again", strings.Join(kept, ", "))
	}
	return t.Client.Patch(ctx, inVersion(edited, hc.GroupVersionKind().Version), client.MergeFromWithOptions(hc, client.MergeFromWithOptimisticLock{}))
}
