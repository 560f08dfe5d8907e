package cluster

import (
	"context"
	"errors"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
)

// ValidatorName is that of the template validator's objects.
const ValidatorName = "virt-template-validator"

// ownedGroups are the API groups in which the operators make objects. No other is searched, so none that is broken can get in the way.
var ownedGroups = []string{
	"", "apps", "policy", "networking.k8s.io", "rbac.authorization.k8s.io", "scheduling.k8s.io", "admissionregistration.k8s.io",
	"apiextensions.k8s.io", "monitoring.coreos.com", "template.openshift.io", cdiv1.GroupVersion.Group,
}

var (
	stubCRDs = []string{
		cdiv1.DataVolumeCRDName, cdiv1.DataSourceCRDName, cdiv1.DataImportCronCRDName, cdiv1.CDIConfigCRDName, cdiv1.StorageProfileCRDName,
	}
	stubOwner = ownership.Owner{Operator: CDI, FieldManager: cdiv1.StubFieldManager, Parent: component.Named("CDI").GroupKind()}
)

// Owned is what Keelson's operators have in a cluster. Every object states its kind.
type Owned struct {
	// Components are the resources that an uninstall removes, and Foreign someone else's of those kinds.
	Components, Foreign []*unstructured.Unstructured
	// Objects are all others of the operators', and Unproven those that merely bear an operator's label.
	Objects, Unproven []client.Object
	// Stub means that the CDI resource, and its finalizer, are the stub's and not the real CDI's.
	Stub bool
	// Claims are all that there are, if the stub goes too. Beside another CDI, DisposableImports are read in their place.
	Claims, DisposableImports []client.Object
	TakenOver                 takenover.Inventory
	// Unlisted says which kinds could not be searched.
	Unlisted error
}

// HasForeign reports whether someone else has a resource of a component's kind.
func (o Owned) HasForeign(kind string) bool {
	return slices.ContainsFunc(o.Foreign, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == kind })
}

// RemovesStub reports whether an uninstall takes the CDI stub too, which then sees to the images itself.
func (o Owned) RemovesStub() bool { return o.Stub && !o.HasForeign("CDI") }

// OwnerOf names the operator whose label an object has.
func OwnerOf(obj client.Object) string { return obj.GetLabels()[ownership.OwnerLabel] }

// ReadOwned needs Resources. It also finds what has lost its label while no operator ran to put it back.
func ReadOwned(ctx context.Context, c *Client, s *Snapshot) error {
	if err := s.Read(ctx, c, readStub, sortResources, readObjects, spareNeeded, readImports); err != nil {
		return err
	}
	// An extra that cannot be read holds nothing up. The inventory then stays, for a later run.
	var err error
	s.Owned.TakenOver, err = takenover.Read(ctx, c, s.Namespace)
	s.Owned.Unlisted = errors.Join(s.Owned.Unlisted, err)
	if GotNoAnswer(err) {
		return err
	}
	return nil
}

func readStub(ctx context.Context, c *Client, s *Snapshot) error {
	volumes, err := kube.GetMetadata(ctx, c, kube.CRD, client.ObjectKey{Name: cdiv1.DataVolumeCRDName})
	if volumes != nil || err != nil {
		s.Owned.Stub = volumes != nil && stubOwner.Recognizes(volumes)
		return err
	}
	resources, err := kube.GetMetadata(ctx, c, kube.CRD, client.ObjectKey{Name: cdiv1.CDICRDName})
	s.Owned.Stub = resources != nil && resources.Labels[cdiv1.LabelStub] != ""
	return err
}

func sortResources(_ context.Context, _ *Client, s *Snapshot) error {
	s.Owned.Components = s.Components()
	for _, each := range component.All {
		for _, obj := range s.Resources[each.Kind].Foreign {
			// A user may have made a resource for one of our operators. Once they have deleted it, we may finish that.
			isServedByUs := each.Operator == CDI && s.Owned.Stub || each.Report(obj).IsKeelsons()
			if kube.Deleting(obj) && isServedByUs {
				s.Owned.Components = append(s.Owned.Components, obj)
			} else {
				s.Owned.Foreign = append(s.Owned.Foreign, obj)
			}
		}
	}
	return nil
}

func readImports(ctx context.Context, c *Client, s *Snapshot) (err error) {
	kinds := []kube.Kind{workloads.DataVolume, kube.Claim, kube.VolumeSnapshot}
	if s.Owned.RemovesStub() { // Its plan has a step for each claim.
		kinds = []kube.Kind{kube.VolumeSnapshot}
		if s.Owned.Claims, err = ListMetadata(ctx, c, kube.Claim); err != nil {
			return err
		}
	}
	for _, kind := range kinds {
		found, err := ListMetadata(ctx, c, kind, client.MatchingLabels{workloads.RetentionLabel: string(cdiv1.RetainNone)})
		if err != nil {
			return err
		}
		found = slices.DeleteFunc(found, func(obj client.Object) bool { return !workloads.IsDisposable(obj) })
		s.Owned.DisposableImports = append(s.Owned.DisposableImports, found...)
	}
	return nil
}

func readObjects(ctx context.Context, c *Client, s *Snapshot) error {
	namespaced, others, err := c.Kinds()
	failed, isPartial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !isPartial {
		return err
	}
	maps.DeleteFunc(failed, func(version schema.GroupVersion, _ error) bool { return !slices.Contains(ownedGroups, version.Group) })
	if len(failed) > 0 {
		s.Owned.Unlisted = &discovery.ErrGroupDiscoveryFailed{Groups: failed}
	}
	search := ownerSearch{s.Namespace, sspNamespacesOf(s.Decoded(), s.Owned.Components)}
	for _, kind := range slices.Concat(namespaced, others) {
		if !mayBeOwned(kind) {
			continue
		}
		found, err := search.list(ctx, c, kind)
		if errors.As(err, &kube.UnservedError{}) {
			s.Owned.Unlisted = errors.Join(s.Owned.Unlisted, err)
		} else if err != nil {
			return err
		}
		for _, obj := range found {
			if search.proves(obj) {
				s.Owned.Objects = append(s.Owned.Objects, obj)
			} else {
				s.Owned.Unproven = append(s.Owned.Unproven, obj)
			}
		}
	}
	return nil
}

func mayBeOwned(kind kube.Kind) bool {
	isComponent := func(c component.Component) bool { return c.GroupKind() == kind.GroupKind() }
	return slices.Contains(ownedGroups, kind.Group) && kind != kube.Namespace && !slices.ContainsFunc(component.All, isComponent)
}

// spareNeeded takes out of what is owned whatever HCO would leave too.
func spareNeeded(ctx context.Context, c *Client, s *Snapshot) error {
	for _, a := range installed.Accessories {
		i := slices.IndexFunc(s.Owned.Objects, func(obj client.Object) bool { return isObjectOf(a, s.Namespace, obj) })
		if i < 0 {
			continue
		}
		needed, err := installed.IsStillNeeded(ctx, c, a, "")
		if err != nil {
			return err
		}
		if needed {
			s.Owned.Objects = slices.Delete(s.Owned.Objects, i, i+1)
		}
	}
	return nil
}
