package cache

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Scope is what one watch sees. A field that is empty does not narrow it.
type Scope struct {
	Kind kube.Kind
	// Optional means that the kind may come and go. It is watched while it is served.
	Optional bool
	// FallbackVersion is watched while the kind's own version cannot be listed. While the watch runs,
	// a read of an unstructured object in either version is answered in the one that is watched.
	FallbackVersion string

	Namespace, Name string
	// Labels is a selector as text, such as "app=a". A list is answered only if it asks for the very same.
	Labels string

	Keep Keep
	// summarize is set by [Summarize]. It is a pointer, so that scopes can be compared.
	summarize *func(*Object) any
}

// Keep says how much of each object a scope holds.
type Keep int

const (
	// Metadata is kept without its bulky parts. A whole object costs one read for each change that another writer makes.
	Metadata Keep = iota
	// Whole objects are streamed and kept.
	Whole
	// Nothing is for a kind of which a cluster may have any number. The watch only tells of the changes from now on.
	Nothing
	summaries
)

// Definitions holds every CRD. The cache watches it anyway, so it is the cheapest way to hear of one.
var Definitions = Scope{Kind: kube.CRD}

// holds reports whether the scope can answer a read of the kind.
func (s Scope) holds(gvk schema.GroupVersionKind) bool {
	isVersion := gvk.Version == s.Kind.Version || gvk.Version == s.FallbackVersion
	return gvk.GroupKind() == s.Kind.GroupKind() && isVersion && (s.Keep == Metadata || s.Keep == Whole)
}

// follows reports whether the scope comes and goes with the kind.
func (s Scope) follows(kind kube.Kind) bool {
	return s.Optional && s.Kind.GroupVersionKind == kind.GroupVersionKind
}

// reaches reports whether the object would be in the scope, if it had the labels.
func (s Scope) reaches(key client.ObjectKey) bool {
	return (s.Namespace == "" || s.Namespace == key.Namespace) && (s.Name == "" || s.Name == key.Name)
}

func (s Scope) selects(obj metav1.Object) bool {
	selector, err := labels.Parse(s.Labels)
	return err == nil && selector.Matches(labels.Set(obj.GetLabels()))
}

// covers reports whether the scope holds all that a list asks for.
func (s Scope) covers(options *client.ListOptions) bool {
	sameLabels := s.Labels == "" || options.LabelSelector != nil && options.LabelSelector.String() == s.Labels
	isPlain := options.FieldSelector == nil && options.Continue == ""
	return sameLabels && isPlain && s.reaches(client.ObjectKey{Namespace: options.Namespace})
}
