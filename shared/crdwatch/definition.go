package crdwatch

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/watch"
)

// watchDefinitions returns a watch for each object by which the kind can come to be served.
func watchDefinitions(mgr manager.Manager, kind kube.Kind) ([]watch.Uncached, error) {
	crd, err := watch.New(mgr, kube.CRD.Resource(), "metadata.name="+kind.CRDName())
	if err != nil || !kind.MayBeAggregated {
		return []watch.Uncached{crd}, err
	}
	apiService, err := watch.New(mgr, kube.APIService.Resource(), "metadata.name="+kind.Version+"."+kind.Group)
	return []watch.Uncached{crd, apiService}, err
}

// Definition asks the API server for the kind's CRD, or else its APIService. It is nil if there is none.
func (k *Kind) Definition(ctx context.Context) (*metav1.PartialObjectMetadata, error) {
	return kube.Definition(ctx, k.mgr.GetAPIReader(), k.kind)
}

// Presence asks the API server about the kind. State alone must not cause a deletion: it may lag,
// and it takes a kind for absent while a starting API server has not listed it yet.
func (k *Kind) Presence(ctx context.Context) (kube.Presence, error) {
	return kube.PresenceOf(ctx, k.mgr.GetAPIReader(), k.kind, k.State() == Served)
}
