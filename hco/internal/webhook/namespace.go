package webhook

import (
	"context"
	"errors"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/losses"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func (g guard) mayDeleteNamespace(ctx context.Context, namespace metav1.Object) error {
	name := namespace.GetName()
	// The plugin sets this when it is told to delete a namespace with all that is in it.
	isOrdered := namespace.GetAnnotations()[ownership.UninstallAnnotation] == "true"
	if holdsImages(g.hc.Spec, name) && !isOrdered {
		if err := g.mayDeleteImages(ctx, name); err != nil {
			return err
		}
	}
	operator, err := g.operatorIn(ctx, name)
	if operator == "" {
		return err
	}
	return g.mayDeleteOperator(ctx, operator)
}

func holdsImages(spec hcov1.HyperConvergedSpec, namespace string) bool {
	isThere := func(template hcov1.DataImportCronTemplate) bool { return template.Namespace == namespace }
	return namespace == sspv1.GoldenImagesNamespace || namespace == spec.CommonBootImageNamespace ||
		slices.ContainsFunc(spec.DataImportCronTemplates, isThere)
}

func (g guard) mayDeleteImages(ctx context.Context, namespace string) error {
	search := losses.Search(g.hc.Spec, slices.Concat(workloads.All(), workloads.Disks())...)
	search.Namespace = namespace
	wayOut := "take the namespace out of the HyperConverged, which lifts this guard"
	if namespace == sspv1.GoldenImagesNamespace {
		wayOut = g.uninstallAdvice("--delete-golden-namespace")
	}
	return g.refuseIfAny(ctx, search, "this namespace holds golden images", wayOut)
}

func (g guard) mayDeleteOperator(ctx context.Context, operator string) error {
	cause := operator + " runs in this namespace"
	var search workloads.Search
	for _, c := range component.All {
		if !c.GuardsWorkloads {
			continue
		}
		protected, err := g.protects(ctx, c)
		if err != nil {
			return err
		}
		if protected {
			search = losses.Search(g.hc.Spec, append(search.Kinds, workloads.InGroup(c.Group)...)...)
		}
	}
	if err := g.refuseIfAny(ctx, search, cause, g.uninstallAdvice()); err != nil {
		return err
	}
	// Even with no workload, the namespace would hang on a finalizer whose operator it has deleted.
	// But an uninstall that hangs with nothing left to protect must not hold up the last resort.
	if g.hasHyperConverged() && !kube.Deleting(g.hc) && component.WorkloadsBlockDeletion(g.hc.HyperConverged) {
		return admission.Refusal(fmt.Sprintf("%s, and the HyperConverged %s/%s needs it: uninstall first, with 'kubectl hco uninstall -n %[2]s'",
			cause, g.hc.Namespace, g.hc.Name))
	}
	return nil
}

// operatorIn names the operator that the stack needs in a namespace, or returns "".
func (g guard) operatorIn(ctx context.Context, namespace string) (string, error) {
	if namespace == g.hc.Namespace {
		return component.Owner.Operator, nil
	}
	if ref, listed := component.Named(component.KubeVirtKind).LastSeen(g.hc.HyperConverged); listed && ref.Namespace == namespace {
		return "virt-operator", nil
	}
	found, err := virtoperator.Find(ctx, g.live, g.kubeVirtNamespace)
	switch {
	case found.Namespace == namespace:
		return "virt-operator", nil
	case errors.As(err, &virtoperator.AmbiguousError{}):
		return "", nil // Deleting a namespace is one way to end that.
	}
	return "", err
}
