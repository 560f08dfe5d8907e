package health

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/kubevirt"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// baseStatus fills in what does not depend on health.
func (p Pass) baseStatus() hcov1.HyperConvergedStatus {
	status := hcov1.HyperConvergedStatus{
		Versions:                      p.Status.Versions,
		DataImportSchedule:            p.Schedule,
		InfrastructureHighlyAvailable: new(p.Cluster.HighlyAvailable()),
		NodeInfo: hcov1.NodeInfo{
			ControlPlaneArchitectures: p.Cluster.ControlPlaneArchitectures, WorkloadsArchitectures: p.Cluster.WorkloadArchitectures,
			DefaultWorkloadArchitecture: kubevirt.DefaultArchitecture(p.Input),
		},
	}
	status.DataImportCronTemplates, status.GoldenImages = p.goldenImages()
	for _, o := range p.Components {
		if o.Object != nil {
			status.RelatedObjects = append(status.RelatedObjects, ReferenceTo(o.GroupVersionKind, o.Object))
		}
		status.RelatedObjects = slices.Concat(status.RelatedObjects, p.remembered(o), o.Accessories)
	}
	return status
}

// ReferenceTo leaves out the resourceVersion, which would cost a write here for each write of the object's status.
func ReferenceTo(gvk schema.GroupVersionKind, obj metav1.Object) corev1.ObjectReference {
	return corev1.ObjectReference{
		APIVersion: gvk.GroupVersion().String(), Kind: gvk.Kind, Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID(),
	}
}

// Storable returns the stored status if next would be stored as the same. Upstream's CRD drops the fields that only ours has.
func Storable(stored, next hcov1.HyperConvergedStatus) hcov1.HyperConvergedStatus {
	pruned := next
	pruned.Components, pruned.GoldenImages, pruned.DataImportCronTemplates = nil, nil, slices.Clone(next.DataImportCronTemplates)
	for i := range pruned.DataImportCronTemplates {
		pruned.DataImportCronTemplates[i].Status.Next = ""
	}
	if equality.Semantic.DeepEqual(stored, pruned) {
		return stored
	}
	return next
}

// remembered returns the stored reference to a resource that is gone and cannot be made again, if there is one.
// That reference is the only record that a component whose CRD has gone was ever installed.
func (p Pass) remembered(o Observation) []corev1.ObjectReference {
	ref, listed := o.LastSeen(p.HyperConverged)
	if !listed || o.Object != nil || o.Served && !o.Findings.Has(failures...) || p.forgets(o) {
		return nil
	}
	return []corev1.ObjectReference{ref}
}

// isLost reports whether the component was installed, and its CRD has gone since or is going.
func (p Pass) isLost(o Observation) bool {
	return !o.Served && !p.forgets(o) && (o.Object != nil || len(p.remembered(o)) > 0)
}

// forgets reports whether the user has said that the component was removed on purpose.
func (p Pass) forgets(o Observation) bool {
	var forgotten component.Names
	_ = forgotten.Set(p.Annotations[hcov1.AnnotationForgetComponents]) // Warnings reports a name that is unknown.
	return slices.Contains(forgotten, o.Kind)
}

// notices returns the conditions that are present only while they have something to say.
func (p Pass) notices() []api.Condition {
	notices := slices.Concat(p.Notices, conditions.Warnings(validation.Warnings(p.HyperConverged)))
	var warnings []string
	for _, o := range p.Components {
		if o.Served && o.Kind == component.KubeVirtKind {
			warnings = append(warnings, kubevirt.FleetWarnings(p.Input)...)
		}
		if o.LeftToUser != "" {
			continue
		}
		if o.Served {
			warnings = append(warnings, o.ClusterWarnings(p.Input)...)
		} else if o.IsSwitchedOn(p.HyperConverged) {
			warnings = append(warnings, o.Kind+" is turned on, but cannot be deployed: "+o.howToInstall())
		}
	}
	if len(warnings) > 0 {
		notices = append(notices, conditions.New(hcov1.ConditionClusterWarnings, true, "NeedsAttention", strings.Join(warnings, "; ")))
	}
	if patches := component.Tainted(p.HyperConverged); len(patches) > 0 {
		notices = append(notices, conditions.New(hcov1.ConditionTaintedConfiguration, true, "UnsupportedFeatureAnnotation",
			"components are patched by "+strings.Join(patches, ", ")))
	}
	return notices
}
