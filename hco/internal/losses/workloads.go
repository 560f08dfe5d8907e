package losses

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/goldenimages"
	"keelson.dev/shared/workloads"
)

// Workloads finds what an uninstall would destroy. An image counts as soon as the spec retains it, since SSP
// may be late, paused or down, and not have labelled it so.
func Workloads(ctx context.Context, live client.Reader, spec hcov1.HyperConvergedSpec) (workloads.Found, error) {
	return workloads.FindRetaining(ctx, live, goldenimages.Retained(spec), workloads.All()...)
}
