// Package kube holds plain helpers for reading from the Kubernetes API. It imports nothing else of Keelson's.
package kube

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// DefaultNamespace is where the operators run unless they are told otherwise.
const DefaultNamespace = "kubevirt-hyperconverged"

// Kind is a kind of object, with its place in the API.
type Kind struct {
	schema.GroupVersionKind
	Plural string
	// MayBeAggregated means that an APIService can define the kind too, as OpenShift does for its own.
	MayBeAggregated bool
	// InlineStatus means that the status is no subresource, and is written with the rest of the object.
	InlineStatus bool
}

// The kinds that define other kinds.
var (
	CRD        = NewKind(schema.GroupVersion{Group: "apiextensions.k8s.io", Version: "v1"}, "CustomResourceDefinition")
	APIService = NewKind(schema.GroupVersion{Group: "apiregistration.k8s.io", Version: "v1"}, "APIService")
)

// NewKind returns a kind whose plural follows the rules of English.
func NewKind(version schema.GroupVersion, name string) Kind { return KindOf(version.WithKind(name)) }

// KindOf is NewKind for a group, version and kind.
func KindOf(gvk schema.GroupVersionKind) Kind {
	resource, _ := meta.UnsafeGuessKindToResource(gvk)
	return Kind{GroupVersionKind: gvk, Plural: resource.Resource}
}

// Resource returns the kind's place in the API.
func (k Kind) Resource() schema.GroupVersionResource { return k.GroupVersion().WithResource(k.Plural) }

// CRDName returns the name of the kind's CustomResourceDefinition, if it is a custom one.
func (k Kind) CRDName() string { return k.Resource().GroupResource().String() }

// APIServiceName returns the name of the APIService that serves the kind's group and version.
func (k Kind) APIServiceName() string { return k.Version + "." + k.Group }

// ListGVK returns the group, version and kind of a list of the kind.
func (k Kind) ListGVK() schema.GroupVersionKind { return k.GroupVersion().WithKind(k.Kind + "List") }

// Empty returns an object of the kind, to read into or to watch.
func (k Kind) Empty() *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(k.GroupVersionKind)
	return obj
}

// EmptyList returns a list of the kind, to read into.
func (k Kind) EmptyList() *unstructured.UnstructuredList {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(k.ListGVK())
	return list
}

// Metadata returns an object of the kind that holds only metadata, and so always decodes.
func (k Kind) Metadata() *metav1.PartialObjectMetadata {
	obj := &metav1.PartialObjectMetadata{}
	obj.SetGroupVersionKind(k.GroupVersionKind)
	return obj
}

// label gives an object that has been read its kind, which the client drops from all but an unstructured one.
func (k Kind) label(obj runtime.Object) {
	if _, keepsKind := obj.(runtime.Unstructured); !keepsKind {
		obj.GetObjectKind().SetGroupVersionKind(k.GroupVersionKind)
	}
}

// Presence says whether a kind that may come and go can be used.
type Presence int

// The presences. Only the last two, which the API server has confirmed, may ever cause a deletion.
const (
	// Unserved means that the kind is defined but does not answer. Its objects may well exist.
	Unserved Presence = iota
	Served
	Terminating
	// Gone means that the API server has answered 404 for the definition itself.
	Gone
)

// IsGoing reports whether the kind is gone, or its definition is being deleted.
func (p Presence) IsGoing() bool { return p == Gone || p == Terminating }

// PresenceOf asks the API server for the kind's definition. The caller says whether the kind answers.
func PresenceOf(ctx context.Context, live client.Reader, kind Kind, answers bool) (Presence, error) {
	switch definition, err := Definition(ctx, live, kind); {
	case err != nil:
		return Unserved, err
	case definition == nil:
		return Gone, nil
	case Deleting(definition):
		return Terminating, nil
	case answers:
		return Served, nil
	}
	return Unserved, nil
}

// Definition returns the kind's CRD, or else its APIService. It is nil if there is none.
func Definition(ctx context.Context, live client.Reader, kind Kind) (*metav1.PartialObjectMetadata, error) {
	crd, err := readDefinition(ctx, live, CRD, kind.CRDName())
	if crd != nil || err != nil || !kind.MayBeAggregated {
		return crd, err
	}
	return readDefinition(ctx, live, APIService, kind.APIServiceName())
}

func readDefinition(ctx context.Context, live client.Reader, kind Kind, name string) (*metav1.PartialObjectMetadata, error) {
	// The API server makes an APIService with this label for any group of CRDs. That one defines no kind.
	const automanaged = "kube-aggregator.kubernetes.io/automanaged"
	obj := kind.Metadata()
	switch err := live.Get(ctx, client.ObjectKey{Name: name}, obj); {
	case apierrors.IsNotFound(err), err == nil && metav1.HasLabel(obj.ObjectMeta, automanaged):
		return nil, nil
	case err != nil:
		return nil, fmt.Errorf("read %s %s: %w", kind.Kind, name, err)
	}
	return obj, nil
}

// UnservedError says that a kind is defined but does not answer, so that nothing is known of its objects.
type UnservedError struct{ Kind Kind }

func (e UnservedError) Error() string {
	return fmt.Sprintf("%s does not answer in version %s, although it is installed", e.Kind.CRDName(), e.Kind.Version)
}

// confirmGone follows a request that a kind did not answer. It returns nil only if the kind has no definition.
func confirmGone(ctx context.Context, live client.Reader, kind Kind) error {
	presence, err := PresenceOf(ctx, live, kind, false)
	if err == nil && presence != Gone {
		return UnservedError{kind}
	}
	return err
}
