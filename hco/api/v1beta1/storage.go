package v1beta1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
)

// DataImportCronTemplate describes the DataImportCron of one golden image.
type DataImportCronTemplate struct {
	// Metadata is that of the cron. A name is needed. The annotation
	// dataimportcrontemplate.kubevirt.io/enable: "false" turns the image off.
	api.ObjectMeta `json:"metadata,omitzero"`

	// Spec is that of the cron. An entry that only turns an image off needs none.
	Spec *cdiv1.DataImportCronSpec `json:"spec,omitempty"`
}

// StorageImport tunes how CDI imports from registries.
type StorageImport struct {
	// InsecureRegistries are the registries that may be reached without verified TLS.
	// They land in CDI's config.insecureRegistries.
	// +listType=set
	InsecureRegistries []string `json:"insecureRegistries,omitempty"`
}

// ChangedBlockTrackingSelectors picks the virtual machines whose disk changes are tracked.
type ChangedBlockTrackingSelectors struct {
	// NamespaceLabelSelector picks all virtual machines in the matching namespaces.
	NamespaceLabelSelector *metav1.LabelSelector `json:"namespaceLabelSelector,omitempty"`

	// VirtualMachineLabelSelector picks virtual machines by their own labels.
	VirtualMachineLabelSelector *metav1.LabelSelector `json:"virtualMachineLabelSelector,omitempty"`
}
