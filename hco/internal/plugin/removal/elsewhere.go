package removal

import (
	"context"
	"slices"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plugin/operators"
)

// InstalledElsewhere returns the operators' namespace if that is not the one we were given, or else "".
// From the wrong namespace they would look dead, and their stack abandoned.
func (c Cluster) InstalledElsewhere(ctx context.Context) (string, error) {
	all, err := stored.List(ctx, c.Client)
	if err != nil {
		return "", err
	}
	var namespaces []string
	for _, hc := range all {
		if health.IsServed(stored.Decode(hc).HyperConverged) {
			namespaces = append(namespaces, hc.GetNamespace())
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

// RunByUpstream names upstream's operator if the stack is that one's, or returns "".
func (c Cluster) RunByUpstream(ctx context.Context) (string, error) {
	raw, err := stored.Find(ctx, c.Client, stored.Key(c.Namespace))
	if err != nil {
		return "", err
	}
	if raw == nil { // One that is scaled to nothing then has no stack.
		traces, err := upstream.Find(ctx, c.Client, c.Namespace)
		return traces.Running, err
	}
	return upstream.InCharge(ctx, c.Client, c.Namespace, stored.Decode(raw).HyperConverged)
}
