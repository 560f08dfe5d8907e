// Package export gives what a user has written of the stack, in a form that a new cluster accepts.
package export

import (
	"context"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/shared/kube"
)

var (
	cronKind       = kube.NewKind(cdiv1.GroupVersion, "DataImportCron")
	dataSourceKind = kube.NewKind(cdiv1.GroupVersion, "DataSource")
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
func Read(ctx context.Context, live client.Reader, namespace string) (Backup, error) {
	seen, err := observe(ctx, live, namespace)
	if err != nil {
		return Backup{}, err
	}
	backup := seen.choose()
	for _, name := range backup.namespacesNeeded(namespace) {
		obj := kube.Namespace.Empty()
		if found, err := kube.Get(ctx, live, kube.Namespace, client.ObjectKey{Name: name}, obj); err != nil {
			return Backup{}, err
		} else if found {
			backup.Namespaces = append(backup.Namespaces, portable(obj))
		}
	}
	return backup, nil
}

func observe(ctx context.Context, live client.Reader, namespace string) (seen observation, err error) {
	if seen.hyperConverged, err = stored.Find(ctx, live, stored.Key(namespace)); err != nil {
		return seen, err
	}
	hc := &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}}
	if seen.hyperConverged != nil {
		hc = stored.Decode(seen.hyperConverged).HyperConverged
	}
	if seen.sspNamespaces, err = cluster.FindSSPNamespaces(ctx, live, hc); err != nil {
		return seen, err
	}
	if seen.crons, err = kube.Collect(kube.EachWhole(ctx, live, cronKind)); err != nil {
		return seen, err
	}
	seen.dataSources, err = kube.Collect(kube.EachWhole(ctx, live, dataSourceKind))
	return seen, err
}
