package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/peers"
)

// Installer puts a manifest into a cluster. Its snapshots need what Objects.Read gives.
type Installer struct {
	// Objects are in an order in which they can be applied.
	Objects Inventory
	// IsOwn reports whether an object that exists comes from an earlier version of the manifest.
	IsOwn func(metav1.Object) bool
	// Replace, if set, lets it overwrite anyone's object. It removes from that what an apply would leave, and what would do harm.
	Replace func(live *unstructured.Unstructured) []Write
}

// Select returns the objects to apply. It looks at all first, so that a refusal comes before the first write.
func (i Installer) Select(s cluster.Snapshot) (selected Inventory, _ error) {
	for _, wanted := range i.Objects {
		live := s.Find(wanted)
		switch {
		case live == nil, i.Replace != nil:
		case kube.Deleting(live):
			return nil, Refuse("%s is being deleted: wait until it is gone", cluster.NameOf(live))
		case Is(live, kube.Namespace): // Others may use it too.
			if len(wanted.GetLabels()) == 0 {
				continue
			}
		case Is(live, component.PriorityClass.Kind) && !i.IsOwn(live): // HCO makes it too.
			continue
		default:
			if err := i.checkOwner(wanted, live); err != nil {
				return nil, err
			}
		}
		selected = append(selected, wanted)
	}
	return selected, nil
}

func (i Installer) checkOwner(wanted, live *unstructured.Unstructured) error {
	if !i.IsOwn(live) {
		return Refuse("%s exists, and was not installed by this command: install Keelson in the way that it was, or find out whose it is", cluster.NameOf(live))
	}
	if tool := gitops.Installer(live); tool != "" {
		return Refuse("%s manages %s, and would undo this: upgrade it there", tool, cluster.NameOf(live))
	}
	if !Is(live, kube.ClusterRoleBinding) {
		return nil
	}
	// The apply would take the rights from an operator that is installed in another namespace.
	has, wants := As[rbacv1.ClusterRoleBinding](live).Subjects, As[rbacv1.ClusterRoleBinding](wanted).Subjects
	if len(has) > 0 && len(wants) > 0 && has[0].Namespace != wants[0].Namespace {
		return Refuse("%s is installed in the namespace %s, and the cluster can have only one", has[0].Name, has[0].Namespace)
	}
	return nil
}

// Step applies the manifest. No snapshot shows whether an apply would change anything, so it is up to the caller when that is done.
func (i Installer) Step(what string, s cluster.Snapshot) Step {
	selected, err := i.Select(s)
	step := Step{What: what, Err: err}
	for _, wanted := range selected {
		if live := s.Find(wanted); live != nil && i.Replace != nil {
			step.Writes = append(step.Writes, i.Replace(live)...)
		}
		step.Writes = append(step.Writes, Apply(wanted))
	}
	return step
}

// Rollout returns nil once the Deployments have replaced their pods, so that the old cannot pass for the new.
// It does not ask for readiness, which a fault of the stack withholds.
func (i Installer) Rollout(s cluster.Snapshot) error {
	for _, wanted := range i.Objects.OfKind(kube.Deployment) {
		d := As[appsv1.Deployment](s.Find(wanted))
		if d == nil {
			return Refuse("someone has deleted %s", cluster.NameOf(wanted))
		}
		if d.Status.ObservedGeneration < d.Generation || d.Status.UpdatedReplicas < d.Status.Replicas || d.Status.UpdatedReplicas == 0 {
			return fmt.Errorf("%s is still replacing its pods", cluster.NameOf(wanted))
		}
	}
	return nil
}

// CheckCRDs refuses a cluster that would turn the manifest's CRDs down.
func (i Installer) CheckCRDs(ctx context.Context, c client.Client) error {
	for _, crd := range i.Objects.OfKind(kube.CRD) {
		err := Send(ctx, client.NewDryRunClient(c), Apply(crd))
		if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
			return Refuse("the cluster would refuse to %w", err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckConflicts refuses to undo a user's own change, such as a flag of an operator or a namespace's Pod Security level.
func (i Installer) CheckConflicts(ctx context.Context, c client.Client, s cluster.Snapshot) error {
	for _, wanted := range i.Objects.OfKind(kube.Namespace, kube.Deployment) {
		if s.Find(wanted) == nil {
			continue
		}
		conflicts, err := conflictsOf(ctx, c, wanted)
		if err != nil {
			return fmt.Errorf("try applying %s: %w", cluster.NameOf(wanted), err)
		}
		if len(conflicts) > 0 {
			return Refuse("someone has set %s in %s, which this would undo: give --force-conflicts, and make that change again afterwards",
				strings.Join(conflicts, ", "), cluster.NameOf(wanted))
		}
	}
	return nil
}

// conflictsOf leaves out the fields that move with every version.
func conflictsOf(ctx context.Context, c client.Client, wanted *unstructured.Unstructured) (paths []string, _ error) {
	// The API server looks for conflicts before it adds its defaults, so the first dry run only fetches those.
	result := wanted.DeepCopy()
	if err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(result), client.DryRunAll, client.ForceOwnership); err != nil {
		return nil, err
	}
	result.SetManagedFields(nil)
	result.SetResourceVersion("")
	err := c.Apply(ctx, client.ApplyConfigurationFromUnstructured(result), client.DryRunAll)
	status, answered := errors.AsType[*apierrors.StatusError](err)
	if !answered || !apierrors.HasStatusCause(err, metav1.CauseTypeFieldManagerConflict) {
		return nil, err
	}
	for _, cause := range status.Status().Details.Causes {
		endsField := func(end string) bool { return strings.HasSuffix(cause.Field, end) }
		if !slices.ContainsFunc([]string{".image", `_IMAGE"].value`, `_VERSION"].value`}, endsField) {
			paths = append(paths, cause.Field)
		}
	}
	slices.Sort(paths)
	return paths, nil
}

// RequireAdmin refuses a user who would be stopped halfway. The operators' roles grant much, and nobody may grant more than they hold.
func RequireAdmin(ctx context.Context, c client.Writer, what string) error {
	review := &authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{
		ResourceAttributes: &authorizationv1.ResourceAttributes{Verb: "*", Group: "*", Resource: "*"},
	}}
	if err := c.Create(ctx, review); err != nil {
		return fmt.Errorf("ask for your rights: %w", err)
	}
	if !review.Status.Allowed {
		return Refuse("%s needs the rights of cluster-admin", what)
	}
	return nil
}

// ContainerOf returns the one in which an operator runs. The API server admits no Deployment without one.
func ContainerOf(operator *appsv1.Deployment) *corev1.Container {
	return &operator.Spec.Template.Spec.Containers[0]
}

// RegistryOf returns where an operator has its image, or "" for nil.
func RegistryOf(operator *appsv1.Deployment) string {
	if operator == nil {
		return ""
	}
	return peers.ImageRegistry(ContainerOf(operator).Image)
}
