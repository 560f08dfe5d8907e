package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
)

const (
	namespaceKind  = "Namespace"
	deploymentKind = "Deployment"
	bindingKind    = "ClusterRoleBinding"
)

// part is the manifest of Keelson or of one peer.
type part struct {
	name, what string
	objects    []*unstructured.Unstructured
	// mayReplace reports whether an object that exists is the part's own.
	mayReplace func(metav1.Object) bool
}

// addPart looks at every object first, so that a refusal comes before the first write.
func (p *planner) addPart(ctx context.Context, each part) error {
	var objects []*unstructured.Unstructured
	for _, wanted := range each.objects {
		if wanted.GetKind() != namespaceKind { // Others may use the namespace too, so it is never ours to delete.
			wanted.SetLabels(labels.Merge(wanted.GetLabels(), labels.Set{Label: each.name}))
		}
		switch write, err := p.shouldWrite(ctx, wanted, each.mayReplace); {
		case err != nil:
			return err
		case write:
			objects = append(objects, wanted)
		}
	}
	p.plan.Objects = append(p.plan.Objects, objects...)
	p.plan.Steps = append(p.plan.Steps, steps.Step{What: each.what, Do: func(ctx context.Context) error { return apply(ctx, p.client, objects...) }})
	return nil
}

func (p *planner) shouldWrite(ctx context.Context, wanted *unstructured.Unstructured, mayReplace func(metav1.Object) bool) (bool, error) {
	kind, name := wanted.GetKind(), kube.Name(wanted.GetKind(), wanted)
	live := kube.KindOf(wanted.GroupVersionKind()).Metadata()
	switch err := p.client.Get(ctx, client.ObjectKeyFromObject(wanted), live); {
	case kube.IsAbsent(err):
		return true, nil
	case err != nil:
		return false, err
	case kube.Deleting(live):
		return false, steps.Refuse("%s is being deleted: wait until it is gone", name)
	case kind == namespaceKind:
		return len(wanted.GetLabels()) > 0, p.checkConflicts(ctx, wanted)
	case kind == component.PriorityClass.Kind.Kind && !mayReplace(live): // HCO makes it too.
		return false, nil
	case !mayReplace(live):
		return false, steps.Refuse("%s exists, and was not installed by this command: install Keelson in the way that it was, or find out whose it is", name)
	case gitops.Installer(live) != "":
		return false, steps.Refuse("%s manages %s, and would undo this: upgrade it there", gitops.Installer(live), name)
	case kind == bindingKind:
		return true, p.checkSubject(ctx, wanted)
	case kind == deploymentKind:
		return true, p.checkConflicts(ctx, wanted)
	}
	return true, nil
}

// checkSubject refuses to take the rights from an operator that is installed in another namespace.
func (p *planner) checkSubject(ctx context.Context, wanted *unstructured.Unstructured) error {
	var live rbacv1.ClusterRoleBinding
	if err := p.client.Get(ctx, client.ObjectKeyFromObject(wanted), &live); err != nil {
		return err
	}
	binding, _ := decode.Resource[rbacv1.ClusterRoleBinding](wanted)
	if len(live.Subjects) > 0 && len(binding.Subjects) > 0 && live.Subjects[0].Namespace != binding.Subjects[0].Namespace {
		return steps.Refuse("%s is installed in the namespace %s, and the cluster can have only one", live.Subjects[0].Name, live.Subjects[0].Namespace)
	}
	return nil
}

// checkConflicts refuses to undo a user's own change, such as a flag of an operator or a namespace's Pod Security level.
func (p *planner) checkConflicts(ctx context.Context, wanted *unstructured.Unstructured) error {
	if p.ForceConflicts {
		return nil
	}
	// The API server looks for conflicts before it adds its defaults, so the first dry run only fetches those.
	result := wanted.DeepCopy()
	if err := p.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(result), client.DryRunAll, client.ForceOwnership); err != nil {
		return err
	}
	result.SetManagedFields(nil)
	result.SetResourceVersion("")
	err := p.client.Apply(ctx, client.ApplyConfigurationFromUnstructured(result), client.DryRunAll)
	status, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered || !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
		return err
	}
	var fields []string
	for _, cause := range status.Status().Details.Causes {
		if !movesWithTheVersion(cause.Field) {
			fields = append(fields, cause.Field)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	slices.Sort(fields)
	return steps.Refuse("someone has set %s in %s, which this would undo: give --force-conflicts, and make that change again afterwards",
		strings.Join(fields, ", "), kube.Name(wanted.GetKind(), wanted))
}

func movesWithTheVersion(field string) bool {
	return slices.ContainsFunc([]string{".image", `_IMAGE"].value`, `_VERSION"].value`}, func(end string) bool { return strings.HasSuffix(field, end) })
}

func apply(ctx context.Context, c client.Client, objects ...*unstructured.Unstructured) error {
	for _, obj := range objects {
		if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(obj.DeepCopy()), client.ForceOwnership); err != nil {
			return fmt.Errorf("%s: %w", kube.Name(obj.GetKind(), obj), err)
		}
	}
	return nil
}

// awaitRollouts keeps the old pods from passing for the new. It does not ask for readiness, which a fault of the stack withholds.
func awaitRollouts(ctx context.Context, c client.Reader, applied []*unstructured.Unstructured) error {
	for _, obj := range applied {
		if obj.GetKind() != deploymentKind {
			continue
		}
		switch d, err := getDeployment(ctx, c, obj.GetNamespace(), obj.GetName()); {
		case err != nil:
			return err
		case d == nil:
			return steps.Refuse("someone has deleted %s", kube.Name(deploymentKind, obj))
		case d.Status.ObservedGeneration < d.Generation, d.Status.UpdatedReplicas < d.Status.Replicas, d.Status.UpdatedReplicas == 0:
			return fmt.Errorf("%s is still replacing its pods", kube.Name(deploymentKind, d))
		}
	}
	return nil
}

func namespaceNamed(name string) *unstructured.Unstructured {
	return &unstructured.Unstructured{Object: map[string]any{"apiVersion": "v1", "kind": namespaceKind, "metadata": map[string]any{"name": name}}}
}

// RequireAdmin refuses a user who would be stopped halfway. The operators' roles grant much, and nobody may grant more than they hold.
func RequireAdmin(ctx context.Context, c client.Writer, what string) error {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "*", Group: "*", Resource: "*"},
	}}
	if err := c.Create(ctx, review); err != nil || review.Status.Allowed {
		return err
	}
	return steps.Refuse("%s needs the rights of cluster-admin", what)
}
