package takeover

import (
	"cmp"
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

// returnHyperConverged converts the HyperConverged itself. From the change of the CRD until the write, what the
// API server holds would be misread, so the backup has it first.
func (r reversal) returnHyperConverged() plan.Step {
	switch {
	case r.CRD == nil, r.backup.Returning == nil && r.HyperConverged == nil:
		return plan.Step{Err: errNothingToReturn}
	case r.backup.Returning == nil:
		hc, err := r.asUpstreamHadIt()
		r.backup.Returning = hc
		return plan.Step{Writes: []plan.Write{r.backup.save()}, Err: err}
	}
	version := r.backup.Returning.GroupVersionKind().Version
	return r.finish(append(serveOnly(r.CRD, version), overwrite(r.backup.Returning), setStoredVersion(r.CRD, version))...)
}

func (r reversal) asUpstreamHadIt() (hc *unstructured.Unstructured, err error) {
	hc = convert.ToV1beta1(r.HyperConverged).DeepCopy()
	if r.backup.After != nil {
		_, err = replay(hc, r.backup.After, r.backup.Before)
	}
	// Upstream would take Keelson's version for an old one of its own, and rewrite settings as in an upgrade.
	hc.Object["status"] = upstreamsStatus(r.backup.HyperConverged)
	if minorOf(r.backup.UpstreamVersion).AtLeast(storesV1Since) && cluster.HasV1(r.CRD) {
		return convert.ToV1(hc), err
	}
	hc.SetManagedFields(convert.OwnersInV1beta1(hc))
	return hc, err
}

// upstreamsStatus leaves out what an hco-operator that stood back had added. Upstream would keep that for ever.
func upstreamsStatus(saved *unstructured.Unstructured) map[string]any {
	status, _, _ := unstructured.NestedMap(saved.Object, "status")
	if list, ok := status["conditions"].([]any); ok {
		ours := []string{hcov1.ConditionStandingBack, hcov1.ConditionReady, hcov1.ConditionReconciling, hcov1.ConditionStalled}
		status["conditions"] = slices.DeleteFunc(list, func(item any) bool {
			condition, _ := item.(map[string]any)
			return slices.Contains(ours, textAt(condition, "type"))
		})
	}
	return status
}

// overwrite replaces an object and its status. It reads the version to replace itself, since no snapshot could read it before.
func overwrite(wanted *unstructured.Unstructured) plan.Write {
	return plan.Write{What: "replace " + cluster.NameOf(wanted), Send: func(ctx context.Context, c client.Client) error {
		live, err := kube.GetMetadata(ctx, c, cluster.KindOf(wanted), client.ObjectKeyFromObject(wanted))
		if live == nil {
			return cmp.Or(err, errNothingToReturn)
		}
		written := wanted.DeepCopy()
		written.SetResourceVersion(live.ResourceVersion)
		if err := c.Update(ctx, written); err != nil {
			return err
		}
		written.Object["status"] = wanted.Object["status"]
		return c.Status().Update(ctx, written)
	}}
}
