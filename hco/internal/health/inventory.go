package health

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	schedulingv1 "k8s.io/api/scheduling/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// baseStatus fills in what does not depend on health.
func (p Pass) baseStatus() hcov1.HyperConvergedStatus {
	status := hcov1.HyperConvergedStatus{
		Versions:                      p.Status.Versions,
		DataImportSchedule:            p.Schedule,
		DataImportCronTemplates:       p.goldenImages(),
		InfrastructureHighlyAvailable: new(p.Cluster.HighlyAvailable()),
		NodeInfo: hcov1.NodeInfo{
			ControlPlaneArchitectures: p.Cluster.ControlPlaneArchitectures, WorkloadsArchitectures: p.Cluster.WorkloadArchitectures,
		},
	}
	for _, o := range p.Components {
		// No resourceVersion: it would cost a write here for each write of a component's status.
		if obj := o.Object; obj != nil {
			status.RelatedObjects = append(status.RelatedObjects, corev1.ObjectReference{
				APIVersion: obj.GetAPIVersion(), Kind: obj.GetKind(), Namespace: obj.GetNamespace(), Name: obj.GetName(), UID: obj.GetUID(),
			})
		}
		if class := o.OwnPriorityClass; class != nil {
			status.RelatedObjects = append(status.RelatedObjects, corev1.ObjectReference{
				APIVersion: schedulingv1.SchemeGroupVersion.String(), Kind: "PriorityClass", Name: class.GetName(), UID: class.GetUID(),
			})
		}
	}
	return status
}

// notices returns the conditions that are present only while they have something to say.
func (p Pass) notices() []api.Condition {
	notices := slices.Concat(p.Notices, conditions.Warnings(component.Warnings(p.HyperConverged)))
	if patches := component.Tainted(p.HyperConverged); len(patches) > 0 {
		notices = append(notices, conditions.New(hcov1.ConditionTaintedConfiguration, true, "UnsupportedFeatureAnnotation",
			"components are patched by "+strings.Join(patches, ", ")))
	}
	return notices
}
