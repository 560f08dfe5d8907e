package plugin

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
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
