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

	// Unreadable is never stored. It says why the volume's template in Spec could not be decoded, and is empty.
	Unreadable string `json:"-"`
}

// ImageMirror is a registry that holds copies of the built-in golden images.
// +kubebuilder:validation:XValidation:rule="self.?pullMethod.orValue('pod') == 'pod' || !has(self.secretRef) && !has(self.certConfigMap)",message="with pullMethod node, the node's own credentials and CAs are used: remove secretRef and certConfigMap"
type ImageMirror struct {
	// Registry takes the place of quay.io in each image's name. It is a host, with an optional port and path,
	// such as mirror.example:5000/quay.
	// +required
	// +kubebuilder:validation:MaxLength=200
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-zA-Z0-9]([a-zA-Z0-9.-]*[a-zA-Z0-9])?(:[0-9]+)?(/[a-z0-9]+([._-]+[a-z0-9]+)*)*$')",message="must be a host with an optional port and path, such as mirror.example:5000/quay, with no scheme and no slash at the end"
	Registry string `json:"registry"`

	// SecretRef names a Secret with the user name in the key accessKeyId and the password in secretKey.
	// It must exist both in CDI's namespace, where the registry is polled, and in that of the images.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	SecretRef string `json:"secretRef,omitempty"`

	// CertConfigMap names a ConfigMap with the registry's CA, in a key that ends in .crt or .pem.
	// It must exist in the same two namespaces as the Secret.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	CertConfigMap string `json:"certConfigMap,omitempty"`

	// PullMethod is pod, which is assumed, or node to pull with the container runtime of a node,
	// and with its credentials and CAs.
	// +kubebuilder:validation:Enum=pod;node
	PullMethod string `json:"pullMethod,omitempty"`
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
