// Package removal takes a stack out of a cluster from outside, in whatever state its operators have left it.
package removal

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/listing"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

var (
	crdKind       = schema.GroupVersionKind{Group: "apiextensions.k8s.io", Version: "v1", Kind: "CustomResourceDefinition"}
	webhooksKind  = schema.GroupVersionKind{Group: "admissionregistration.k8s.io", Version: "v1", Kind: "ValidatingWebhookConfiguration"}
	claimKind     = schema.GroupVersionKind{Version: "v1", Kind: "PersistentVolumeClaim"}
	snapshotKind  = schema.GroupVersionKind{Group: "snapshot.storage.k8s.io", Version: "v1", Kind: "VolumeSnapshot"}
	namespaceKind = schema.GroupVersionKind{Version: "v1", Kind: "Namespace"}
)

// Cluster is where to remove from.
type Cluster struct {
	Client    client.Client
	Discovery discovery.DiscoveryInterface
	Namespace string
}

// State is what is left. Every object states its kind, and one that does not exist is nil.
type State struct {
	HyperConverged *unstructured.Unstructured
	// Components are HCO's, and Foreign are someone else's resources of those kinds.
	Components, Foreign []*unstructured.Unstructured
	// Labelled are all other objects that bear an operator's label.
	Labelled []client.Object
	// Stub means that the CDI resource, and its finalizer, are the stub's and not the real CDI's.
	Stub   bool
	Claims []client.Object
	// DisposableImports are those whose templates asked for retentionPolicy None.
	DisposableImports []client.Object

	Operators map[string]operators.Operator
	// Registrations are the operators' own webhook configurations.
	Registrations []client.Object

	GoldenNamespace client.Object
	// Unlisted says which kinds could not be searched.
	Unlisted error
}

// Observe reads everything from the API server.
func (c Cluster) Observe(ctx context.Context) (s State, err error) {
	for _, step := range []func(context.Context, *State) error{c.observeInstall, c.observeResources, c.observeLabelled, c.observeImports} {
		if err := step(ctx, &s); err != nil {
			return State{}, err
		}
	}
	if s.Stub {
		if s.Claims, err = c.list(ctx, claimKind); err != nil {
			return State{}, err
		}
	}
	s.GoldenNamespace, err = c.get(ctx, namespaceKind, sspv1.GoldenImagesNamespace)
	return s, err
}

func (c Cluster) observeResources(ctx context.Context, s *State) error {
	hc := stored.Kind.Empty()
	if err := c.Client.Get(ctx, stored.Key(c.Namespace), hc); err == nil {
		s.HyperConverged = hc
	} else if !kube.IsAbsent(err) {
		return err
	}
	for _, each := range component.All {
		list := each.APIKind().EmptyList()
		if err := c.Client.List(ctx, list); err != nil && !kube.IsAbsent(err) {
			return err
		}
		for _, obj := range list.Items {
			if component.Owner.Recognizes(&obj) || obj.GetDeletionTimestamp() != nil && s.isServedByUs(each, &obj) {
				s.Components = append(s.Components, &obj)
			} else {
				s.Foreign = append(s.Foreign, &obj)
			}
		}
	}
	return nil
}

// isServedByUs recognizes a resource that a user made for one of our operators. Once they have deleted it, we may
// finish that. Only our SSP operator reports on fights.
func (s *State) isServedByUs(c component.Component, obj *unstructured.Unstructured) bool {
	return c.Kind == "CDI" && s.Stub || c.Kind == "SSP" && conditions.Find(c.Report(obj).Conditions, conditions.OwnershipContested).Type != ""
}

func (c Cluster) observeLabelled(ctx context.Context, s *State) error {
	kinds, unlisted := c.kinds(c.Discovery.ServerPreferredResources)
	s.Unlisted = unlisted
	if unlisted != nil && !discovery.IsGroupDiscoveryFailedError(unlisted) {
		return unlisted
	}
	for _, kind := range kinds {
		if kind == namespaceKind || slices.ContainsFunc(component.All, func(c component.Component) bool { return c.GroupKind() == kind.GroupKind() }) {
			continue
		}
		found, err := c.list(ctx, kind, client.HasLabels{ownership.OwnerLabel})
		if err != nil {
			return err
		}
		s.Labelled = append(s.Labelled, found...)
	}
	return nil
}

func (c Cluster) observeImports(ctx context.Context, s *State) error {
	for _, kind := range []schema.GroupVersionKind{cdiv1.GroupVersion.WithKind("DataVolume"), claimKind, snapshotKind} {
		found, err := c.list(ctx, kind, client.MatchingLabels{workloads.RetentionLabel: string(cdiv1.RetainNone)})
		if err != nil {
			return err
		}
		s.DisposableImports = append(s.DisposableImports, found...)
	}
	return nil
}

func (c Cluster) observeInstall(ctx context.Context, s *State) (err error) {
	if s.Operators, err = operators.Observe(ctx, c.Client, c.Namespace); err != nil {
		return err
	}
	for _, name := range operators.Names() {
		if registration, err := c.get(ctx, webhooksKind, name); err != nil {
			return err
		} else if registration != nil {
			s.Registrations = append(s.Registrations, registration)
		}
	}

	resources, err := c.get(ctx, crdKind, cdiv1.CDICRDName)
	if err != nil {
		return err
	}
	volumes, err := c.get(ctx, crdKind, cdiv1.DataVolumeCRDName)
	if volumes != nil {
		s.Stub = volumes.GetLabels()[ownership.OwnerLabel] == operators.CDI
	} else {
		s.Stub = resources != nil && resources.GetLabels()[cdiv1.LabelStub] != ""
	}
	return err
}

// GoldenContents names what users keep in the golden-image namespace.
func (c Cluster) GoldenContents(ctx context.Context) (names []string, err error) {
	kinds, _ := c.kinds(c.Discovery.ServerPreferredNamespacedResources) // Observe reports what is missing.
	for _, kind := range kinds {
		found, err := c.list(ctx, kind, client.InNamespace(sspv1.GoldenImagesNamespace))
		if err != nil {
			return nil, err
		}
		for _, obj := range found {
			comesWithAnyNamespace := nameOf(obj) == "ServiceAccount "+obj.GetNamespace()+"/default" || obj.GetName() == "kube-root-ca.crt"
			if ownerOf(obj) == "" && !comesWithAnyNamespace && !provenance.IsDisposable(obj) {
				names = append(names, nameOf(obj))
			}
		}
	}
	slices.Sort(names)
	return names, nil
}

// kinds returns what discovery could find even when it fails. Some kinds only mirror the labels of another.
func (c Cluster) kinds(discover func() ([]*metav1.APIResourceList, error)) (kinds []schema.GroupVersionKind, err error) {
	groups, err := discover()
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			if !slices.Contains([]string{"Event", "Endpoints", "EndpointSlice"}, resource.Kind) {
				kinds = append(kinds, schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind))
			}
		}
	}
	return kinds, err
}

func (c Cluster) list(ctx context.Context, kind schema.GroupVersionKind, opts ...client.ListOption) (all []client.Object, err error) {
	found, err := listing.All(ctx, c.Client, kind, opts...)
	for _, obj := range found {
		all = append(all, obj)
	}
	return all, err
}

func (c Cluster) get(ctx context.Context, kind schema.GroupVersionKind, name string) (client.Object, error) {
	obj := &metav1.PartialObjectMetadata{}
	obj.SetGroupVersionKind(kind)
	if err := c.Client.Get(ctx, client.ObjectKey{Name: name}, obj); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	obj.SetGroupVersionKind(kind)
	return obj, nil
}

// isRace means that the next look will tell what to do instead.
func isRace(err error) bool { return kube.IsAbsent(err) || apierrors.IsConflict(err) }

func kindOf(obj client.Object) string { return obj.GetObjectKind().GroupVersionKind().Kind }

func nameOf(obj client.Object) string { return kube.Name(kindOf(obj), obj) }

func ownerOf(obj client.Object) string { return obj.GetLabels()[ownership.OwnerLabel] }
