package removal

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plan"
)

// CheckWhoseStack refuses a stack whose operator would only look dead from the given namespace, and whose stack abandoned.
func CheckWhoseStack(ctx context.Context, c client.Reader, namespace string) error {
	home, err := installedIn(ctx, c, namespace)
	if err != nil {
		return err
	}
	operator, err := upstreamsOperator(ctx, c, home)
	switch {
	case err != nil:
		return err
	case operator != "":
		return plan.Refuse("upstream's HCO runs this stack, as %s, so nothing was changed: "+
			"check that this is the cluster that you mean, and remove upstream in the way that it was installed", operator)
	case home != namespace:
		return plan.Refuse("the stack is not installed in the namespace %s: give -n %s", namespace, home)
	}
	return nil
}

// installedIn returns the given namespace, unless the operators are known to be only in another.
func installedIn(ctx context.Context, c client.Reader, namespace string) (string, error) {
	namespaces, _, err := cluster.HyperConvergedNamespaces(ctx, c)
	if err != nil {
		return "", err
	}
	for _, name := range cluster.OperatorNames() {
		var registration admissionv1.ValidatingWebhookConfiguration
		if err := c.Get(ctx, client.ObjectKey{Name: name}, &registration); client.IgnoreNotFound(err) != nil {
			return "", err
		}
		for _, hook := range registration.Webhooks {
			if service := hook.ClientConfig.Service; service != nil {
				namespaces = append(namespaces, service.Namespace)
			}
		}
	}
	if len(namespaces) == 0 || slices.Contains(namespaces, namespace) {
		return namespace, nil
	}
	return namespaces[0], nil
}

// upstreamsOperator names that one if the stack is its, or returns "".
func upstreamsOperator(ctx context.Context, c client.Reader, namespace string) (string, error) {
	raw, err := stored.Find(ctx, c, stored.Key(namespace))
	if err != nil {
		return "", err
	}
	if raw == nil { // One that is scaled to nothing then has no stack.
		traces, err := upstream.Find(ctx, c, namespace)
		return traces.Running, err
	}
	return upstream.InCharge(ctx, c, namespace, stored.Decode(raw).HyperConverged)
}
