package installer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/crdwatch"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions,resourceNames=datavolumes.cdi.kubevirt.io;datasources.cdi.kubevirt.io;dataimportcrons.cdi.kubevirt.io;cdiconfigs.cdi.kubevirt.io;storageprofiles.cdi.kubevirt.io,verbs=get;list;watch;create;patch;delete

// crdOwner shares no mark with a full CDI, whose field manager is also cdi-operator.
// Taking its CRDs for ours would end in deleting them, and every DataVolume with them.
var crdOwner = ownership.Owner{Operator: stub.Operator, FieldManager: "keelson-cdi-installer", Parent: cdiKind.GroupKind()}

// crdReport is the state of one of the stub's CRDs. With none of usable, waiting and fault, it is about to be served.
type crdReport struct {
	name string
	// usable means that the CRD is ours and its kind is served.
	usable bool
	// waiting is a delay that may end by itself, and fault one that needs somebody to act.
	waiting, fault *stub.Cause
	contest        *apply.Contest
}

func (r *reconciler) applyCRD(
	ctx context.Context, cdi *cdiv1.CDI, crd *apiextensionsv1.CustomResourceDefinition, requeue *manager.Requeue,
) crdReport {
	wanted := crd.DeepCopy()
	crdOwner.Mark(wanted, cdi)
	result, err := r.applier.Apply(ctx, apply.Intent{Object: wanted, Whole: []string{"spec.versions"}})
	requeue.OnError(err)
	if result.Outcome != apply.Foreign && result.Outcome != apply.Terminating { // A doorbell covers those.
		requeue.After(result.RetryAfter)
	}

	stored, _ := result.Object.(*apiextensionsv1.CustomResourceDefinition)
	report := assess(crd.Name, stored, r.cluster.Kinds()[crd.Name].State())
	report.contest = result.Contest
	if err != nil {
		report.fault = stub.Because("WriteFailed", "%v", err)
	} else if result.Outcome == apply.Terminating {
		report.waiting = stub.Because("CRDTerminating", "%s", r.describeTerminating(ctx, stored))
	}
	return report
}

func assess(name string, stored *apiextensionsv1.CustomResourceDefinition, state crdwatch.State) crdReport {
	report := crdReport{name: name}
	switch {
	case stored == nil || stub.Deleting(stored):
	case !crdOwner.Recognizes(stored):
		report.fault = stub.Because("ForeignCRD", "%s", apply.InTheWay("CRD "+name))
	case apihelpers.IsCRDConditionFalse(stored, apiextensionsv1.NamesAccepted):
		report.fault = stub.Because("NamesNotAccepted", "CRD %s: %s", name, apihelpers.FindCRDCondition(stored, apiextensionsv1.NamesAccepted).Message)
	default:
		report.usable = state == crdwatch.Served && apihelpers.IsCRDConditionTrue(stored, apiextensionsv1.Established)
	}
	return report
}

// describeTerminating names what holds up the deletion of a CRD.
func (r *reconciler) describeTerminating(ctx context.Context, crd *apiextensionsv1.CustomResourceDefinition) string {
	const enough = 100
	remaining := &metav1.PartialObjectMetadataList{}
	remaining.SetGroupVersionKind(cdiv1.GroupVersion.WithKind(crd.Spec.Names.ListKind))
	_ = r.live.List(ctx, remaining, client.Limit(enough)) // Without the list, the message is only less helpful.
	return terminatingMessage(crd, remaining.Items)
}

func terminatingMessage(crd *apiextensionsv1.CustomResourceDefinition, remaining []metav1.PartialObjectMetadata) string {
	var blockers []string
	for _, finalizer := range crd.Finalizers {
		if finalizer != apiextensionsv1.CustomResourceCleanupFinalizer {
			blockers = append(blockers, "its finalizer "+finalizer)
		}
	}
	for _, obj := range remaining {
		if len(obj.Finalizers) > 0 {
			blockers = append(blockers, fmt.Sprintf("%s (finalizers: %s)", apply.Name(crd.Spec.Names.Kind, &obj), strings.Join(obj.Finalizers, ", ")))
		}
	}
	if len(blockers) == 0 {
		return fmt.Sprintf("CRD %s is being deleted", crd.Name)
	}
	return fmt.Sprintf("CRD %s is being deleted, and waits for %s", crd.Name, conditions.Summarize(blockers))
}

// installationOf returns what the controllers may work on, and how.
func installationOf(cdi *cdiv1.CDI, reports []crdReport) stub.Installation {
	installation := stub.Installation{
		Labels:      ownership.Inherited(cdi),
		AdoptClaims: cdi.Spec.Config != nil && slices.Contains(cdi.Spec.Config.FeatureGates, cdiv1.FeatureGateDataVolumeClaimAdoption),
	}
	for _, report := range reports {
		if report.usable {
			installation.CRDs = append(installation.CRDs, report.name)
		}
	}
	return installation
}
