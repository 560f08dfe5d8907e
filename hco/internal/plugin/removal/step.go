package removal

import (
	"context"
	"errors"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/operator/monitoring"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
)

// Verb is what a step does.
type Verb string

// The verbs.
const (
	Delete            Verb = "delete"
	AllowRemoval      Verb = "set uninstallStrategy=RemoveWorkloads on"
	AnnounceUninstall Verb = "announce the uninstall to"
	Keep              Verb = "detach from its DataVolume, and keep,"
	MarkForCleanUp    Verb = "have CDI delete, with its cron,"
	Release           Verb = "remove our finalizer from"
	Unlabel           Verb = "remove our monitoring label from"
	// Wait is for what only others can do.
	Wait Verb = "wait for"
)

// Step is one thing to do to one object.
type Step struct {
	Verb   Verb
	Object client.Object
	// Finalizers are those to remove, or to wait for.
	Finalizers []string
	// Ready means that nothing has to come before it.
	Ready bool
	// By names the running operator to which it is left, if any.
	By string
}

func (s Step) String() string { return s.text(nameOf(s.Object)) }

func (s Step) text(object string) string {
	text := string(s.Verb) + " " + object
	if s.Verb == Wait && len(s.Finalizers) > 0 {
		text += ", held by the finalizers " + strings.Join(s.Finalizers, ", ")
	}
	if s.By != "" {
		text += " (left to " + s.By + ")"
	}
	return text
}

// Writer takes steps under the same write budget as the operators', in case something keeps undoing them.
type Writer struct{ own, asHCO *pass.Writer }

// NewWriter returns a writer with the given field manager.
func NewWriter(c client.Client, fieldManager string) (Writer, error) {
	own, ownErr := pass.NewWriter(pass.Options{Live: c, Owner: ownership.Owner{FieldManager: fieldManager}})
	asHCO, hcoErr := pass.NewWriter(pass.Options{Live: c, Owner: component.Owner})
	return Writer{own, asHCO}, errors.Join(ownErr, hcoErr)
}

// Take takes the steps, each only on the very object that was observed, and returns what went wrong.
// An object that has changed or gone is no trouble: the next look tells what to do instead.
func (w Writer) Take(ctx context.Context, steps []Step) finding.List {
	p := w.own.Begin(reconcile.Request{})
	for _, s := range steps {
		switch s.Verb {
		case Delete:
			p.Delete(ctx, s.Object, kube.MindFinalizers(s.Object))
		case AnnounceUninstall: // As HCO's own annotation, it is removed again if the uninstall is called off.
			p.As(w.asHCO).Edit(ctx, s.edit())
		default:
			p.Edit(ctx, s.edit())
		}
	}
	return p.Findings().Without(finding.Conflict)
}

func (s Step) edit() apply.Edit {
	obj, _ := s.Object.DeepCopyObject().(client.Object)
	switch whole, _ := obj.(*unstructured.Unstructured); s.Verb {
	case AllowRemoval:
		_ = unstructured.SetNestedField(whole.Object, string(api.RemoveWorkloads), strategyPath(whole)...) // A spec is an object.
	case AnnounceUninstall:
		obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{ownership.UninstallAnnotation: "true"}))
	case Keep:
		obj.SetOwnerReferences(provenance.OtherOwners(obj))
	case MarkForCleanUp:
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{cdiv1.LabelDataImportCronCleanup: "true"}))
	case Release:
		pass.DropFinalizers(obj, s.Finalizers...)
	case Unlabel:
		monitoring.UnlabelNamespace(obj)
	case Delete, Wait:
	}
	return apply.Edit{Before: s.Object, After: obj, Unlocked: s.Verb == AllowRemoval || s.Verb == AnnounceUninstall}
}

// strategyPath returns where a resource has its uninstall strategy.
func strategyPath(obj *unstructured.Unstructured) []string {
	path := "uninstallStrategy"
	if convert.IsV1(obj) {
		path = convert.V1Path(path)
	}
	return strings.Split("spec."+path, ".")
}

// inTurn makes each stage wait until all before it are done.
func inTurn(stages ...[]Step) (steps []Step) {
	for _, stage := range stages {
		first := len(steps) == 0
		for _, step := range stage {
			step.Ready = step.Ready && first
			steps = append(steps, step)
		}
	}
	return steps
}

func deletion(obj client.Object) []Step {
	if obj.GetDeletionTimestamp() != nil {
		return []Step{{Verb: Wait, Object: obj, Finalizers: obj.GetFinalizers()}}
	}
	return []Step{{Verb: Delete, Object: obj, Ready: true}}
}

func deletions(objects []client.Object) (steps []Step) {
	for _, obj := range objects {
		steps = append(steps, deletion(obj)...)
	}
	return steps
}

// announcement tells hco-operator's webhook that the user has asked for the deletion of a namespace with all that is in it.
func announcement(namespace client.Object) []Step {
	if kube.Deleting(namespace) || namespace.GetAnnotations()[ownership.UninstallAnnotation] == "true" {
		return nil
	}
	return []Step{{Verb: AnnounceUninstall, Object: namespace, Ready: true}}
}

func release(obj *unstructured.Unstructured, ours ...string) []Step {
	if obj == nil || !slices.ContainsFunc(obj.GetFinalizers(), func(f string) bool { return slices.Contains(ours, f) }) {
		return nil
	}
	return []Step{{Verb: Release, Object: obj, Finalizers: ours, Ready: true}}
}

func waitForOthers(obj *unstructured.Unstructured, ours ...string) []Step {
	if obj == nil {
		return nil
	}
	others := slices.DeleteFunc(obj.GetFinalizers(), func(f string) bool { return slices.Contains(ours, f) })
	if len(others) == 0 {
		return nil
	}
	return []Step{{Verb: Wait, Object: obj, Finalizers: others}}
}
