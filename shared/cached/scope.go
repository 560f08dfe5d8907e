package cached

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Scope is what one watch sees. A field that is empty does not narrow it.
type Scope struct {
	Kind            kube.Kind
	Namespace, Name string
	// Labels is a selector as text, such as "app=a". A list is answered only if it asks for the very same.
	Labels string
	// Whole streams entire objects. Otherwise the watch brings metadata, without its bulky parts, and an object
	// that is asked for costs one read for each change that another writer makes.
	Whole bool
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
	return sameLabels && s.reaches(client.ObjectKey{Namespace: options.Namespace}) && options.FieldSelector == nil && options.Continue == ""
}
