// Package kinds names the kinds that the stub works with, and reads them so that no stored value can stall it.
package kinds

import (
	"cmp"
	"context"

	storagev1 "k8s.io/api/storage/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
)

// The kinds.
var (
	CDI            = withInlineStatus("CDI")
	CDIConfig      = withInlineStatus("CDIConfig")
	Cron           = withInlineStatus("DataImportCron")
	DataSource     = withInlineStatus("DataSource")
	DataVolume     = kube.NewKind(cdiv1.GroupVersion, "DataVolume")
	StorageProfile = kube.NewKind(cdiv1.GroupVersion, "StorageProfile")
	Claim          = kube.Claim
	StorageClass   = kube.NewKind(storagev1.SchemeGroupVersion, "StorageClass")
)

func withInlineStatus(name string) kube.Kind {
	kind := kube.NewKind(cdiv1.GroupVersion, name)
	kind.InlineStatus = true
	return kind
}

// Find reads an object, and returns nil if it does not exist. A field of its spec that cannot be decoded is left unset.
func Find[T any](ctx context.Context, live client.Reader, kind kube.Kind, key client.ObjectKey) (*T, error) {
	stored := kind.Empty()
	if found, err := kube.Get(ctx, live, kind, key, stored); !found {
		return nil, err
	}
	typed, _ := decode.Resource[T](stored)
	return typed, nil
}

// Locate returns the key of what a reference points to, as seen from the given namespace.
func Locate(ref cdiv1.Reference, namespace string) client.ObjectKey {
	return client.ObjectKey{Namespace: cmp.Or(ref.Namespace, namespace), Name: ref.Name}
}
