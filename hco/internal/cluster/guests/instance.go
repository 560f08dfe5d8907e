// Package guests reads KubeVirt's machines, and keeps the little that the model needs of each.
package guests

import (
	"cmp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

var kubeVirt = schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}

// KubeVirt's kinds.
var (
	InstanceKind   = kube.NewKind(kubeVirt, "VirtualMachineInstance")
	DefinitionKind = kube.NewKind(kubeVirt, machines.VirtualMachineKind)
)

// Instance is what is decoded of a VirtualMachineInstance. It holds no quantity, since a tenant can write one that takes minutes to parse.
type Instance struct {
	Metadata struct {
		Namespace         string                  `json:"namespace"`
		Name              string                  `json:"name"`
		UID               types.UID               `json:"uid"`
		DeletionTimestamp string                  `json:"deletionTimestamp"`
		OwnerReferences   []metav1.OwnerReference `json:"ownerReferences"`
		Labels            struct {
			Outdated *string `json:"kubevirt.io/outdatedLauncherImage"`
		} `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		api.NodePlacement `json:",inline"`
		EvictionStrategy  machines.Eviction `json:"evictionStrategy"`
		Volumes           []volume          `json:"volumes"`
	} `json:"spec"`
	Status struct {
		Phase              machines.Phase `json:"phase"`
		NodeName           string         `json:"nodeName"`
		EvacuationNodeName string         `json:"evacuationNodeName"`
		Launcher           string         `json:"launcherContainerImageVersion"`
		Conditions         conditionList  `json:"conditions"`
		MigrationState     *migration     `json:"migrationState"`
	} `json:"status"`
}

type volume struct {
	ContainerDisk *struct{} `json:"containerDisk"`
	EmptyDisk     *struct{} `json:"emptyDisk"`
	Ephemeral     *struct{} `json:"ephemeral"`
}

func (v volume) isEphemeral() bool { return v != volume{} }

type migration struct {
	TargetNode    string `json:"targetNode"`
	Completed     bool   `json:"completed"`
	Failed        bool   `json:"failed"`
	FailureReason string `json:"failureReason"`
}

type condition struct {
	Type    string                 `json:"type"`
	Status  corev1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
}

type conditionList []condition

func (list conditionList) find(conditionType string) condition {
	if i := slices.IndexFunc(list, func(c condition) bool { return c.Type == conditionType }); i >= 0 {
		return list[i]
	}
	return condition{}
}

// Machine converts it.
func (i *Instance) Machine() machines.Machine {
	migratable := i.Status.Conditions.find("LiveMigratable")
	m := machines.Machine{
		NamespacedName: types.NamespacedName{Namespace: i.Metadata.Namespace, Name: i.Metadata.Name},
		UID:            i.Metadata.UID, Phase: i.Status.Phase, Node: i.Status.NodeName,
		Stopping:   i.Metadata.DeletionTimestamp != "",
		Migratable: migratable.Status == corev1.ConditionTrue, Eviction: i.Spec.EvictionStrategy, Evicted: i.Status.EvacuationNodeName != "",
		Launcher: i.Status.Launcher, Outdated: i.Metadata.Labels.Outdated != nil,
		Ephemeral: slices.ContainsFunc(i.Spec.Volumes, volume.isEphemeral), Needs: machines.Needs{Placement: i.Spec.NodePlacement},
	}
	if migratable.Status == corev1.ConditionFalse {
		m.WhyPinned = cmp.Or(migratable.Reason, "NotMigratable")
	}
	if scheduled := i.Status.Conditions.find("PodScheduled"); scheduled.Status == corev1.ConditionFalse {
		m.Unscheduled = scheduled.Message
	}
	if owner := metav1.GetControllerOfNoCopy(&metav1.ObjectMeta{OwnerReferences: i.Metadata.OwnerReferences}); owner != nil {
		m.Owner = owner.Kind
	}
	if state := i.Status.MigrationState; state != nil {
		m.Migration = machines.Migration{Target: state.TargetNode, Active: !state.Completed && !state.Failed}
		if state.Failed {
			m.Migration.Failure = cmp.Or(state.FailureReason, "KubeVirt gives no reason")
		}
	}
	return m
}

// Definition is what is decoded of a VirtualMachine.
type Definition struct {
	Metadata struct {
		Namespace string `json:"namespace"`
		Name      string `json:"name"`
	} `json:"metadata"`
	Spec struct {
		RunStrategy machines.RunStrategy `json:"runStrategy"`
		Running     *bool                `json:"running"`
	} `json:"spec"`
	Status struct {
		Conditions          conditionList `json:"conditions"`
		StateChangeRequests []struct{}    `json:"stateChangeRequests"`
	} `json:"status"`
}

// Key returns its namespace and name, which its instance has too.
func (d *Definition) Key() types.NamespacedName { return types.NamespacedName(d.Metadata) }

// RunStrategy also covers the older field, running. A VirtualMachine that is gone counts as halted.
func (d *Definition) RunStrategy() machines.RunStrategy {
	if d == nil {
		return machines.Halted
	}
	if api.OrZero(d.Spec.Running) {
		return machines.Always
	}
	return cmp.Or(d.Spec.RunStrategy, machines.Halted)
}

// AwaitsRestart reports whether it has an edit that only a restart applies.
func (d *Definition) AwaitsRestart() bool {
	return d.Status.Conditions.find("RestartRequired").Status == corev1.ConditionTrue
}

// HasRequests reports whether KubeVirt has been asked to stop or start it, and has not finished.
func (d *Definition) HasRequests() bool { return len(d.Status.StateChangeRequests) > 0 }
