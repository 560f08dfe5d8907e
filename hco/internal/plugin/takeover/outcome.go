package takeover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

// outcome is what becomes of the settings when Keelson adopts the components.
type outcome struct {
	// before and after are the HyperConverged in v1beta1, and reasons say why they differ.
	before, after *unstructured.Unstructured
	reasons       []string
	diff          string
	// restarts says, for each peer that would replace its pods, which fields cause that.
	restarts []string
	skipped  []string
}

// foresee edits a copy of the HyperConverged until Keelson makes of it what upstream has made.
func (c Cluster) foresee(ctx context.Context, s state, o Options, v1 bool) (out outcome, err error) {
	out.before = convert.ToV1beta1(s.hc).DeepCopy()
	out.before.SetManagedFields(nil)
	out.after = out.before.DeepCopy()
	seen, changes, err := c.preview(ctx, out.after, v1)
	if err != nil {
		return outcome{}, err
	}
	if !s.isAdopted() {
		if out.reasons, err = keepSettings(out.after, seen, changes, o); err != nil {
			return outcome{}, err
		}
		if seen, changes, err = c.preview(ctx, out.after, v1); err != nil {
			return outcome{}, err
		}
	}

	out.skipped = seen.Skipped
	version := s.hc.GroupVersionKind().Version
	if out.diff, err = preview.Diff(nameOf(s.hc), inVersion(out.before, version), inVersion(out.after, version)); err != nil {
		return outcome{}, err
	}
	for _, change := range changes {
		diff, err := preview.Diff(kube.Name(change.Kind, cmp.Or(change.Before, change.After)), onlySpec(change.Before), onlySpec(change.After))
		if err != nil {
			return outcome{}, err
		}
		out.diff += diff
		if change.Before == nil || change.After == nil {
			continue
		}
		if fields := change.Restarts(specOf(change.Before), specOf(change.After), seen.Input); len(fields) > 0 {
			out.restarts = append(out.restarts, change.Kind+"'s, for "+strings.Join(fields, ", "))
		}
	}
	return out, nil
}

func (c Cluster) preview(ctx context.Context, hc *unstructured.Unstructured, v1 bool) (preview.Cluster, []preview.Change, error) {
	if v1 { // One default depends on whether it was ever stored in v1.
		hc = convert.ToV1(hc)
	}
	decoded := stored.Decode(hc)
	seen, err := preview.ObserveStored(ctx, c.Client, decoded.HyperConverged, manager.Version())
	if err != nil {
		return preview.Cluster{}, nil, err
	}
	seen.Input.Undecodable = decoded.Undecodable
	changes, err := seen.Changes()
	if err != nil {
		return preview.Cluster{}, nil, steps.Refuse("Keelson cannot use the HyperConverged as it is, so correct it first: %v", err)
	}
	return seen, changes, nil
}

func keepSettings(hc *unstructured.Unstructured, seen preview.Cluster, changes []preview.Change, o Options) (reasons []string, err error) {
	if i := slices.IndexFunc(changes, func(c preview.Change) bool { return c.Kind == component.KubeVirtKind && c.Before != nil }); i >= 0 {
		if reasons, err = keepKubeVirt(hc, specOf(changes[i].Before), specOf(changes[i].After), seen.Input); err != nil {
			return nil, err
		}
	}
	// Where upstream has no SSP there may be no such kind yet, so it need not be among the changes.
	ssp := component.Named("SSP")
	rendered, err := ssp.Render(seen.Input)
	if err != nil {
		return nil, steps.Refuse("Keelson cannot use the HyperConverged as it is, so correct it first: %v", err)
	}
	theirs, ours := objectsAt(seen.Input.ExistingOrEmpty(ssp.Kind).Object, sspTemplatesPath...), objectsAt(rendered.Object, sspTemplatesPath...)
	if o.ImportImages {
		theirs = append(theirs, slices.DeleteFunc(slices.Clone(ours), func(t map[string]any) bool { return templateNamed(theirs, t) != nil })...)
	}
	more, err := keepImages(hc, theirs, ours)
	return append(reasons, more...), err
}

func specOf(obj *unstructured.Unstructured) map[string]any {
	spec, _ := obj.Object["spec"].(map[string]any)
	return spec
}

// onlySpec also sorts KubeVirt's gates, whose order means nothing and would be most of the diff.
func onlySpec(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if obj == nil {
		return nil
	}
	spec := specOf(obj.DeepCopy())
	for _, list := range []string{"featureGates", "disabledFeatureGates"} {
		gates, _ := valueAt(spec, []string{"configuration", "developerConfiguration", list}).([]any)
		slices.SortFunc(gates, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
}
