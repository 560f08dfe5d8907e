package cache

import (
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// isMapped costs no request, since the REST mapper reads discovery anyway. But that never forgets a kind, so it serves only at the start.
func (k *kinds) isMapped(kind kube.Kind) (bool, error) {
	_, err := k.cache.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if meta.IsNoMatchError(err) || apierrors.IsServiceUnavailable(err) {
		return false, nil
	}
	return err == nil, err
}

// discoveryRound asks once for all kinds of a group and version. Unless it may ask, no kind is served.
type discoveryRound struct {
	client    discovery.DiscoveryInterface
	mayAsk    bool
	resources map[schema.GroupVersion][]metav1.APIResource
}

func (d *discoveryRound) serves(kind kube.Kind) (bool, error) {
	version := kind.GroupVersion()
	if _, asked := d.resources[version]; d.mayAsk && !asked {
		list, err := d.client.ServerResourcesForGroupVersion(version.String())
		if client.IgnoreNotFound(err) != nil && !apierrors.IsServiceUnavailable(err) { // An aggregated server may be down.
			return false, err
		}
		d.resources[version] = ptr.Deref(list, metav1.APIResourceList{}).APIResources
	}
	return slices.ContainsFunc(d.resources[version], func(r metav1.APIResource) bool { return r.Name == kind.Plural }), nil
}
