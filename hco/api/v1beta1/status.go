package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// HyperConvergedStatus is the health of the stack.
type HyperConvergedStatus struct {
	// Conditions include ReconcileComplete, Available, Progressing, Degraded and Upgradeable, which Ready,
	// Reconciling and Stalled sum up. Their messages name every unhealthy component.
	// +listType=atomic
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Components gives the state of each component.
	// +listType=map
	// +listMapKey=name
	Components []ComponentStatus `json:"components,omitempty"`

	// SystemHealthStatus sums up the conditions: healthy, warning or error.
	SystemHealthStatus SystemHealth `json:"systemHealthStatus,omitempty"`

	// ObservedGeneration is the generation of the spec that this status is about.
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// Versions has one entry, named operator, for the installed version. It moves when an upgrade ends.
	// +listType=atomic
	Versions []Version `json:"versions,omitempty"`

	// RelatedObjects points to the objects that the operator manages.
	// +listType=atomic
	RelatedObjects []corev1.ObjectReference `json:"relatedObjects,omitempty"`

	// DataImportSchedule is the cron schedule of the built-in golden images. It is picked once,
	// so that not all clusters call on the registry at the same time.
	DataImportSchedule string `json:"dataImportSchedule,omitempty"`

	// DataImportCronTemplates are the golden images in effect, both the built-in ones and your own.
	// It lists the first 200, and fewer if they are very large.
	DataImportCronTemplates []DataImportCronTemplateStatus `json:"dataImportCronTemplates,omitempty"`

	// GoldenImages counts all golden images in effect, and reports on those for which dataImportCronTemplates has no room.
	GoldenImages *GoldenImagesStatus `json:"goldenImages,omitempty"`

	// InfrastructureHighlyAvailable says whether the cluster has at least two worker nodes. If no node has
	// the worker role, those that can run virtual machines count.
	InfrastructureHighlyAvailable *bool `json:"infrastructureHighlyAvailable,omitempty"`

	// NodeInfo lists the CPU architectures of the nodes.
	NodeInfo NodeInfo `json:"nodeInfo,omitzero"`
}

// ComponentStatus is the state of one component.
type ComponentStatus struct {
	// Name is the kind of the component's resource, such as SSP or CDI.
	// +required
	Name string `json:"name"`

	// State sums up the component's health.
	// +required
	State ComponentState `json:"state"`

	// Version is the one that the component reports as deployed.
	Version string `json:"version,omitempty"`

	// Reason gives the cause of any state but Healthy in one word, for programs. It is the component's own, if it names one.
	Reason string `json:"reason,omitempty"`

	// Next is the least destructive step that mends the cause.
	Next string `json:"next,omitempty"`

	// Message gives the cause of any state but Healthy.
	Message string `json:"message,omitempty"`

	// UnavailableSince is when the component became silent, failing or behind its spec.
	// The component deadline runs from then.
	UnavailableSince *metav1.Time `json:"unavailableSince,omitempty"`

	// ProgressingSince is when the component began a rollout. The rollout deadline runs from then.
	ProgressingSince *metav1.Time `json:"progressingSince,omitempty"`

	// PausedUntil is when the component's pause ends. It is set once the pause has taken hold.
	PausedUntil *metav1.Time `json:"pausedUntil,omitempty"`

	// GracePeriodSeconds is how long the slowest virtual machine could take to shut down when the uninstall began.
	// It is added to the component's deletion timeout.
	GracePeriodSeconds *int64 `json:"gracePeriodSeconds,omitempty"`
}

// ComponentState sums up a component's health.
// +kubebuilder:validation:Enum=Healthy;Progressing;Degraded;Unavailable;NotInstalled;Unmanaged;Deleting;Deleted;Paused
type ComponentState string

// The states of a component.
const (
	ComponentHealthy      ComponentState = "Healthy"
	ComponentProgressing  ComponentState = "Progressing"
	ComponentDegraded     ComponentState = "Degraded"
	ComponentUnavailable  ComponentState = "Unavailable"
	ComponentNotInstalled ComponentState = "NotInstalled"
	ComponentUnmanaged    ComponentState = "Unmanaged"
	ComponentDeleting     ComponentState = "Deleting"
	ComponentDeleted      ComponentState = "Deleted"
	ComponentPaused       ComponentState = "Paused"
)

// SystemHealth sums up the conditions of a HyperConverged.
type SystemHealth string

// The values of SystemHealth.
const (
	SystemHealthHealthy SystemHealth = "healthy"
	SystemHealthWarning SystemHealth = "warning"
	SystemHealthError   SystemHealth = "error"
)

// Version is the version of one part of the stack.
type Version struct {
	// Name says which part.
	Name string `json:"name,omitempty"`

	// Version is that part's version.
	Version string `json:"version,omitempty"`
}

// DataImportCronTemplateStatus is a golden image in effect.
type DataImportCronTemplateStatus struct {
	DataImportCronTemplate `json:",inline"`

	// Status says where the template came from, and how its image is doing.
	Status TemplateStatus `json:"status,omitzero"`
}

// TemplateStatus says where a cron template came from, and how its image is doing.
type TemplateStatus struct {
	// CommonTemplate is true for a built-in image.
	CommonTemplate bool `json:"commonTemplate,omitempty"`

	// Modified is true for a built-in image that the spec overrides.
	Modified bool `json:"modified,omitempty"`

	// OriginalSupportedArchitectures are the image's architectures, separated by commas,
	// before they were narrowed to those of the cluster.
	OriginalSupportedArchitectures string `json:"originalSupportedArchitectures,omitempty"`

	// Conditions are UpToDate, and Deployed while the template is withheld from SSP.
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// Next is a step that mends a failing poll or import, and loses nothing.
	Next string `json:"next,omitempty"`
}

// GoldenImagesStatus covers all golden images, however many there are.
type GoldenImagesStatus struct {
	// Total is the number of golden images in effect.
	// +required
	Total int32 `json:"total"`

	// UpToDate is the number of those whose latest version is imported.
	// +required
	UpToDate int32 `json:"upToDate"`

	// Unlisted are the images that dataImportCronTemplates leaves out.
	// +listType=atomic
	Unlisted []UnlistedImage `json:"unlisted,omitempty"`
}

// UnlistedImage is a golden image in brief.
type UnlistedImage struct {
	// Name is that of its template.
	// +required
	Name string `json:"name"`

	// Namespace is that of its template, if that names one.
	Namespace string `json:"namespace,omitempty"`

	// DataSource is the name that virtual machines use.
	DataSource string `json:"dataSource,omitempty"`

	// Architectures are those that it is imported for, separated by commas.
	Architectures string `json:"architectures,omitempty"`

	// OriginalSupportedArchitectures are its architectures before they were narrowed to those of the cluster.
	OriginalSupportedArchitectures string `json:"originalSupportedArchitectures,omitempty"`

	// UpToDate is the status of its condition UpToDate.
	UpToDate metav1.ConditionStatus `json:"upToDate,omitempty"`

	// Since is when that last changed.
	Since *metav1.Time `json:"since,omitempty"`

	// Reason is that of the condition.
	Reason string `json:"reason,omitempty"`

	// Message is that of the condition. Only the first 10 images with each reason have it.
	Message string `json:"message,omitempty"`

	// Next is a step that mends a failing poll or import. Only those that have a message have it.
	Next string `json:"next,omitempty"`
}

// NodeInfo lists the CPU architectures of the nodes.
type NodeInfo struct {
	// ControlPlaneArchitectures are those of the control-plane nodes.
	ControlPlaneArchitectures []string `json:"controlPlaneArchitectures,omitempty"`

	// WorkloadsArchitectures are those of the nodes that may run virtual machines.
	WorkloadsArchitectures []string `json:"workloadsArchitectures,omitempty"`

	// DefaultWorkloadArchitecture is that of a virtual machine that names none.
	DefaultWorkloadArchitecture string `json:"defaultWorkloadArchitecture,omitempty"`
}
