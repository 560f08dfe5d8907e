package removal

import (
	"context"
	"errors"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// ValidatorName is that of the template validator's objects.
const ValidatorName = "virt-template-validator"

// ownedGroups are the API groups in which the operators make objects. No other is searched, so none that is broken can get in the way.
var ownedGroups = []string{
	"", "apps", "policy", "networking.k8s.io", "rbac.authorization.k8s.io", "scheduling.k8s.io", "admissionregistration.k8s.io",
	"apiextensions.k8s.io", "monitoring.coreos.com", "template.openshift.io", cdiv1.GroupVersion.Group,
}

// sspKinds are those of which SSP makes objects, and whether each has namespaces.
var sspKinds = map[string]bool{
	"ClusterRole": false, "ClusterRoleBinding": false,
	"ValidatingWebhookConfiguration": false, "ValidatingAdmissionPolicy": false, "ValidatingAdmissionPolicyBinding": false,
	"DataImportCron": true, "DataSource": true, "Deployment": true, "NetworkPolicy": true, "PodDisruptionBudget": true,
	"Role": true, "RoleBinding": true, "Secret": true, "Service": true, "ServiceAccount": true, "Template": true,
}

var (
	stubCRDs = []string{
		cdiv1.DataVolumeCRDName, cdiv1.DataSourceCRDName, cdiv1.DataImportCronCRDName, cdiv1.CDIConfigCRDName, cdiv1.StorageProfileCRDName,
	}
	stubOwner = ownership.Owner{Operator: operators.CDI, FieldManager: cdiv1.StubFieldManager, Parent: component.Named("CDI").GroupKind()}
)

// observeOwned finds the operators' objects, also those that have lost their label while no operator ran to put it back.
func (c Cluster) observeOwned(ctx context.Context, s *State) error {
	kinds, err := c.kinds(c.Discovery.ServerPreferredResources)
	failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partial {
		return err
	}
	maps.DeleteFunc(failed, func(version schema.GroupVersion, _ error) bool { return !slices.Contains(ownedGroups, version.Group) })
	if len(failed) > 0 {
		s.Unlisted = &discovery.ErrGroupDiscoveryFailed{Groups: failed}
	}
	for _, kind := range kinds {
		if !mayBeOwned(kind) {
			continue
		}
		labelled, labelledErr := c.list(ctx, kind, client.HasLabels{ownership.OwnerLabel})
		unlabelled, unlabelledErr := c.findUnlabelled(ctx, kind, s.Namespaces)
		switch err := errors.Join(labelledErr, unlabelledErr); {
		case errors.As(err, &kube.UnservedError{}):
			s.Unlisted = errors.Join(s.Unlisted, err)
		case err != nil:
			return err
		}
		for _, obj := range slices.Concat(labelled, unlabelled) {
			if c.isOwned(obj, s.Namespaces) {
				s.Owned = append(s.Owned, obj)
			} else {
				s.Unproven = append(s.Unproven, obj)
			}
		}
	}
	return nil
}

func mayBeOwned(kind kube.Kind) bool {
	isComponent := func(c component.Component) bool { return c.GroupKind() == kind.GroupKind() }
	return slices.Contains(ownedGroups, kind.Group) && kind != kube.Namespace && !slices.ContainsFunc(component.All, isComponent)
}

// findUnlabelled returns the operators' objects of a kind that lack the label. Each is given it, in memory alone.
func (c Cluster) findUnlabelled(ctx context.Context, kind kube.Kind, sspNamespaces []string) (found []client.Object, _ error) {
	candidates, err := c.listUnlabelled(ctx, kind, sspNamespaces)
	for _, obj := range candidates {
		if owner := c.ownerByOtherMarks(obj, sspNamespaces); owner != "" {
			obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{ownership.OwnerLabel: owner}))
			found = append(found, obj)
		}
	}
	return found, err
}

func (c Cluster) listUnlabelled(ctx context.Context, kind kube.Kind, sspNamespaces []string) (all []client.Object, _ error) {
	var namespaces []string
	switch namespaced, bySSP := sspKinds[kind.Kind]; {
	case namespaced:
		namespaces = slices.Compact(slices.Sorted(slices.Values(sspNamespaces)))
	case bySSP, kind == kube.CRD:
		namespaces = []string{metav1.NamespaceAll}
	case slices.ContainsFunc(installed.Accessories, func(a component.Accessory) bool { return a.Kind.GroupKind() == kind.GroupKind() }):
		namespaces = []string{c.Namespace}
	}
	unlabelled, err := labels.Parse("!" + ownership.OwnerLabel)
	if err != nil {
		return nil, err
	}
	for _, namespace := range namespaces {
		found, err := c.list(ctx, kind, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: unlabelled})
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

// ownerByOtherMarks names the operator that would take an object without its label for its own, or returns "".
func (c Cluster) ownerByOtherMarks(obj client.Object, sspNamespaces []string) string {
	switch {
	case isStubCRD(obj) && stubOwner.Recognizes(obj):
		return operators.CDI
	case c.isAnyAccessory(obj) && component.Owner.Recognizes(obj):
		return operators.HCO
	// SSP's field manager alone is not enough here: it is also on what SSP only edits, such as its own registration.
	case sspv1.Owner.Proves(kindOf(obj), obj, sspNamespaces) && (isStamped(obj) || obj.GetName() == ValidatorName):
		return operators.SSP
	}
	return ""
}

func isStamped(obj client.Object) bool {
	stamped := &metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName(), Annotations: obj.GetAnnotations()}
	ownership.Stamp(kindOf(obj), stamped)
	return maps.Equal(stamped.Annotations, obj.GetAnnotations())
}

// isOwned asks of an object with an operator's label what that operator would. HCO and the stub have a fixed set of names.
func (c Cluster) isOwned(obj client.Object, sspNamespaces []string) bool {
	switch ownerOf(obj) {
	case operators.SSP:
		return sspv1.Owner.Proves(kindOf(obj), obj, sspNamespaces)
	case operators.CDI:
		return isStubCRD(obj)
	}
	return ownerOf(obj) == operators.HCO && c.isAnyAccessory(obj)
}

func isStubCRD(obj client.Object) bool {
	return kindOf(obj) == kube.CRD.Kind && slices.Contains(stubCRDs, obj.GetName())
}

func (c Cluster) isAnyAccessory(obj client.Object) bool {
	return slices.ContainsFunc(installed.Accessories, func(a component.Accessory) bool { return c.isAccessory(obj, a) })
}

func (c Cluster) isAccessory(obj client.Object, a component.Accessory) bool {
	return a.Kind.Kind == kindOf(obj) && a.Key(c.Namespace) == client.ObjectKeyFromObject(obj)
}

// spareNeeded takes out of what is owned whatever HCO would leave too.
func (c Cluster) spareNeeded(ctx context.Context, s *State) error {
	for _, a := range installed.Accessories {
		i := slices.IndexFunc(s.Owned, func(obj client.Object) bool { return c.isAccessory(obj, a) })
		if i < 0 {
			continue
		}
		if needed, err := installed.IsStillNeeded(ctx, c.Client, a, ""); err != nil {
			return err
		} else if needed {
			s.Owned = slices.Delete(s.Owned, i, i+1)
		}
	}
	return nil
}
