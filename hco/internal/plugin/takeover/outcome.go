package takeover

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/preview"
)

// outcome is what becomes of the settings when Keelson adopts the components.
type outcome struct {
	// before and after are the HyperConverged in v1beta1, and reasons say why they differ.
	before, after *unstructured.Unstructured
	reasons       []string
	diff          string
	// restarts says, for each peer that would replace its pods, which fields cause that.
	restarts []string
}

// previewOutcome edits a copy of the HyperConverged until Keelson makes of it what upstream has made.
func previewOutcome(s state, o Options, v1 bool) (out outcome, err error) {
	out.before = withoutManagedFields(convert.ToV1beta1(s.HyperConverged))
	out.after = out.before.DeepCopy()
	in, changes, err := render(s.Rendering, out.after, v1)
	if err != nil {
		return out, err
	}
	if !s.isAdopted() {
		out.reasons = keepKubeVirtOf(changes, out.after, in)
		images, err := keepImagesOf(out.after, in, o)
		if err != nil {
			return out, err
		}
		if in, changes, err = render(s.Rendering, out.after, v1); err != nil {
			return out, err
		}
		// Keeping one setting may cost another, as emulation does a gate.
		more := slices.DeleteFunc(keepKubeVirtOf(changes, out.after, in), func(reason string) bool { return slices.Contains(out.reasons, reason) })
		out.reasons = slices.Concat(out.reasons, more, images)
		if in, changes, err = render(s.Rendering, out.after, v1); err != nil {
			return out, err
		}
	}
	hc := s.HyperConverged
	if out.diff, err = preview.Diff(cluster.NameOf(hc), inVersionOf(hc, out.before), inVersionOf(hc, out.after)); err != nil {
		return out, err
	}
	for _, change := range changes {
		diff, err := preview.Diff(cluster.NameOf(cmp.Or(change.Before, change.After)), onlySpec(change.Before), onlySpec(change.After))
		if err != nil {
			return out, err
		}
		out.diff += diff
		if change.Before == nil || change.After == nil {
			continue
		}
		if fields := change.Restarts(preview.Spec(change.Before), preview.Spec(change.After), in); len(fields) > 0 {
			out.restarts = append(out.restarts, change.Kind+"'s, for "+strings.Join(fields, ", "))
		}
	}
	return out, nil
}

func render(r cluster.Rendering, hc *unstructured.Unstructured, v1 bool) (settings.Input, []preview.Change, error) {
	if v1 { // One default depends on whether it was ever stored in v1.
		hc = convert.ToV1(hc)
	}
	r = r.With(hc)
	changes, err := preview.Changes(r)
	return r.Input, changes, unusable(err)
}

func unusable(err error) error {
	if err == nil {
		return nil
	}
	return plan.Refuse("Keelson cannot use the HyperConverged as it is, so correct it first: %v", err)
}

func keepKubeVirtOf(changes []preview.Change, hc *unstructured.Unstructured, in settings.Input) (reasons []string) {
	i := slices.IndexFunc(changes, func(c preview.Change) bool { return c.Kind == component.KubeVirtKind && c.Before != nil })
	if i < 0 {
		return nil
	}
	return keepKubeVirt(hc, preview.Spec(changes[i].Before), preview.Spec(changes[i].After), in)
}

func keepImagesOf(hc *unstructured.Unstructured, in settings.Input, o Options) (reasons []string, err error) {
	// Where upstream has no SSP there may be no such kind yet, so it need not be among the changes.
	ssp := component.Named("SSP")
	rendered, err := ssp.Render(in)
	if err != nil {
		return nil, unusable(err)
	}
	theirs, ours := objectsAt(in.ExistingOrEmpty(ssp.Kind).Object, sspTemplatesPath...), objectsAt(rendered.Object, sspTemplatesPath...)
	if o.ImportImages {
		theirs = append(theirs, slices.DeleteFunc(slices.Clone(ours), func(t map[string]any) bool { return templateNamed(theirs, t) != nil })...)
	}
	return keepImages(hc, theirs, ours)
}

// onlySpec also sorts KubeVirt's gates, whose order means nothing and would be most of the diff.
func onlySpec(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if obj == nil {
		return nil
	}
	spec := preview.Spec(obj.DeepCopy())
	for _, path := range [][]string{kubevirt.Gates.Enabled, kubevirt.Gates.Disabled} {
		gates, _ := valueAt(spec, path).([]any)
		slices.SortFunc(gates, func(a, b any) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
	}
	return &unstructured.Unstructured{Object: map[string]any{"spec": spec}}
}
