// Package stored reads the HyperConverged as the API server holds it.
//
// It is fetched unstructured and decoded afterwards. A schema cannot refuse every value that Go cannot
// decode, and one such value must not blind the operator to the resource, or block its deletion.
package stored

import (
	"context"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// Kind is that of the HyperConverged.
var Kind = kube.NewKind(hcov1.GroupVersion, "HyperConverged")

// HyperConverged is a decoded resource together with its stored form.
type HyperConverged struct {
	*hcov1.HyperConverged
	*pass.Primary
}

// Key returns the key of the one HyperConverged that an operator in the namespace serves.
func Key(namespace string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: hcov1.Name}
}

// Get reads and decodes a HyperConverged.
func Get(ctx context.Context, reader client.Reader, key client.ObjectKey) (HyperConverged, error) {
	raw := Kind.Empty()
	if err := reader.Get(ctx, key, raw); err != nil {
		return HyperConverged{}, err
	}
	return Decode(raw), nil
}

// Decode cannot fail. What is wrong with the spec goes into Undecodable, and what cannot be read of the status is empty.
func Decode(raw *unstructured.Unstructured) HyperConverged {
	hc, primary := pass.Decode[hcov1.HyperConverged](Kind, raw)
	return HyperConverged{hc, primary}
}
