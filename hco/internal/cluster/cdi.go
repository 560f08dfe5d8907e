package cluster

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
)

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
