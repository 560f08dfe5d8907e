package v1

import (
	corev1 "k8s.io/api/core/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/api/v1beta1"
)

// Storage configures disks and their import.
type Storage struct {
	// ScratchSpaceStorageClass is the storage class of the temporary volumes that imports need.
	// It lands in CDI's config.scratchSpaceStorageClass.
	ScratchSpaceStorageClass string `json:"scratchSpaceStorageClass,omitempty"`

	// FilesystemOverhead is the share of a filesystem volume that is kept free of the disk image.
	// It lands in CDI's config.filesystemOverhead.
	FilesystemOverhead *cdiv1.FilesystemOverhead `json:"filesystemOverhead,omitempty"`

	// StorageImport tunes how CDI imports from registries.
	StorageImport *v1beta1.StorageImport `json:"storageImport,omitempty"`

	// WorkloadResourceRequirements are the requests and limits of the pods that import, clone and upload.
	// They land in CDI's config.podResourceRequirements.
	WorkloadResourceRequirements *corev1.ResourceRequirements `json:"workloadResourceRequirements,omitempty"`

	// VMStateStorageClass is the storage class of the volumes that keep TPM and EFI state.
	// It lands in KubeVirt's configuration.vmStateStorageClass.
	VMStateStorageClass string `json:"vmStateStorageClass,omitempty"`

	// PersistentReservationConfiguration is about SCSI persistent reservations on shared disks.
	PersistentReservationConfiguration *PersistentReservationConfiguration `json:"persistentReservationConfiguration,omitempty"`
}

// PersistentReservationConfiguration is about SCSI persistent reservations on shared disks.
type PersistentReservationConfiguration struct {
	// Enabled lets guests make them. It turns on KubeVirt's gate PersistentReservation.
	Enabled *bool `json:"enabled,omitempty"`
}

// WorkloadSources configures golden images, templates and instance types.
type WorkloadSources struct {
	// EnableCommonBootImageImport adds the built-in golden images to SSP's commonTemplates.dataImportCronTemplates.
	// +kubebuilder:default=true
	EnableCommonBootImageImport *bool `json:"enableCommonBootImageImport,omitempty"`

	// EnableMultiArchBootImageImport imports golden images for each CPU architecture in the cluster.
	// It lands in SSP's enableMultipleArchitectures.
	EnableMultiArchBootImageImport *bool `json:"enableMultiArchBootImageImport,omitempty"`

	// CommonBootImageNamespace is where the built-in golden images are imported, in place of
	// kubevirt-os-images. It does not move one that dataImportCronTemplates overrides.
	CommonBootImageNamespace string `json:"commonBootImageNamespace,omitempty"`

	// CommonBootImageMirror is the registry that the built-in golden images are imported from, in place of quay.io.
	// It also covers one that dataImportCronTemplates overrides, unless that entry has another URL.
	CommonBootImageMirror *v1beta1.ImageMirror `json:"commonBootImageMirror,omitempty"`

	// DataImportCronTemplates adds golden images to SSP's commonTemplates.dataImportCronTemplates.
	// An entry named like a built-in image overrides it.
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	// +kubebuilder:validation:items:XValidation:rule="self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true') in ['true', 'True', 'TRUE', 'false', 'False', 'FALSE']",message="dataimportcrontemplate.kubevirt.io/enable must be true or false",fieldPath=".metadata.annotations"
	// +kubebuilder:validation:items:XValidation:rule="has(self.spec) || self.?metadata.?annotations[?'dataimportcrontemplate.kubevirt.io/enable'].orValue('true') in ['false', 'False', 'FALSE']",message="a template that is enabled needs a spec",fieldPath=".spec"
	DataImportCronTemplates []v1beta1.DataImportCronTemplate `json:"dataImportCronTemplates,omitempty"`

	// CommonTemplatesNamespace is where the virtual machine templates go; unset means openshift.
	// It lands in SSP's commonTemplates.namespace.
	CommonTemplatesNamespace string `json:"commonTemplatesNamespace,omitempty"`

	// InstancetypeConfig says how virtual machines hold on to instance types and preferences.
	// It lands in KubeVirt's configuration.instancetype.
	InstancetypeConfig *v1beta1.InstancetypeConfig `json:"instancetypeConfig,omitempty"`

	// CommonInstancetypesDeployment controls the stock instance types and preferences.
	// It lands in KubeVirt's configuration.commonInstancetypesDeployment.
	CommonInstancetypesDeployment *v1beta1.CommonInstancetypesDeployment `json:"commonInstancetypesDeployment,omitempty"`
}
