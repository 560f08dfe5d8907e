package install

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
)

var emulationPath = []string{"configuration", "developerConfiguration", "useEmulation"}

// maxRecordedBytes leaves room for annotations that come later, such as a pause.
const maxRecordedBytes = validation.TotalAnnotationSizeLimitB - 32<<10

// addHyperConverged applies the user's file. Without one, it leaves a HyperConverged that exists as it is, but for emulation.
func (p *Plan) addHyperConverged() error {
	live := p.before.HyperConverged
	if p.request.File == nil && live != nil {
		p.keepHyperConverged()
		return nil
	}
	written, what, err := p.chooseSettings()
	if err != nil {
		return err
	}
	if convert.IsV1(written) && !p.options.V1 {
		return plan.Refuse("the file is in %s, which is off in this cluster: 'kubectl hco convert' rewrites it", written.GetAPIVersion())
	}
	wanted := manifest.Declared(written, p.options.Namespace)
	if err := RecordAsApplied(wanted, p.before.Decoded().Annotations); err != nil {
		return err
	}
	p.request.emulate(wanted)
	if live != nil && emulates(live) && !emulates(wanted) {
		p.Warnings = append(p.Warnings, "emulation is on, and neither the file nor --emulation asks for it, so it may be turned off")
	}
	file, err := manifest.Admit(wanted)
	if err != nil {
		return plan.Refuse("the settings cannot be applied: %w", err)
	}
	p.HyperConverged, p.Objects = file.HyperConverged, plan.Inventory{wanted}
	apply := plan.Write{What: "apply " + cluster.NameOf(wanted), Send: func(ctx context.Context, c client.Client) error {
		return applySettings(ctx, c, wanted)
	}}
	p.settings = func(cluster.Snapshot) plan.Step {
		return plan.Step{What: what, Once: what, Writes: []plan.Write{apply}}
	}
	return nil
}

// chooseSettings returns the HyperConverged to apply, and the words for that step. Components that have outlived theirs
// still run with its settings, which an empty one would take from them.
func (p *Plan) chooseSettings() (written *unstructured.Unstructured, what string, _ error) {
	switch {
	case p.request.File != nil:
		return p.request.File.Written, "Apply the HyperConverged", nil
	case p.before.isAbandoned() && p.before.saved == nil:
		return nil, "", plan.Refuse("the components of an earlier HyperConverged are in place, and the history lacks its settings, " +
			"which an empty one would drop: give them with -f, and see first what would change with 'kubectl hco diff -f FILE'")
	case p.before.isAbandoned():
		return p.before.saved.In(p.options.V1), fmt.Sprintf("Make the HyperConverged again, with the settings of revision %d", p.before.saved.Number), nil
	case p.before.saved != nil:
		p.Notes = append(p.Notes,
			fmt.Sprintf("the settings of an earlier HyperConverged are not applied; to get them back: kubectl hco rollback %d", p.before.saved.Number))
	}
	kind := stored.Kind
	if p.options.V1 {
		kind = stored.KindV1
	}
	return kind.Empty(), "Create an empty HyperConverged", nil
}

func (p *Plan) keepHyperConverged() {
	edited := p.before.HyperConverged.DeepCopy()
	p.request.emulate(edited)
	p.HyperConverged = stored.Decode(edited).HyperConverged
	if emulates(edited) == emulates(p.before.HyperConverged) {
		return
	}
	p.Objects = plan.Inventory{manifest.Declared(edited, p.options.Namespace)}
	p.settings = func(s cluster.Snapshot) plan.Step {
		step := plan.Step{What: "Turn emulation on", Once: "emulation"}
		if s.HyperConverged == nil {
			return step.Until(plan.Refuse("the HyperConverged is gone"))
		}
		step.Writes = plan.Edit(s.HyperConverged, p.request.emulate)
		return step
	}
}

// RecordAsApplied lets a later 'kubectl apply' remove what the user takes out of the file. kubectl goes by this annotation alone.
// A file that does not fit beside the live annotations goes without it.
func RecordAsApplied(hc *unstructured.Unstructured, live map[string]string) error {
	text, err := hc.MarshalJSON()
	recorded := labels.Merge(hc.GetAnnotations(), labels.Set{corev1.LastAppliedConfigAnnotation: string(text)})
	size := 0
	for key, value := range labels.Merge(live, recorded) {
		size += len(key) + len(value)
	}
	if size <= maxRecordedBytes {
		hc.SetAnnotations(recorded)
	}
	return err
}

// emulate overrides KubeVirt's spec with emulation, if that was asked for.
func (r Request) emulate(hc *unstructured.Unstructured) {
	if r.Emulation && !emulates(hc) {
		component.Named(component.KubeVirtKind).AddOverride(hc, override.At(emulationPath, true))
	}
}

// emulates goes by what is rendered, so a patch counts too.
func emulates(hc *unstructured.Unstructured) bool {
	rendered, err := component.Named(component.KubeVirtKind).Render(settings.Input{HyperConverged: stored.Decode(hc).HyperConverged})
	if err != nil {
		return false
	}
	isOn, _, _ := unstructured.NestedBool(preview.Spec(rendered), emulationPath...)
	return isOn
}
