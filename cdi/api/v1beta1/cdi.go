package v1beta1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// CDI installs and configures the Containerized Data Importer. A cluster has at most one.
// Keelson's own CDI is a stub that runs no pods and moves no data: it stores the settings
// for those, but they take effect only with a full CDI.
//
// +kubebuilder:object:root=true
// +kubebuilder:metadata:labels="keelson.dev/cdi-stub=true"
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:resource:path=cdis,scope=Cluster,shortName=cdi;cdis
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name=Available,type=string,JSONPath=`.status.conditions[?(@.type=="Available")].status`
// +kubebuilder:printcolumn:name=Version,type=string,JSONPath=`.status.observedVersion`
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type CDI struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the wanted installation.
	// +required
	Spec CDISpec `json:"spec"`

	// Status is the state of the installation. It is no subresource, so writing it raises the generation.
	Status CDIStatus `json:"status,omitzero"`
}

// CDIList is a list of CDI resources.
//
// +kubebuilder:object:root=true
type CDIList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []CDI `json:"items"`
}

// CDISpec is the wanted installation of CDI.
type CDISpec struct {
	// UninstallStrategy says whether existing DataVolumes hold up the deletion of this resource.
	// When it is unset, they do with Keelson's own CDI, but not with a full one.
	UninstallStrategy api.UninstallStrategy `json:"uninstallStrategy,omitempty"`

	// Config tunes how volumes are imported, cloned and uploaded.
	Config *CDIConfigSpec `json:"config,omitempty"`

	// CertConfig sets the lifetimes of the certificates that CDI issues for itself.
	CertConfig *CDICertConfig `json:"certConfig,omitempty"`

	// Infra places and scales CDI's own Deployments.
	Infra ComponentConfig `json:"infra,omitzero"`

	// Workload places the pods that move data.
	Workload api.NodePlacement `json:"workload,omitzero"`

	// ImagePullPolicy applies to all of CDI's containers.
	// +kubebuilder:validation:Enum=Always;IfNotPresent;Never
	ImagePullPolicy corev1.PullPolicy `json:"imagePullPolicy,omitempty"`

	// PriorityClass names the PriorityClass of CDI's own pods.
	PriorityClass string `json:"priorityClass,omitempty"`

	// CloneStrategyOverride forces one way of cloning, whatever the storage class prefers.
	// +kubebuilder:validation:Enum=copy;snapshot;csi-clone
	CloneStrategyOverride string `json:"cloneStrategyOverride,omitempty"`

	// CustomizeComponents alters the objects that the operator deploys.
	CustomizeComponents CustomizeComponents `json:"customizeComponents,omitzero"`
}

// CDIConfigSpec tunes how volumes are imported, cloned and uploaded.
type CDIConfigSpec struct {
	// FeatureGates names the optional features to turn on.
	FeatureGates []string `json:"featureGates,omitempty"`

	// ScratchSpaceStorageClass is the storage class of the temporary volumes that transfers need.
	ScratchSpaceStorageClass string `json:"scratchSpaceStorageClass,omitempty"`

	// FilesystemOverhead is the share of a filesystem volume that is kept free of the disk image.
	FilesystemOverhead *FilesystemOverhead `json:"filesystemOverhead,omitempty"`

	// Preallocation makes disks take up their full size at once, unless a DataVolume says otherwise.
	Preallocation *bool `json:"preallocation,omitempty"`

	// PodResourceRequirements are the requests and limits of the pods that move data.
	PodResourceRequirements *corev1.ResourceRequirements `json:"podResourceRequirements,omitempty"`

	// InsecureRegistries are the registries that may be reached without verified TLS.
	InsecureRegistries []string `json:"insecureRegistries,omitempty"`

	// ImagePullSecrets are used to pull CDI's own images.
	ImagePullSecrets []corev1.LocalObjectReference `json:"imagePullSecrets,omitempty"`

	// ImportProxy sends imports through a proxy.
	ImportProxy *ImportProxy `json:"importProxy,omitempty"`

	// UploadProxyURLOverride is the upload address that clients are told, in place of the discovered one.
	UploadProxyURLOverride string `json:"uploadProxyURLOverride,omitempty"`

	// TLSSecurityProfile chooses the TLS versions and ciphers of CDI's servers. A custom profile
	// must give both of its fields here, though the list of ciphers may be empty.
	// +kubebuilder:validation:XValidation:rule="!has(self.custom) || (has(self.custom.ciphers) && has(self.custom.minTLSVersion))",message="custom needs both ciphers and minTLSVersion"
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile,omitempty"`

	// LogVerbosity sets how much CDI's pods log; higher is more.
	LogVerbosity *int32 `json:"logVerbosity,omitempty"`

	// WebhookPVCRendering controls the webhook that fills in incomplete PVCs from their storage profile.
	WebhookPVCRendering string `json:"webhookPvcRendering,omitempty"`

	// DataVolumeTTLSeconds has no effect: finished DataVolumes are kept. It is accepted for old manifests.
	DataVolumeTTLSeconds *int32 `json:"dataVolumeTTLSeconds,omitempty"`
}

// FilesystemOverhead is the share of a filesystem volume that is kept free of the disk image.
type FilesystemOverhead struct {
	// Global is the share for storage classes with no entry of their own, from "0" to "1".
	Global Fraction `json:"global,omitempty"`

	// StorageClass gives the share by name of storage class.
	StorageClass map[string]Fraction `json:"storageClass,omitempty"`
}

// Fraction is a number from 0 to 1 with at most three decimals, such as "0.06".
// +kubebuilder:validation:Pattern=`^(0(?:\.\d{1,3})?|1)$`
type Fraction string

// ImportProxy sends imports through a proxy.
type ImportProxy struct {
	// HTTPProxy is the URL of the proxy for plain HTTP.
	HTTPProxy string `json:"HTTPProxy,omitempty"`

	// HTTPSProxy is the URL of the proxy for HTTPS.
	HTTPSProxy string `json:"HTTPSProxy,omitempty"`

	// NoProxy lists the hosts and networks to reach directly, separated by commas.
	NoProxy string `json:"noProxy,omitempty"`

	// TrustedCAProxy names a ConfigMap, in CDI's namespace, with the CA bundle that verifies the proxy.
	TrustedCAProxy string `json:"trustedCAProxy,omitempty"`
}

// CDICertConfig sets the lifetimes of the certificates that CDI issues for itself.
type CDICertConfig struct {
	// CA applies to the signing certificates.
	CA *CertConfig `json:"ca,omitempty"`

	// Server applies to the serving certificates.
	Server *CertConfig `json:"server,omitempty"`

	// Client applies to the client certificates.
	Client *CertConfig `json:"client,omitempty"`
}

// CertConfig is the lifetime of one kind of certificate.
type CertConfig struct {
	// Duration is how long a certificate is valid.
	Duration api.Duration `json:"duration,omitempty"`

	// RenewBefore is how long before its expiry a certificate is replaced.
	RenewBefore api.Duration `json:"renewBefore,omitempty"`
}

// ComponentConfig places and scales CDI's own Deployments.
type ComponentConfig struct {
	api.NodePlacement `json:",inline"`

	// DeploymentReplicas is the number of controller pods.
	DeploymentReplicas *int32 `json:"deploymentReplicas,omitempty"`

	// APIServerReplicas is the number of API server pods.
	APIServerReplicas *int32 `json:"apiServerReplicas,omitempty"`

	// UploadProxyReplicas is the number of upload proxy pods.
	UploadProxyReplicas *int32 `json:"uploadProxyReplicas,omitempty"`
}

// CustomizeComponents alters the objects that the operator deploys.
type CustomizeComponents struct {
	// Patches are applied to the objects before they are written.
	// +listType=atomic
	Patches []ComponentPatch `json:"patches,omitempty"`

	// Flags sets the command-line flags of CDI's programs.
	Flags *ComponentFlags `json:"flags,omitempty"`
}

// ComponentPatch is a patch for objects that the operator deploys.
type ComponentPatch struct {
	// ResourceType is the kind of the objects to patch.
	// +required
	// +kubebuilder:validation:MinLength=1
	ResourceType string `json:"resourceType"`

	// ResourceName is the name of the objects to patch.
	// +required
	// +kubebuilder:validation:MinLength=1
	ResourceName string `json:"resourceName"`

	// Type is the format of the patch: json, merge or strategic.
	// +required
	Type string `json:"type"`

	// Patch is the text of the patch.
	// +required
	Patch string `json:"patch"`
}

// ComponentFlags holds command-line flags, as values by name.
type ComponentFlags struct {
	// API holds the flags of the API server.
	API map[string]string `json:"api,omitempty"`

	// Controller holds the flags of the controller.
	Controller map[string]string `json:"controller,omitempty"`

	// UploadProxy holds the flags of the upload proxy.
	UploadProxy map[string]string `json:"uploadProxy,omitempty"`
}

// CDIStatus is the state of the installation.
type CDIStatus struct {
	// Phase sums up the state: Deploying, Deployed, Upgrading, Deleting or Error.
	Phase api.Phase `json:"phase,omitempty"`

	// Conditions include Available, Progressing and Degraded.
	Conditions []api.Condition `json:"conditions,omitempty"`

	// OperatorVersion is the version of the operator that manages this resource.
	OperatorVersion string `json:"operatorVersion,omitempty"`

	// TargetVersion is the version being deployed.
	TargetVersion string `json:"targetVersion,omitempty"`

	// ObservedVersion is the last version that was fully deployed.
	ObservedVersion string `json:"observedVersion,omitempty"`
}
