package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/manifest"
)

const emulationPath = "/spec/configuration/developerConfiguration/useEmulation"

// maxRecordedBytes leaves room for annotations that come later, such as a pause.
const maxRecordedBytes = validation.TotalAnnotationSizeLimitB - 32<<10

// addHyperConverged applies the user's file. Without one, it leaves a HyperConverged that exists as it is, but for emulation.
func (p *Plan) addHyperConverged() error {
	live := p.before.HyperConverged
	if p.request.File == nil && live != nil {
		return p.keepHyperConverged()
	}
	written, what, err := p.chooseSettings()
	if err != nil {
		return err
	}
	if convert.IsV1(written) && !p.options.V1 {
		return plan.Refuse("the file is in %s, which is off in this cluster: 'kubectl hco convert' rewrites it", written.GetAPIVersion())
	}
	wanted := manifest.Declared(written, p.options.Namespace)
	if err := cmp.Or(recordAsApplied(wanted, p.before.Decoded().Annotations), p.request.emulate(wanted)); err != nil {
		return err
	}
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

func (p *Plan) keepHyperConverged() error {
	edited := p.before.HyperConverged.DeepCopy()
	if err := p.request.emulate(edited); err != nil {
		return err
	}
	p.HyperConverged = stored.Decode(edited).HyperConverged
	if emulates(edited) == emulates(p.before.HyperConverged) {
		return nil
	}
	p.Objects = plan.Inventory{manifest.Declared(edited, p.options.Namespace)}
	p.settings = func(s cluster.Snapshot) plan.Step {
		step := plan.Step{What: "Turn emulation on", Once: "emulation"}
		if s.HyperConverged == nil {
			return step.Until(plan.Refuse("the HyperConverged is gone"))
		}
		step.Writes = plan.Edit(s.HyperConverged, func(hc *unstructured.Unstructured) { step.Err = p.request.emulate(hc) })
		return step
	}
	return nil
}

// recordAsApplied lets a later 'kubectl apply' remove what the user takes out of the file. kubectl goes by this annotation alone.
// A file that does not fit beside the live annotations goes without it.
func recordAsApplied(hc *unstructured.Unstructured, live map[string]string) error {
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

// emulate adds emulation to the user's patch of KubeVirt, if it was asked for.
func (r Request) emulate(hc *unstructured.Unstructured) error {
	if !r.Emulation || emulates(hc) {
		return nil
	}
	if err := AddToKubeVirtPatch(hc, Operation{Op: "add", Path: emulationPath, Value: true}); err != nil {
		return plan.Refuse("emulation cannot be added to the annotation %s, which is no JSON patch: %v", hcov1.AnnotationKubeVirtPatch, err)
	}
	return nil
}

// emulates goes by the last operation on that field.
func emulates(hc *unstructured.Unstructured) bool {
	var patch []Operation
	_ = json.Unmarshal([]byte(hc.GetAnnotations()[hcov1.AnnotationKubeVirtPatch]), &patch) // What is no patch turns nothing on.
	for _, operation := range slices.Backward(patch) {
		if operation.Path == emulationPath {
			return operation.Value == true
		}
	}
	return false
}

// Operation is one of a JSON patch.
type Operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

// AddToKubeVirtPatch appends operations to the HyperConverged's patch of KubeVirt. The user's own stay as they were written.
func AddToKubeVirtPatch(hc *unstructured.Unstructured, operations ...Operation) error {
	var patch []json.RawMessage
	own := cmp.Or(strings.TrimSpace(hc.GetAnnotations()[hcov1.AnnotationKubeVirtPatch]), "[]")
	if err := json.Unmarshal([]byte(own), &patch); err != nil {
		return err
	}
	for _, operation := range operations {
		text, _ := json.Marshal(operation) // Its value came as JSON.
		patch = append(patch, text)
	}
	text, err := json.Marshal(patch)
	hc.SetAnnotations(labels.Merge(hc.GetAnnotations(), labels.Set{hcov1.AnnotationKubeVirtPatch: string(text)}))
	return err
}
