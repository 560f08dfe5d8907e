package takeover

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plugin/steps"
)

// returnHyperConverged converts the HyperConverged itself. From the change of the CRD until the write, what the
// API server holds would be misread, so the backup has it first.
func (r reversal) returnHyperConverged(ctx context.Context) error {
	if r.Returning == nil {
		crd, hc, err := r.readHyperConverged(ctx)
		if hc == nil {
			return cmp.Or(err, errNothingToReturn)
		}
		hc = convert.ToV1beta1(hc).DeepCopy()
		if r.After != nil {
			if _, err := replay(hc, r.After, r.Before); err != nil {
				return err
			}
		}
		// Upstream would take Keelson's version for an old one of its own, and rewrite settings as in an upgrade.
		hc.Object["status"] = upstreamsStatus(r.HyperConverged)
		if minorOf(r.UpstreamVersion).AtLeast(storesV1Since) && hasV1(crd) {
			hc = convert.ToV1(hc)
		} else {
			hc.SetManagedFields(convert.OwnersInV1beta1(hc))
		}
		r.Returning = hc
	}
	version := r.Returning.GroupVersionKind().Version
	if err := r.save(ctx, r.backup); err != nil {
		return err
	}
	if err := r.serveOnly(ctx, version); err != nil {
		return err
	}
	if err := r.overwrite(ctx, r.Returning); err != nil {
		return err
	}
	crd, err := r.get(ctx, hyperConvergedCRD())
	if crd == nil || storesOnly(crd, version) {
		return err
	}
	if err := unstructured.SetNestedStringSlice(crd.Object, []string{version}, "status", "storedVersions"); err != nil {
		return err
	}
	return r.Client.Status().Update(ctx, crd)
}

// upstreamsStatus leaves out what an hco-operator that stood back had added. Upstream would keep that for ever.
func upstreamsStatus(saved *unstructured.Unstructured) map[string]any {
	status, _, _ := unstructured.NestedMap(saved.Object, "status")
	if list, ok := status["conditions"].([]any); ok {
		ours := []string{hcov1.ConditionStandingBack, hcov1.ConditionReady, hcov1.ConditionReconciling, hcov1.ConditionStalled}
		status["conditions"] = slices.DeleteFunc(list, func(c any) bool { return slices.Contains(ours, textAt(c, "type")) })
	}
	return status
}

func (r reversal) overwrite(ctx context.Context, wanted *unstructured.Unstructured) error {
	now, err := r.get(ctx, wanted)
	if now == nil {
		return cmp.Or(err, steps.Refuse("%s is gone", nameOf(wanted)))
	}
	written := wanted.DeepCopy()
	written.SetResourceVersion(now.GetResourceVersion())
	if err := r.Client.Update(ctx, written); err != nil {
		return err
	}
	written.Object["status"] = wanted.Object["status"]
	return r.Client.Status().Update(ctx, written)
}
