package install

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/manager"
)

const emulationPath = "/spec/configuration/developerConfiguration/useEmulation"

// maxRecordedBytes leaves room for annotations that come later, such as a pause.
const maxRecordedBytes = validation.TotalAnnotationSizeLimitB - 32<<10

// addHyperConverged applies the user's file. Without one, it leaves a HyperConverged that exists as it is, but for emulation.
func (p *planner) addHyperConverged(v1 bool) error {
	if p.File == nil && p.hc != nil {
		return p.keepHyperConverged()
	}
	written, what, err := p.chooseSettings(v1)
	if err != nil {
		return err
	}
	if convert.IsV1(written) && !v1 {
		return steps.Refuse("the file is in %s, which is off in this cluster: 'kubectl hco convert' rewrites it", written.GetAPIVersion())
	}
	wanted := p.declared(written)
	var live map[string]string
	if p.hc != nil {
		live = p.hc.GetAnnotations()
	}
	if err := cmp.Or(recordAsApplied(wanted, live), p.emulate(wanted)); err != nil {
		return err
	}
	if p.hc != nil && emulates(p.hc) && !emulates(wanted) {
		p.plan.Warnings = append(p.plan.Warnings, "emulation is on, and neither the file nor --emulation asks for it, so it may be turned off")
	}
	file, err := manifest.Admit(wanted)
	if err != nil {
		return err
	}
	p.plan.HyperConverged, p.plan.Objects = file.HyperConverged, append(p.plan.Objects, wanted)
	p.plan.Steps = append(p.plan.Steps, steps.Step{What: what, Do: func(ctx context.Context) error { return applySettings(ctx, p.client, wanted) }})
	if p.hc != nil {
		p.addWaitForEdit()
	}
	return nil
}

// chooseSettings returns the HyperConverged to apply, and the words for that step. Components that have outlived theirs
// still run with its settings, which an empty one would take from them.
func (p *planner) chooseSettings(v1 bool) (written *unstructured.Unstructured, what string, _ error) {
	switch {
	case p.File != nil:
		return p.File.Written, "Apply the HyperConverged", nil
	case p.isAbandoned() && p.saved == nil:
		return nil, "", steps.Refuse("the components of an earlier HyperConverged are in place, and the history lacks its settings, " +
			"which an empty one would drop: give them with -f, and see first what would change with 'kubectl hco diff -f FILE'")
	case p.isAbandoned():
		return p.saved.In(v1), fmt.Sprintf("Make the HyperConverged again, with the settings of revision %d", p.saved.Number), nil
	case p.saved != nil:
		p.plan.Notes = append(p.plan.Notes,
			fmt.Sprintf("the settings of an earlier HyperConverged are not applied; to get them back: kubectl hco rollback %d", p.saved.Number))
	}
	kind := stored.Kind
	if v1 {
		kind = stored.KindV1
	}
	return kind.Empty(), "Create an empty HyperConverged", nil
}

func (p *planner) keepHyperConverged() error {
	edited := p.hc.DeepCopy()
	if err := p.emulate(edited); err != nil {
		return err
	}
	p.plan.HyperConverged = stored.Decode(edited).HyperConverged
	if emulates(edited) == emulates(p.hc) {
		return nil
	}
	p.plan.Objects = append(p.plan.Objects, p.declared(edited))
	p.plan.Steps = append(p.plan.Steps, steps.Step{What: "Turn emulation on", Do: func(ctx context.Context) error {
		live, err := stored.Get(ctx, p.client, stored.Key(p.Namespace))
		if err != nil {
			return err
		}
		edited := live.Stored.DeepCopy()
		if err := p.emulate(edited); err != nil {
			return err
		}
		return p.client.Patch(ctx, edited, client.MergeFromWithOptions(live.Stored, client.MergeFromWithOptimisticLock{}))
	}})
	p.addWaitForEdit()
	return nil
}

// addWaitForEdit keeps the status from before an edit from passing for its outcome. An annotation moves no generation.
func (p *planner) addWaitForEdit() {
	p.plan.Steps = append(p.plan.Steps, steps.Step{What: "Wait until hco-operator has seen it", Do: func(ctx context.Context) error {
		hc, err := stored.Get(ctx, p.client, stored.Key(p.Namespace))
		if err != nil || !meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionReady) {
			return err // The wait for health tells what it is doing.
		}
		cluster, err := preview.ObserveStored(ctx, p.client, hc.HyperConverged, manager.Version())
		if err != nil {
			return err
		}
		changes, err := cluster.Changes()
		for _, change := range changes {
			if change.Before != nil && change.After != nil && !reflect.DeepEqual(change.Before.Object["spec"], change.After.Object["spec"]) {
				return fmt.Errorf("%s is not updated yet", change.Kind)
			}
		}
		return err
	}})
}

// declared leaves out what the API server has added to a file that was saved from a cluster.
func (p *planner) declared(written *unstructured.Unstructured) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{}}}
	obj.SetGroupVersionKind(written.GroupVersionKind())
	obj.SetNamespace(p.Namespace)
	obj.SetName(hcov1.Name)
	obj.SetLabels(written.GetLabels())
	obj.SetAnnotations(written.GetAnnotations())
	unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", corev1.LastAppliedConfigAnnotation)
	if spec := written.Object["spec"]; spec != nil {
		obj.Object["spec"] = spec
	}
	return obj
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
func (p *planner) emulate(hc *unstructured.Unstructured) error {
	if !p.Emulation || emulates(hc) {
		return nil
	}
	var patch []json.RawMessage
	if text := strings.TrimSpace(hc.GetAnnotations()[hcov1.AnnotationKubeVirtPatch]); text != "" {
		if err := json.Unmarshal([]byte(text), &patch); err != nil {
			return steps.Refuse("emulation cannot be added to the annotation %s, which is no JSON patch: %v", hcov1.AnnotationKubeVirtPatch, err)
		}
	}
	text, err := json.Marshal(append(patch, fmt.Appendf(nil, `{"op": "add", "path": %q, "value": true}`, emulationPath)))
	hc.SetAnnotations(labels.Merge(hc.GetAnnotations(), labels.Set{hcov1.AnnotationKubeVirtPatch: string(text)}))
	return err
}

// emulates goes by the last operation on that field.
func emulates(hc *unstructured.Unstructured) bool {
	var patch []struct {
		Path  string
		Value json.RawMessage
	}
	_ = json.Unmarshal([]byte(hc.GetAnnotations()[hcov1.AnnotationKubeVirtPatch]), &patch) // What is no patch turns nothing on.
	for _, operation := range slices.Backward(patch) {
		if operation.Path == emulationPath {
			return string(operation.Value) == "true"
		}
	}
	return false
}
