package cli

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cli/manifest"
	"keelson.dev/hco/internal/cli/preview"
	"keelson.dev/hco/internal/installed"
	"keelson.dev/hco/internal/validation"
	"keelson.dev/shared/manager"
)

// validate finds in a file what HCO's webhook would in this cluster, and returns what it has read there.
func validate(ctx context.Context, c client.Client, file manifest.File) (preview.Cluster, error) {
	cluster, err := preview.Observe(ctx, c, file.HyperConverged, manager.Version())
	if err != nil {
		return cluster, unreachable(err)
	}
	in := cluster.Input
	return cluster, file.Mistakes(slices.Concat(validation.Problems(in), installed.CheckPatches(ctx, c, in)))
}
