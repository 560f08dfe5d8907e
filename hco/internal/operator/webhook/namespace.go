package webhook

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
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
	kubeVirt, _ := component.Named(component.KubeVirtKind).LastSeen(g.hc.HyperConverged)
	if namespace == kubeVirt.Namespace || namespace == g.kubeVirtNamespace {
		return peeroperator.KubeVirt.Name, nil
	}
	for usual, peer := range peersByUsualNamespace {
		runs, err := runsIn(ctx, g.live, peer, namespace, usual)
		if err != nil {
			return "", err
		}
		if runs {
			return peer.Name, nil
		}
	}
	return "", nil
}

// peersByUsualNamespace has the namespaces that the peers' own manifests make.
var peersByUsualNamespace = map[string]peeroperator.Operator{"kubevirt": peeroperator.KubeVirt, "cdi": peeroperator.CDI}

// runsIn believes a Deployment in the peer's usual namespace. One in any other may be a tenant's, and needs proof.
func runsIn(ctx context.Context, live client.Reader, peer peeroperator.Operator, namespace, usual string) (bool, error) {
	if namespace != usual {
		return peer.RunsIn(ctx, live, namespace)
	}
	found, err := peer.Find(ctx, live, namespace)
	return len(found.Deployments) > 0, err
}
