package removal

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/api"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// What the steps do to their objects.
const (
	verbDelete         = "delete"
	verbAllowRemoval   = "set uninstallStrategy=RemoveWorkloads on"
	verbAnnounce       = "announce the uninstall to"
	verbKeep           = "detach from its DataVolume, and keep,"
	verbMarkForCleanUp = "have CDI delete, with its cron,"
	verbRelease        = "remove our finalizer from"
	verbUnlabel        = "remove our monitoring label from"
	verbUnmark         = "remove KubeVirt's labels from"
	verbWait           = "wait for"
)

// do returns a step that can be taken at once. No error of it is final, since nothing may wedge the last resort.
func do(verb string, obj client.Object, writes ...plan.Write) []plan.Step {
	return []plan.Step{{What: verb, Object: obj, Writes: writes, Concurrent: true, IsFinal: func(error) bool { return false }}}
}

func edit(verb string, obj client.Object, change func(client.Object)) []plan.Step {
	if writes := plan.Edit(obj, change); len(writes) > 0 {
		return do(verb, obj, writes...)
	}
	return nil
}

// inTurn makes each stage wait until all before it are done.
func inTurn(stages ...[]plan.Step) (steps []plan.Step) {
	for _, stage := range stages {
		isFirst := len(steps) == 0
		for _, step := range stage {
			step.Concurrent = step.Concurrent && isFirst
			steps = append(steps, step)
		}
	}
	return steps
}

func deletion(objects ...client.Object) (steps []plan.Step) {
	for _, obj := range objects {
		if kube.Deleting(obj) {
			steps = append(steps, waitFor(obj, obj.GetFinalizers()))
		} else {
			steps = append(steps, do(verbDelete, obj, plan.Delete(obj, finalizer.DeletePreconditions(obj)))...)
		}
	}
	return steps
}

// allowRemoval lifts the guard that a resource keeps over the workloads.
func allowRemoval(obj *unstructured.Unstructured) []plan.Step {
	field := "uninstallStrategy"
	if convert.IsV1(obj) {
		field = convert.V1Path(field)
	}
	path := strings.Split("spec."+field, ".")
	if strategy, _, _ := unstructured.NestedString(obj.Object, path...); strategy == string(api.RemoveWorkloads) {
		return nil
	}
	return do(verbAllowRemoval, obj, plan.Set(obj, path, string(api.RemoveWorkloads)))
}

// announce tells an operator, or the webhook that guards a namespace, that a deletion is part of an uninstall.
// It writes as HCO, which then removes the annotation again if the uninstall is called off.
func announce(obj client.Object) []plan.Step {
	return do(verbAnnounce, obj, plan.Annotate(obj, ownership.UninstallAnnotation, "true", client.FieldOwner(component.Owner.FieldManager)))
}

func release(obj *unstructured.Unstructured, ours ...string) []plan.Step {
	if obj == nil {
		return nil
	}
	return edit(verbRelease, obj, func(obj client.Object) {
		finalizer.Drop(obj, ours...)
	})
}

func waitForOthers(obj *unstructured.Unstructured, ours ...string) []plan.Step {
	if obj == nil {
		return nil
	}
	others := slices.DeleteFunc(obj.GetFinalizers(), func(f string) bool { return slices.Contains(ours, f) })
	if len(others) == 0 {
		return nil
	}
	return []plan.Step{waitFor(obj, others)}
}

func waitFor(obj client.Object, finalizers []string) plan.Step {
	step := plan.Step{What: verbWait, Object: obj}
	if len(finalizers) > 0 {
		step.Note = ", held by the finalizers " + strings.Join(finalizers, ", ")
	}
	step.Awaits = cluster.NameOf(obj) + " is still there" + step.Note
	return step
}
