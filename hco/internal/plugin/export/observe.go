// Package export gives what a user has written of the stack, in a form that a new cluster accepts.
package export

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/shared/kube"
)

// observation is what there is to choose from.
type observation struct {
	// hyperConverged is nil if there is none.
	hyperConverged     *unstructured.Unstructured
	crons, dataSources []*unstructured.Unstructured
	// sspNamespaces are those in which an object can be proven to be SSP's.
	sspNamespaces []string
}

// Read fails if anything cannot be read, since a backup with a silent gap is worse than none.
func Read(ctx context.Context, c *cluster.Client, namespace string) (Backup, error) {
	seen, err := observe(ctx, c, namespace)
	if err != nil {
		return Backup{}, err
	}
	backup := seen.choose()
	for _, name := range backup.namespacesNeeded(namespace) {
		obj := kube.Namespace.Empty()
		found, err := kube.Get(ctx, c, kube.Namespace, client.ObjectKey{Name: name}, obj)
		if err != nil {
			return Backup{}, err
		}
		if found {
			backup.Namespaces = append(backup.Namespaces, portable(obj))
		}
	}
	return backup, nil
}

func observe(ctx context.Context, c *cluster.Client, namespace string) (seen observation, err error) {
	s := cluster.Snapshot{Namespace: namespace}
	if err := cluster.ReadHyperConverged(ctx, c, &s); err != nil {
		return seen, err
	}
	seen.hyperConverged = s.HyperConverged
	if seen.sspNamespaces, err = cluster.FindSSPNamespaces(ctx, c, s.Decoded()); err != nil {
		return seen, err
	}
	if seen.crons, err = kube.Collect(kube.EachWhole(ctx, c, crons.Kind)); err != nil {
		return seen, err
	}
	seen.dataSources, err = kube.Collect(kube.EachWhole(ctx, c, golden.DataSourceKind))
	return seen, err
}
