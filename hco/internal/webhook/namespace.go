package webhook

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/losses"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/virtoperator"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/kube"
)

// NamespaceHook refuses the deletion of the operators' namespace, and of virt-operator's, while the
// HyperConverged guards workloads. Either would take KubeVirt from under them, and then hang on a finalizer
// whose operator it has deleted. kubeVirtNamespace is "" unless a flag names it.
func NamespaceHook(live client.Reader, namespace, kubeVirtNamespace string) admission.Hook {
	guard := namespaceGuard{live: live, own: namespace, kubeVirt: kubeVirtNamespace}
	return admission.Hook{Path: "/validate-namespace", MayDelete: guard.mayDelete}
}

type namespaceGuard struct {
	live          client.Reader
	own, kubeVirt string
}

func (g namespaceGuard) mayDelete(ctx context.Context, namespace *unstructured.Unstructured) error {
	hc, err := stored.Get(ctx, g.live, stored.Key(g.own))
	if kube.IsAbsent(err) {
		return nil
	}
	if err != nil || !component.WorkloadsBlockDeletion(hc.HyperConverged) {
		return err
	}
	operator, err := g.operatorIn(ctx, namespace.GetName(), hc.HyperConverged)
	if operator == "" {
		return err
	}

	next := fmt.Sprintf("uninstall first, with 'kubectl hco uninstall -n %s', or set its spec.uninstallStrategy to RemoveWorkloads", g.own)
	if hc.DeletionTimestamp != nil {
		// An uninstall that hangs with nothing left to protect must not hold up the last resort.
		found, err := losses.Workloads(ctx, g.live, hc.Spec)
		if len(found) == 0 {
			return err
		}
		next = found.Advice()
	}
	return admission.Refusal(fmt.Sprintf("%s runs in this namespace, and the HyperConverged %s/%s guards workloads: %s", operator, g.own, hc.Name, hc.Wording().Text(next)))
}

// operatorIn names the operator that the stack needs in a namespace, or returns "".
func (g namespaceGuard) operatorIn(ctx context.Context, namespace string, hc *hcov1.HyperConverged) (string, error) {
	if namespace == g.own {
		return component.Owner.Operator, nil
	}
	if ref, listed := component.Named(component.KubeVirtKind).LastSeen(hc); listed && ref.Namespace == namespace {
		return "virt-operator", nil
	}
	found, err := virtoperator.Find(ctx, g.live, g.kubeVirt)
	switch {
	case found.Namespace == namespace:
		return "virt-operator", nil
	case errors.As(err, &virtoperator.AmbiguousError{}):
		return "", nil // Deleting a namespace is one way to end that.
	}
	return "", err
}
