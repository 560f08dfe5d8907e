package api

// ObjectMeta is the metadata that a template gives to the object made from it.
type ObjectMeta struct {
	// Name is the object's name.
	// +optional
	Name string `json:"name,omitempty"`

	// Namespace is where the object is created.
	// +optional
	Namespace string `json:"namespace,omitempty"`

	// Labels are set on the object.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`

	// Annotations are set on the object.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`

	// Finalizers are accepted, and not set on the object.
	// +optional
	Finalizers []string `json:"finalizers,omitempty"`
}
