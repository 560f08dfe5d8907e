// Package removal takes a stack out of a cluster from outside, in whatever state its operators have left it.
package removal

import (
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/footprint"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

var (
	webhooksKind = kube.NewKind(admissionv1.SchemeGroupVersion, "ValidatingWebhookConfiguration")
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
	// Owned are all other objects of the operators', and Unproven those that merely bear an operator's label.
	Owned, Unproven []client.Object
	// Namespaces are those in which SSP may have objects.
	Namespaces []string
	// Stub means that the CDI resource, and its finalizer, are the stub's and not the real CDI's.
	Stub   bool
	Claims []client.Object
	// DisposableImports are those whose templates asked for retentionPolicy None. They are read only beside another CDI.
	DisposableImports []client.Object

	// TakenOver is what a takeover has kept.
	TakenOver takenover.Inventory

	Operators map[string]operators.Operator
	// Registrations are the operators' own webhook configurations.
	Registrations []client.Object

	OperatorNamespace, GoldenNamespace client.Object
	// Unlisted says which kinds could not be searched.
	Unlisted error
}

// Observe reads everything from the API server.
func (c Cluster) Observe(ctx context.Context) (s State, err error) {
	for _, step := range []func(context.Context, *State) error{
		c.observeInstall, c.observeResources, c.observeOwned, c.spareNeeded, c.observeImports, c.observeInventory,
	} {
		if err := step(ctx, &s); err != nil {
			return State{}, err
		}
	}
	if s.Stub {
		if s.Claims, err = c.list(ctx, kube.Claim); err != nil {
			return State{}, err
		}
	}
	if s.OperatorNamespace, err = c.get(ctx, kube.Namespace, c.Namespace); err != nil {
		return State{}, err
	}
	s.GoldenNamespace, err = c.get(ctx, kube.Namespace, sspv1.GoldenImagesNamespace)
	return s, err
}

func (c Cluster) observeResources(ctx context.Context, s *State) error {
	hc := &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: c.Namespace}}
	if raw, err := stored.Find(ctx, c.Client, stored.Key(c.Namespace)); err != nil {
		return err
	} else if raw != nil {
		s.HyperConverged, hc = raw, stored.Decode(raw).HyperConverged
	}
	for _, each := range component.All {
		found, err := installed.List(ctx, c.Client, each, hc, "")
		if err != nil {
			return err
		}
		if found.Ours != nil {
			s.Components = append(s.Components, found.Ours)
		}
		for _, obj := range found.Foreign {
			// A user may have made a resource for one of our operators. Once they have deleted it, we may finish that.
			if kube.Deleting(obj) && (each.Operator == operators.CDI && s.Stub || each.Report(obj).IsKeelsons()) {
				s.Components = append(s.Components, obj)
			} else {
				s.Foreign = append(s.Foreign, obj)
			}
		}
	}
	s.Namespaces = footprint.SSPNamespaces(hc, s.Components)
	return nil
}

// observeInventory goes on without an extra that cannot be read. The inventory then stays, for a later run.
func (c Cluster) observeInventory(ctx context.Context, s *State) (err error) {
	s.TakenOver, err = takenover.Read(ctx, c.Client, c.Namespace)
	s.Unlisted = errors.Join(s.Unlisted, err)
	return nil
}

func (c Cluster) observeImports(ctx context.Context, s *State) error {
	if s.removesStub() {
		return nil
	}
	for _, kind := range []kube.Kind{kube.KindOf(workloads.DataVolumes().GroupVersionKind), kube.Claim, kube.VolumeSnapshot} {
		found, err := c.list(ctx, kind, client.MatchingLabels{workloads.RetentionLabel: string(cdiv1.RetainNone)})
		if err != nil {
			return err
		}
		s.DisposableImports = append(s.DisposableImports, slices.DeleteFunc(found, func(obj client.Object) bool { return !workloads.IsDisposable(obj) })...)
	}
	return nil
}

// removesStub reports whether the uninstall takes the CDI stub too, which then sees to the images itself.
func (s State) removesStub() bool { return s.Stub && !s.hasForeign("CDI") }

// Spec returns the HyperConverged's, which is empty if there is none.
func (s State) Spec() hcov1.HyperConvergedSpec {
	if s.HyperConverged == nil {
		return hcov1.HyperConvergedSpec{}
	}
	return stored.Decode(s.HyperConverged).Spec
}

// NeedsGoldenNamespace reports whether someone else's SSP resource would go on using it.
func (s State) NeedsGoldenNamespace() bool { return s.hasForeign("SSP") }

func (s State) hasForeign(kind string) bool {
	return slices.ContainsFunc(s.Foreign, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == kind })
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

	resources, err := c.get(ctx, kube.CRD, cdiv1.CDICRDName)
	if err != nil {
		return err
	}
	volumes, err := c.get(ctx, kube.CRD, cdiv1.DataVolumeCRDName)
	if volumes != nil {
		s.Stub = stubOwner.Recognizes(volumes)
	} else {
		s.Stub = resources != nil && resources.GetLabels()[cdiv1.LabelStub] != ""
	}
	return err
}

// kinds returns what discovery could find even when it fails. Some kinds only mirror the labels of another.
func (c Cluster) kinds(discover func() ([]*metav1.APIResourceList, error)) (kinds []kube.Kind, err error) {
	groups, err := discover()
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			if !slices.Contains([]string{"Event", "Endpoints", "EndpointSlice"}, resource.Kind) {
				kinds = append(kinds, kube.Kind{GroupVersionKind: schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind), Plural: resource.Name})
			}
		}
	}
	return kinds, err
}

func (c Cluster) list(ctx context.Context, kind kube.Kind, opts ...client.ListOption) (all []client.Object, err error) {
	found, err := kube.Collect(kube.Each(ctx, c.Client, kind, opts...))
	for _, obj := range found {
		all = append(all, obj)
	}
	return all, err
}

func (c Cluster) get(ctx context.Context, kind kube.Kind, name string) (client.Object, error) {
	obj, err := kube.GetMetadata(ctx, c.Client, kind, client.ObjectKey{Name: name})
	if obj == nil {
		return nil, err
	}
	return obj, nil
}

func kindOf(obj client.Object) string { return obj.GetObjectKind().GroupVersionKind().Kind }

func nameOf(obj client.Object) string { return kube.Name(kindOf(obj), obj) }

func ownerOf(obj client.Object) string { return obj.GetLabels()[ownership.OwnerLabel] }
