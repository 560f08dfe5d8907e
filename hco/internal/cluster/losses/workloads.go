package losses

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
)

// Workloads finds what an uninstall would destroy. An image counts as soon as the spec retains it, since SSP
// may be late, paused or down, and not have labelled it so.
func Workloads(ctx context.Context, live client.Reader, spec hcov1.HyperConvergedSpec) (workloads.Found, error) {
	return Search(spec, workloads.All()...).Find(ctx, live)
}

// Search looks for the users' objects of some kinds, in the same way.
func Search(spec hcov1.HyperConvergedSpec, kinds ...kube.Kind) workloads.Search {
	return workloads.Search{Kinds: kinds, Retained: goldenimages.Retained(spec)}
}
