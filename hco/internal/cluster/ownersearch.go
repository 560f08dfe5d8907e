package cluster

import (
	"context"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// sspKinds are those of which SSP makes objects, and whether each has namespaces.
var sspKinds = map[string]bool{
	"ClusterRole": false, "ClusterRoleBinding": false,
	"ValidatingWebhookConfiguration": false, "ValidatingAdmissionPolicy": false, "ValidatingAdmissionPolicyBinding": false,
	"DataImportCron": true, "DataSource": true, "Deployment": true, "NetworkPolicy": true, "PodDisruptionBudget": true,
	"Role": true, "RoleBinding": true, "Secret": true, "Service": true, "ServiceAccount": true, "Template": true,
}

// ownerSearch knows where the operators may have objects.
type ownerSearch struct {
	namespace     string
	sspNamespaces []string
}

// list returns the objects of a kind that have an operator's label, or should. Those are given it, in memory alone.
func (o ownerSearch) list(ctx context.Context, c *Client, kind kube.Kind) ([]client.Object, error) {
	found, err := ListMetadata(ctx, c, kind, client.HasLabels{ownership.OwnerLabel})
	if err != nil {
		return nil, err
	}
	unlabelled, _ := labels.Parse("!" + ownership.OwnerLabel) // It is a constant.
	for _, namespace := range o.namespacesOf(kind) {
		candidates, err := ListMetadata(ctx, c, kind, client.InNamespace(namespace), client.MatchingLabelsSelector{Selector: unlabelled})
		if err != nil {
			return found, err
		}
		for _, obj := range candidates {
			if owner := o.ownerByOtherMarks(obj); owner != "" {
				obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{ownership.OwnerLabel: owner}))
				found = append(found, obj)
			}
		}
	}
	return found, nil
}

func (o ownerSearch) namespacesOf(kind kube.Kind) []string {
	namespaced, bySSP := sspKinds[kind.Kind]
	switch {
	case namespaced:
		return sets.List(sets.New(o.sspNamespaces...))
	case bySSP, kind == kube.CRD:
		return []string{metav1.NamespaceAll}
	case slices.ContainsFunc(installed.Accessories, func(a component.Accessory) bool { return a.Kind.GroupKind() == kind.GroupKind() }):
		return []string{o.namespace}
	}
	return nil
}

// ownerByOtherMarks names the operator that would take an object without its label for its own, or returns "".
func (o ownerSearch) ownerByOtherMarks(obj client.Object) string {
	switch {
	case isStubCRD(obj) && stubOwner.Recognizes(obj):
		return CDI
	case o.isAccessory(obj) && component.Owner.Recognizes(obj):
		return HCO
	// SSP's field manager alone is not enough here: it is also on what SSP only edits, such as its own registration.
	case sspv1.Owner.Proves(KindOf(obj).Kind, obj, o.sspNamespaces) && (isStamped(obj) || obj.GetName() == ValidatorName):
		return SSP
	}
	return ""
}

// proves asks of an object with an operator's label what that operator would. HCO and the stub have a fixed set of names.
func (o ownerSearch) proves(obj client.Object) bool {
	switch OwnerOf(obj) {
	case SSP:
		return sspv1.Owner.Proves(KindOf(obj).Kind, obj, o.sspNamespaces)
	case CDI:
		return isStubCRD(obj)
	}
	return OwnerOf(obj) == HCO && o.isAccessory(obj)
}

func (o ownerSearch) isAccessory(obj client.Object) bool {
	return slices.ContainsFunc(installed.Accessories, func(a component.Accessory) bool { return isObjectOf(a, o.namespace, obj) })
}

func isObjectOf(a component.Accessory, namespace string, obj client.Object) bool {
	return a.Kind.Kind == KindOf(obj).Kind && a.Key(namespace) == client.ObjectKeyFromObject(obj)
}

func isStamped(obj client.Object) bool {
	stamped := &metav1.ObjectMeta{Namespace: obj.GetNamespace(), Name: obj.GetName(), Annotations: obj.GetAnnotations()}
	ownership.Stamp(KindOf(obj).Kind, stamped)
	return maps.Equal(stamped.Annotations, obj.GetAnnotations())
}

func isStubCRD(obj client.Object) bool {
	return KindOf(obj) == kube.CRD && slices.Contains(stubCRDs, obj.GetName())
}
