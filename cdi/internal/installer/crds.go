package installer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,verbs=get;list;watch
// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=datavolumes.cdi.kubevirt.io;datasources.cdi.kubevirt.io;dataimportcrons.cdi.kubevirt.io;cdiconfigs.cdi.kubevirt.io;storageprofiles.cdi.kubevirt.io,verbs=create;patch;delete

// crdOwner shares no mark with a full CDI, whose field manager is also cdi-operator.
// Taking its CRDs for ours would end in deleting them, and every DataVolume with them.
var crdOwner = ownership.Owner{Operator: cluster.Operator, FieldManager: cdiv1.StubFieldManager, Parent: kinds.CDI.GroupKind()}

// applyCRD reports whether the CRD is ours and its kind is served.
func (s *run) applyCRD(ctx context.Context, p *pass.Pass, crd *apiextensionsv1.CustomResourceDefinition) (usable bool) {
	wanted := crd.DeepCopy()
	crdOwner.Mark(wanted, s.cdi)
	result, _ := p.Rewording(func(f finding.Finding, _ error) finding.Finding {
		switch f.Reason {
		case finding.DeployFailed, finding.RequestFailed:
			f.ConditionReason = writeFailed
		case finding.InTheWay:
			f.ConditionReason, f.Message = "ForeignCRD", "CRD "+crd.Name+" is another CDI's, and is left alone: install Keelson without the stub"
		}
		return f
	}).Apply(ctx, apply.Intent{Object: wanted, Whole: []string{"spec.versions"}})

	switch stored, _ := result.Object.(*apiextensionsv1.CustomResourceDefinition); {
	case stored == nil:
	case kube.Deleting(stored):
		p.Report(s.describeTerminating(ctx, stored))
	case !crdOwner.Recognizes(stored):
	case apihelpers.IsCRDConditionFalse(stored, apiextensionsv1.NamesAccepted):
		p.Report(finding.New(namesNotAccepted, "CRD %s: %s", crd.Name, apihelpers.FindCRDCondition(stored, apiextensionsv1.NamesAccepted).Message))
	default:
		return s.Cache.Presence(kube.NewKind(cdiv1.GroupVersion, crd.Spec.Names.Kind)) == kube.Served && apihelpers.IsCRDConditionTrue(stored, apiextensionsv1.Established)
	}
	return false
}

// describeTerminating names what holds up the deletion of a CRD.
func (r *reconciler) describeTerminating(ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition) finding.Finding {
	var blockers []string
	for _, finalizer := range crd.Finalizers {
		if finalizer != apiextensionsv1.CustomResourceCleanupFinalizer {
			blockers = append(blockers, "its finalizer "+finalizer)
		}
	}
	const enough = 100
	remaining := &metav1.PartialObjectMetadataList{}
	remaining.SetGroupVersionKind(cdiv1.GroupVersion.WithKind(crd.Spec.Names.ListKind))
	_ = r.Live.List(ctx, remaining, client.Limit(enough)) // Without the list, the message is only less helpful.
	for _, obj := range remaining.Items {
		if len(obj.Finalizers) > 0 {
			blockers = append(blockers, fmt.Sprintf("%s (finalizers: %s)", kube.Name(crd.Spec.Names.Kind, &obj), strings.Join(obj.Finalizers, ", ")))
		}
	}
	if len(blockers) == 0 {
		return finding.New(crdTerminating, "CRD %s is being deleted", crd.Name)
	}
	return finding.New(crdTerminating, "CRD %s is being deleted, and waits for %s", crd.Name, conditions.Summarize(blockers))
}

// installationOf returns what the controllers may work on, and how.
func installationOf(cdi *cdiv1.CDI, usable []string) gate.Installation {
	return gate.Installation{
		CRDs:        usable,
		Labels:      labels.Merge(ownership.Inherited(cdi), labels.Set{ownership.ManagedByLabel: cluster.Controller, ownership.ComponentLabel: "storage"}),
		AdoptClaims: cdi.Spec.Config != nil && slices.Contains(cdi.Spec.Config.FeatureGates, cdiv1.FeatureGateDataVolumeClaimAdoption),
	}
}
