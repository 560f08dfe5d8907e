package cluster

import (
	"cmp"
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

// PeerOperator is another project's operator, which runs wherever its own manifests put it.
type PeerOperator struct {
	Operator
	Deployment client.ObjectKey
}

// FindVirtOperator returns nil if there is none, or if the user may not look.
func FindVirtOperator(ctx context.Context, c client.Reader) (*PeerOperator, error) {
	return findPeer(ctx, c, peeroperator.KubeVirt)
}

// FindRealCDI does the same for the real cdi-operator, whose Deployment has the same name as the stub's.
func FindRealCDI(ctx context.Context, c client.Reader) (*PeerOperator, error) {
	return findPeer(ctx, c, peeroperator.CDI)
}

// findPeer goes by readiness, since each peer names its Lease in its own way. Of several it prefers one that
// does not run, since a look-alike must not hide that.
func findPeer(ctx context.Context, c client.Reader, operator peeroperator.Operator) (*PeerOperator, error) {
	found, err := operator.Find(ctx, c, "")
	if len(found.Deployments) == 0 {
		return nil, ignoreForbidden(err)
	}
	i := slices.IndexFunc(found.Deployments, func(d appsv1.Deployment) bool { return d.Status.ReadyReplicas == 0 })
	if i < 0 {
		return &PeerOperator{Operator{State: Running, Deployed: true}, client.ObjectKeyFromObject(&found.Deployments[0])}, nil
	}
	down := &found.Deployments[i]
	var pods corev1.PodList
	if err := c.List(ctx, &pods, client.InNamespace(down.Namespace), client.MatchingLabels(down.Spec.Template.Labels)); ignoreForbidden(err) != nil {
		return nil, err
	}
	why := cmp.Or(firstTrouble(pods.Items), "its Deployment has no ready pod")
	return &PeerOperator{Operator{State: NotRunning, Why: why, Deployed: true}, client.ObjectKeyFromObject(down)}, nil
}

func ignoreForbidden(err error) error {
	if apierrors.IsForbidden(err) {
		return nil
	}
	return err
}

// realCDILabel is on all that the real cdi-operator makes.
const realCDILabel = "operator.cdi.kubevirt.io/createVersion"

// CDIInstall says which CDI a cluster has. What the user may not read counts as absent.
type CDIInstall struct {
	// Real names something that only the real CDI has, or is "".
	Real string
	// StubsCRD is set if the CRD of the CDI resource is the stub's.
	StubsCRD bool
}

// ObserveCDI does not go by that CRD alone, since the stub's manifest overwrites it.
func ObserveCDI(ctx context.Context, c client.Reader) (install CDIInstall, _ error) {
	resources, err := kube.GetMetadata(ctx, c, kube.CRD, client.ObjectKey{Name: cdiv1.CDICRDName})
	if ignoreForbidden(err) != nil {
		return install, err
	}
	volumes, err := kube.GetMetadata(ctx, c, kube.CRD, client.ObjectKey{Name: cdiv1.DataVolumeCRDName})
	if ignoreForbidden(err) != nil {
		return install, err
	}
	found, err := peeroperator.CDI.Find(ctx, c, "")
	if ignoreForbidden(err) != nil {
		return install, err
	}
	install.StubsCRD = resources != nil && resources.Labels[cdiv1.LabelStub] != ""
	switch {
	case found.Proven && len(found.Deployments) > 0:
		install.Real = kube.Name(kube.Deployment.Kind, &found.Deployments[0])
	case volumes != nil && volumes.Labels[realCDILabel] != "":
		install.Real = kube.Name(kube.CRD.Kind, volumes)
	case resources != nil && !install.StubsCRD:
		install.Real = kube.Name(kube.CRD.Kind, resources)
	}
	return install, nil
}

// Overwritten is empty unless the stub's CRD has replaced that of the real CDI.
func (i CDIInstall) Overwritten() finding.Finding {
	if i.Real == "" || !i.StubsCRD {
		return finding.Finding{}
	}
	return finding.New("CRDOverwritten", "the cluster has the real CDI (%s), but Keelson's CDI stub has overwritten its CRD %s", i.Real, cdiv1.CDICRDName).
		WithNext("keep that CRD, since CDI goes with it. Turn the stub off where it was installed, apply the cdi-operator.yaml of your release of CDI "+
			"again with --server-side --force-conflicts, and then: kubectl label crd %s %s-", cdiv1.CDICRDName, cdiv1.LabelStub)
}
