package removal

import (
	"context"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/shared/listing"
)

// InstalledElsewhere returns the operators' namespace if that is not the one we were given, or else "".
// From the wrong namespace they would look dead, and their stack abandoned.
func (c Cluster) InstalledElsewhere(ctx context.Context) (string, error) {
	var namespaces []string
	for hc, err := range listing.Each(ctx, c.Client, stored.Kind.Empty().GroupVersionKind()) {
		if err != nil {
			return "", err
		}
		if slices.Contains(hc.Finalizers, hcov1.Finalizer) {
			namespaces = append(namespaces, hc.Namespace)
		}
	}
	for _, name := range operators.Names() {
		var registration admissionregistrationv1.ValidatingWebhookConfiguration
		if err := c.Client.Get(ctx, client.ObjectKey{Name: name}, &registration); client.IgnoreNotFound(err) != nil {
			return "", err
		}
		for _, hook := range registration.Webhooks {
			if service := hook.ClientConfig.Service; service != nil {
				namespaces = append(namespaces, service.Namespace)
			}
		}
	}
	if len(namespaces) == 0 || slices.Contains(namespaces, c.Namespace) {
		return "", nil
	}
	return namespaces[0], nil
}
