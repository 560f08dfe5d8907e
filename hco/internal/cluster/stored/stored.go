// Package stored reads the HyperConverged as the API server holds it, in whichever version answers.
//
// It is fetched unstructured and decoded afterwards. A schema cannot refuse every value that Go cannot
// decode, and one such value must not blind the operator to the resource, or block its deletion.
//
// The decoded form is v1beta1's, to which v1 converts without loss. So the components are rendered from one form.
package stored

import (
	"context"
	"errors"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// The HyperConverged's kind in each version. Only v1beta1 is served everywhere.
var (
	Kind   = kube.NewKind(v1beta1.GroupVersion, "HyperConverged")
	KindV1 = kube.NewKind(v1.GroupVersion, Kind.Kind)
)

// Scope holds the HyperConvergeds of all namespaces. It is in v1 where that is served, since v1 is then stored and needs no conversion.
var Scope = cache.Scope{Kind: KindV1, FallbackVersion: Kind.Version, Keep: cache.Whole}

// HyperConverged is a decoded resource together with its stored form, which may be in either version.
type HyperConverged struct {
	*v1beta1.HyperConverged
	*pass.Primary
}

// Confirm returns a conflict unless the API server still holds the HyperConverged as it was read, its status aside.
func (hc HyperConverged) Confirm(ctx context.Context, live client.Reader) error {
	current, err := Find(ctx, live, client.ObjectKeyFromObject(hc))
	if err == nil && (current == nil || !kube.OnlyStatusChanged(convert.ToV1beta1(hc.Stored), convert.ToV1beta1(current))) {
		return kube.Stale(Kind, hc.Name)
	}
	return err
}

// Key returns the key of the one HyperConverged that an operator in the namespace serves.
func Key(namespace string) client.ObjectKey {
	return client.ObjectKey{Namespace: namespace, Name: v1beta1.Name}
}

// Get reads and decodes a HyperConverged. It asks for v1 first, since that needs no operator where it is served.
func Get(ctx context.Context, reader client.Reader, key client.ObjectKey) (HyperConverged, error) {
	raw, err := inEitherVersion(KindV1, func(kind kube.Kind) (*unstructured.Unstructured, error) {
		raw := kind.Empty()
		return raw, reader.Get(ctx, key, raw)
	})
	if err != nil {
		return HyperConverged{}, err
	}
	return Decode(raw), nil
}

// Find is Get where absence justifies a step. It returns nil only if the HyperConverged is known not to exist.
func Find(ctx context.Context, live client.Reader, key client.ObjectKey) (*unstructured.Unstructured, error) {
	return FindFirstIn(ctx, live, KindV1, key)
}

// FindFirstIn is Find for a caller that prefers a version.
func FindFirstIn(ctx context.Context, live client.Reader, first kube.Kind, key client.ObjectKey) (*unstructured.Unstructured, error) {
	return inEitherVersion(first, func(kind kube.Kind) (*unstructured.Unstructured, error) {
		raw := kind.Empty()
		if found, err := kube.Get(ctx, live, kind, key, raw); !found {
			return nil, err
		}
		return raw, nil
	})
}

// List returns the HyperConvergeds of all namespaces.
func List(ctx context.Context, live client.Reader) ([]*unstructured.Unstructured, error) {
	return inEitherVersion(KindV1, func(kind kube.Kind) ([]*unstructured.Unstructured, error) {
		return kube.Collect(kube.EachWhole(ctx, live, kind))
	})
}

// inEitherVersion asks again in the other version if the first is not served, or cannot be converted to.
func inEitherVersion[T any](first kube.Kind, ask func(kube.Kind) (T, error)) (T, error) {
	answer, err := ask(first)
	if !isOff(err) && !ConversionFailed(err) {
		return answer, err
	}
	second := Kind
	if first == Kind {
		second = KindV1
	}
	answer, secondErr := ask(second)
	if secondErr != nil && !isOff(err) && isOff(secondErr) {
		return answer, err
	}
	return answer, secondErr
}

func isOff(err error) bool {
	return meta.IsNoMatchError(err) || apierrors.IsNotFound(err) || errors.As(err, &kube.UnservedError{})
}

// ConversionFailed reports whether a request failed for want of a conversion. The API server then passes on the webhook's
// error, or says that its watch cache cannot fill. No status code sets those apart from other trouble.
func ConversionFailed(err error) bool {
	return err != nil && (strings.Contains(err.Error(), "conversion webhook") || strings.Contains(err.Error(), "storage is (re)initializing"))
}

// Decode cannot fail. What is wrong with the spec goes into Undecodable, and what cannot be read of the status is empty.
func Decode(raw *unstructured.Unstructured) HyperConverged {
	converted := convert.ToV1beta1(raw)
	hc, primary := pass.Decode[v1beta1.HyperConverged](kube.KindOf(raw.GroupVersionKind()), converted)
	primary.Stored = raw
	primary.Undecodable = salvageTemplates(hc, converted, primary.Undecodable)
	convert.FillInGates(hc)
	return HyperConverged{hc, primary}
}
