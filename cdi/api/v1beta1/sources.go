package v1beta1

// DataVolumeSource is where a volume's data comes from. Exactly one field is set.
type DataVolumeSource struct {
	// HTTP downloads an image from a web server.
	HTTP *HTTPSource `json:"http,omitempty"`

	// S3 downloads an image from an S3 bucket.
	S3 *S3Source `json:"s3,omitempty"`

	// GCS downloads an image from Google Cloud Storage.
	GCS *GCSSource `json:"gcs,omitempty"`

	// Registry takes the disk out of a container image.
	Registry *RegistrySource `json:"registry,omitempty"`

	// PVC clones a PersistentVolumeClaim.
	PVC *Reference `json:"pvc,omitempty"`

	// Snapshot restores a VolumeSnapshot.
	Snapshot *Reference `json:"snapshot,omitempty"`

	// Upload, an empty object, waits for a client to send the image.
	Upload *UploadSource `json:"upload,omitempty"`

	// Blank, an empty object, makes an empty disk.
	Blank *BlankSource `json:"blank,omitempty"`

	// ImageIO copies a disk from oVirt.
	ImageIO *ImageIOSource `json:"imageio,omitempty"`

	// VDDK copies a disk from VMware.
	VDDK *VDDKSource `json:"vddk,omitempty"`
}

// Reference points to an object whose kind is given by the field that holds the reference.
type Reference struct {
	// Namespace is that of the object. Empty means that of the object that points to it.
	// +required
	Namespace string `json:"namespace"`

	// Name is that of the object.
	// +required
	Name string `json:"name"`
}

// HTTPSource is an image on a web server.
type HTTPSource struct {
	// URL is the http or https address of the image.
	// +required
	URL string `json:"url"`

	// SecretRef names a Secret with the user name and password.
	SecretRef string `json:"secretRef,omitempty"`

	// CertConfigMap names a ConfigMap with the CA certificates to trust.
	CertConfigMap string `json:"certConfigMap,omitempty"`

	// InsecureSkipVerify accepts any certificate from the server.
	InsecureSkipVerify *bool `json:"insecureSkipVerify,omitempty"`

	// ExtraHeaders are sent with each request, each written as "Name: value".
	ExtraHeaders []string `json:"extraHeaders,omitempty"`

	// SecretExtraHeaders names Secrets that hold further headers.
	SecretExtraHeaders []string `json:"secretExtraHeaders,omitempty"`

	// Checksum, written as algorithm:hash, fails the import unless the download matches it.
	Checksum string `json:"checksum,omitempty"`
}

// S3Source is an image in an S3 bucket.
type S3Source struct {
	// URL is the address of the object.
	// +required
	URL string `json:"url"`

	// SecretRef names a Secret with the access key.
	SecretRef string `json:"secretRef,omitempty"`

	// CertConfigMap names a ConfigMap with the CA certificates to trust.
	CertConfigMap string `json:"certConfigMap,omitempty"`
}

// GCSSource is an image in Google Cloud Storage.
type GCSSource struct {
	// URL is the address of the object.
	// +required
	URL string `json:"url"`

	// SecretRef names a Secret with a service account's key.
	SecretRef string `json:"secretRef,omitempty"`
}

// RegistrySource is a container image that holds a disk.
type RegistrySource struct {
	// URL is the image, starting with docker:// or oci-archive://. Set this or imageStream.
	URL string `json:"url,omitempty"`

	// ImageStream is an OpenShift image stream, written as name or name:tag. Set this or url.
	ImageStream string `json:"imageStream,omitempty"`

	// PullMethod is pod, which is assumed, or node to pull with the node's runtime and credentials.
	PullMethod string `json:"pullMethod,omitempty"`

	// SecretRef names a Secret with the credentials for the registry.
	SecretRef string `json:"secretRef,omitempty"`

	// CertConfigMap names a ConfigMap with the CA certificates to trust.
	CertConfigMap string `json:"certConfigMap,omitempty"`

	// Platform picks one variant of a multi-platform image.
	Platform *Platform `json:"platform,omitempty"`
}

// Platform picks one variant of a multi-platform image.
type Platform struct {
	// Architecture is a CPU architecture, such as amd64 or arm64.
	Architecture string `json:"architecture,omitempty"`
}

// UploadSource marks a volume whose image a client will send.
type UploadSource struct{}

// BlankSource marks a volume that starts as an empty disk.
type BlankSource struct{}

// ImageIOSource is a disk in oVirt.
type ImageIOSource struct {
	// URL is the address of the oVirt engine's API.
	// +required
	URL string `json:"url"`

	// DiskID identifies the disk.
	// +required
	DiskID string `json:"diskId"`

	// SecretRef names a Secret with the credentials for the engine.
	SecretRef string `json:"secretRef,omitempty"`

	// CertConfigMap names a ConfigMap with the CA certificates to trust.
	CertConfigMap string `json:"certConfigMap,omitempty"`

	// InsecureSkipVerify accepts any certificate from the engine.
	InsecureSkipVerify *bool `json:"insecureSkipVerify,omitempty"`
}

// VDDKSource is a disk in VMware.
type VDDKSource struct {
	// URL is the address of the vCenter or ESXi host.
	URL string `json:"url,omitempty"`

	// UUID identifies the virtual machine that has the disk.
	UUID string `json:"uuid,omitempty"`

	// BackingFile is the path of the disk in its datastore.
	BackingFile string `json:"backingFile,omitempty"`

	// Thumbprint is the fingerprint that the host's certificate must have.
	Thumbprint string `json:"thumbprint,omitempty"`

	// SecretRef names a Secret with the credentials for the host.
	SecretRef string `json:"secretRef,omitempty"`

	// CertConfigMap names a ConfigMap with the CA certificates to trust.
	CertConfigMap string `json:"certConfigMap,omitempty"`

	// InitImageURL is a container image that supplies VMware's VDDK library.
	InitImageURL string `json:"initImageURL,omitempty"`

	// ExtraArgs names a ConfigMap with further settings for that library.
	ExtraArgs string `json:"extraArgs,omitempty"`
}
