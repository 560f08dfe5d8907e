package election

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// InForce is Served for a caller that has read no resource. It returns the one to serve, or nil.
func InForce(ctx context.Context, cache, live client.Reader, scope Scope) (*sspv1.SSP, error) {
	cached, err := ListCached(ctx, cache)
	if err != nil {
		return nil, err
	}
	cached.Items = slices.DeleteFunc(cached.Items, func(ssp metav1.PartialObjectMetadata) bool {
		return !scope.includes(ssp.Namespace) && !hasFinalizer(&ssp)
	})
	current, err := kube.Refresh(ctx, live, kind, cached)
	if err != nil {
		return nil, err
	}
	all := make([]*sspv1.SSP, len(current))
	for i, stored := range current {
		all[i], _ = decode.Resource[sspv1.SSP](stored)
	}
	served := scope.elect(all)
	if i := slices.IndexFunc(all, func(ssp *sspv1.SSP) bool { return client.ObjectKeyFromObject(ssp) == served }); i >= 0 {
		return all[i], nil
	}
	return nil, nil
}
