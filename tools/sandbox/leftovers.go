package sandbox

import (
	"context"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/metadata"
	"k8s.io/client-go/rest"
)

// Leftover is an object of ours that an uninstall should have removed.
type Leftover struct {
	Resource   schema.GroupResource
	Namespace  string
	Name       string
	Finalizers []string
}

func (l Leftover) String() string {
	text := l.Resource.String() + " " + path.Join(l.Namespace, l.Name)
	if len(l.Finalizers) > 0 {
		text += " (finalizers: " + strings.Join(l.Finalizers, ", ") + ")"
	}
	return text
}

// Leftovers searches every kind in a cluster, which need not be a sandbox, for what an uninstall
// should have removed.
func Leftovers(ctx context.Context, config *rest.Config) ([]Leftover, error) {
	config = rest.CopyConfig(config)
	config.QPS = -1
	config.WarningHandlerWithContext = rest.NoWarnings{} // some kinds are deprecated

	resources, err := listableResources(config)
	if err != nil {
		return nil, fmt.Errorf("discover kinds: %w", err)
	}
	client, err := metadata.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	var found []Leftover
	for _, resource := range resources {
		list, err := client.Resource(resource).List(ctx, metav1.ListOptions{})
		if apierrors.IsNotFound(err) {
			continue // its CRD has just gone
		}
		if err != nil {
			return nil, fmt.Errorf("list %s: %w", resource.GroupResource(), err)
		}
		for _, obj := range list.Items {
			if isLeftover(resource.GroupResource(), &obj) {
				found = append(found, Leftover{resource.GroupResource(), obj.Namespace, obj.Name, obj.Finalizers})
			}
		}
	}
	slices.SortFunc(found, func(a, b Leftover) int { return strings.Compare(a.String(), b.String()) })
	return found, nil
}

func listableResources(config *rest.Config) ([]schema.GroupVersionResource, error) {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	lists, err := client.ServerPreferredResources()
	if err != nil {
		return nil, err
	}
	listable := discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list"}}, lists)
	resources, err := discovery.GroupVersionResources(listable)
	return slices.Collect(maps.Keys(resources)), err
}

// stubCRDs are those that the CDI stub installs by itself.
var stubCRDs = []string{
	"datavolumes.cdi.kubevirt.io", "datasources.cdi.kubevirt.io", "dataimportcrons.cdi.kubevirt.io",
	"cdiconfigs.cdi.kubevirt.io", "storageprofiles.cdi.kubevirt.io",
}

// isLeftover spells out its names and labels, so that it does not share a mistake with the operators.
func isLeftover(resource schema.GroupResource, obj metav1.Object) bool {
	_, owned := obj.GetLabels()["keelson.dev/owner"]
	labelled := owned || obj.GetLabels()["app.kubernetes.io/managed-by"] == "cdi-controller"

	switch resource.String() {
	case "hyperconvergeds.hco.kubevirt.io", "ssps.ssp.kubevirt.io", "cdis.cdi.kubevirt.io":
		return true
	case "customresourcedefinitions.apiextensions.k8s.io":
		return labelled || slices.Contains(stubCRDs, obj.GetName())
	case "namespaces":
		return labelled && obj.GetName() != "kubevirt-os-images" // users keep volumes there
	case "events", "events.events.k8s.io":
		return false // they expire
	default:
		return labelled
	}
}
