package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
)

// DataImportCron imports each new version of a disk image, and keeps a DataSource pointing to the latest.
//
// +kubebuilder:object:root=true
// +kubebuilder:resource:shortName=dic;dics,categories=all
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63",message="the name is used as a label value, so it can have at most 63 characters"
// +kubebuilder:printcolumn:name=DataSource,type=string,JSONPath=`.spec.managedDataSource`
// +kubebuilder:printcolumn:name=Schedule,type=string,JSONPath=`.spec.schedule`
// +kubebuilder:printcolumn:name=UpToDate,type=string,JSONPath=`.status.conditions[?(@.type=="UpToDate")].status`
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=`.status.conditions[?(@.type=="UpToDate")].reason`
// +kubebuilder:printcolumn:name=Format,type=string,JSONPath=`.status.sourceFormat`,priority=1
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=`.metadata.creationTimestamp`
type DataImportCron struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitzero"`

	// Spec says what to import and when. It cannot be changed.
	// ---
	// The rules sit here, not on the type, because templates use the type too and must stay editable.
	// +required
	// +kubebuilder:validation:XValidation:rule="self == oldSelf",message="spec is immutable: delete the DataImportCron and create it again"
	// +kubebuilder:validation:XValidation:rule="size(self.managedDataSource) >= 1 && size(self.managedDataSource) <= 63",message="managedDataSource must have 1 to 63 characters"
	// +kubebuilder:validation:XValidation:rule="!has(self.importsToKeep) || self.importsToKeep >= 0",message="importsToKeep cannot be negative"
	// +kubebuilder:validation:XValidation:rule="!has(self.garbageCollect) || self.garbageCollect in ['Outdated', 'Never']",message="garbageCollect must be Outdated or Never"
	// +kubebuilder:validation:XValidation:rule="has(self.template.spec.source) && has(self.template.spec.source.registry) != has(self.template.spec.source.pvc)",message="template.spec.source needs exactly one of registry and pvc"
	// +kubebuilder:validation:XValidation:rule="!has(self.template.spec.source) || !has(self.template.spec.source.registry) || has(self.template.spec.source.registry.url) != has(self.template.spec.source.registry.imageStream)",message="template.spec.source.registry needs exactly one of url and imageStream"
	// +kubebuilder:validation:XValidation:rule="has(self.template.spec.pvc) != has(self.template.spec.storage)",message="template.spec needs exactly one of pvc and storage"
	// +kubebuilder:validation:XValidation:rule="!has(self.template.spec.pvc) || (has(self.template.spec.pvc.accessModes) && size(self.template.spec.pvc.accessModes) == 1)",message="template.spec.pvc needs exactly one access mode"
	// +kubebuilder:validation:XValidation:rule="!has(self.template.spec.sourceRef) && !has(self.template.spec.contentType) && !(has(self.template.spec.checkpoints) && size(self.template.spec.checkpoints) > 0) && !(has(self.template.spec.finalCheckpoint) && self.template.spec.finalCheckpoint)",message="template.spec cannot set sourceRef, contentType, checkpoints or finalCheckpoint"
	Spec DataImportCronSpec `json:"spec"`

	// Status is the state of the imports. It is no subresource, so writing it raises the generation.
	Status DataImportCronStatus `json:"status,omitzero"`
}

// DataImportCronList is a list of DataImportCrons.
//
// +kubebuilder:object:root=true
type DataImportCronList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitzero"`

	Items []DataImportCron `json:"items"`
}

// DataImportCronSpec says what to import and when.
type DataImportCronSpec struct {
	// Template is the DataVolume that each import is made from. Its source is a registry or a PVC.
	// +required
	Template DataVolumeTemplate `json:"template"`

	// Schedule is a cron expression for when to look for a new version. Empty means never.
	// +required
	Schedule string `json:"schedule"`

	// ManagedDataSource names the DataSource, in the cron's namespace, that follows the latest import.
	// +required
	ManagedDataSource string `json:"managedDataSource"`

	// GarbageCollect is Outdated, which is assumed, to delete old imports, or Never to keep them all.
	GarbageCollect GarbageCollect `json:"garbageCollect,omitempty"`

	// ImportsToKeep is how many imports garbage collection spares, counting the current one. Unset means 3.
	ImportsToKeep *int32 `json:"importsToKeep,omitempty"`

	// RetentionPolicy says what outlives the cron: All, which is assumed, or None to delete
	// the imports and the DataSource with it.
	RetentionPolicy RetentionPolicy `json:"retentionPolicy,omitempty"`

	// ServiceAccountName is the account that must be allowed to clone a source PVC. Unset means default.
	// +kubebuilder:validation:MinLength=1
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
}

// DataVolumeTemplate has the shape of a DataVolume, so that a whole manifest can be pasted in.
type DataVolumeTemplate struct {
	metav1.TypeMeta `json:",inline"`

	// Metadata holds labels and annotations for each DataVolume. The cron picks its name and namespace.
	api.ObjectMeta `json:"metadata,omitzero"`

	// Spec is the claim and the origin of its data.
	// +required
	Spec DataVolumeSpec `json:"spec"`

	// Status is ignored.
	Status DataVolumeStatus `json:"status,omitzero"`
}

// GarbageCollect says whether a cron deletes its old imports.
type GarbageCollect string

// The values of GarbageCollect.
const (
	GarbageCollectOutdated GarbageCollect = "Outdated"
	GarbageCollectNever    GarbageCollect = "Never"
)

// RetentionPolicy says whether a cron's imports and DataSource outlive it.
type RetentionPolicy string

// The values of RetentionPolicy.
const (
	RetainAll  RetentionPolicy = "All"
	RetainNone RetentionPolicy = "None"
)

// DefaultImportsToKeep applies to a cron that does not set importsToKeep. It is never stored.
const DefaultImportsToKeep = 3

// SourceFormat is the kind of object that a cron keeps its imports in.
type SourceFormat string

// SourceFormatPVC is the only format that the stub makes.
const SourceFormatPVC SourceFormat = "pvc"

// DataImportCronStatus is the state of a cron's imports.
type DataImportCronStatus struct {
	// CurrentImports holds the import that is under way, or else the last one.
	CurrentImports []ImportStatus `json:"currentImports,omitempty"`

	// LastImportedPVC is the claim of the last import that succeeded.
	LastImportedPVC *Reference `json:"lastImportedPVC,omitempty"`

	// LastExecutionTimestamp is when the source was last checked for a new version.
	LastExecutionTimestamp *metav1.Time `json:"lastExecutionTimestamp,omitempty"`

	// LastImportTimestamp is when an import last succeeded.
	LastImportTimestamp *metav1.Time `json:"lastImportTimestamp,omitempty"`

	// SourceFormat says how imports are kept: pvc or snapshot.
	SourceFormat SourceFormat `json:"sourceFormat,omitempty"`

	// Conditions are Progressing, while an import runs, and UpToDate.
	Conditions []api.Condition `json:"conditions,omitempty"`
}

// ImportStatus is one import. Its keys are capitalised on the wire, as CDI's clients expect.
type ImportStatus struct {
	// DataVolumeName names the DataVolume that does the import.
	// +required
	DataVolumeName string `json:"DataVolumeName"`

	// Digest identifies the version of the image.
	// +required
	Digest string `json:"Digest"`
}
