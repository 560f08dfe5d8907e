package cluster

import (
	"cmp"
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/health"
)

// hyperConvergedWebhooks validate the HyperConverged: Keelson's, and upstream's. OLM keeps these names in the configurations that it makes.
var hyperConvergedWebhooks = []string{"hyperconverged.hco.kubevirt.io", "validate-hco.kubevirt.io"}

// FindNamespace returns the one in which the operators run. It is "" if none is installed, or if the user may not look.
//
// It goes only by what a tenant cannot write. Anyone may name a Deployment hco-operator, and an install
// that believed it would put privileged operators into that person's namespace.
func FindNamespace(ctx context.Context, c client.Reader) (string, error) {
	for _, look := range []func(context.Context, client.Reader) (string, error){ofServedStack, ofWebhook, ofBinding} {
		namespace, err := look(ctx, c)
		if namespace != "" || err != nil && !apierrors.IsForbidden(err) && !stored.ConversionFailed(err) {
			return namespace, err
		}
	}
	return "", nil
}

// Elsewhere returns the operators' namespace if that is not the given one, so that a HyperConverged in this is ignored.
// It is "" if the namespace has an hco-operator of its own, which speaks for itself.
func Elsewhere(ctx context.Context, c client.Reader, namespace string) (string, error) {
	found, err := FindNamespace(ctx, c)
	if found == "" || found == namespace {
		return "", err
	}
	own, err := ObserveOperators(ctx, c, namespace)
	if state := own[HCO].State; err != nil || state == Running || state == NotRunning {
		return "", err
	}
	return found, nil
}

// HyperConvergedNamespaces returns those that have one, by whether an operator serves it.
func HyperConvergedNamespaces(ctx context.Context, c client.Reader) (served, ignored []string, _ error) {
	all, err := stored.List(ctx, c)
	for _, hc := range all {
		if health.IsServed(stored.Decode(hc).HyperConverged) {
			served = append(served, hc.GetNamespace())
		} else {
			ignored = append(ignored, hc.GetNamespace())
		}
	}
	return served, ignored, err
}

func ofServedStack(ctx context.Context, c client.Reader) (string, error) {
	served, _, err := HyperConvergedNamespaces(ctx, c)
	return cmp.Or(served...), err
}

func ofWebhook(ctx context.Context, c client.Reader) (string, error) {
	var all admissionv1.ValidatingWebhookConfigurationList
	err := c.List(ctx, &all)
	for _, configuration := range all.Items {
		for _, hook := range configuration.Webhooks {
			if service := hook.ClientConfig.Service; service != nil && slices.Contains(hyperConvergedWebhooks, hook.Name) {
				return service.Namespace, nil
			}
		}
	}
	return "", err
}

// ofBinding finds an operator that was installed without its webhooks.
func ofBinding(ctx context.Context, c client.Reader) (string, error) {
	var binding rbacv1.ClusterRoleBinding
	err := c.Get(ctx, client.ObjectKey{Name: HCO}, &binding)
	if err != nil || len(binding.Subjects) == 0 {
		return "", client.IgnoreNotFound(err)
	}
	return binding.Subjects[0].Namespace, nil
}
