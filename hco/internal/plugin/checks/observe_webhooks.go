package checks

import (
	"context"
	"errors"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/shared/api"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
)

// observeWebhooks covers everyone's admission webhooks, since any of them can refuse our writes, and our own conversion webhook.
func observeWebhooks(ctx context.Context, o *observer, namespace string) ([]webhook, error) {
	admission, admissionErr := admissionWebhooks(ctx, o, namespace)
	conversion, conversionErr := conversionWebhook(ctx, o)
	if err := errors.Join(admissionErr, conversionErr); err != nil {
		return nil, err
	}
	hooks := slices.Concat(admission, conversion)
	for i, hook := range hooks {
		if hook.service.Name != "" {
			hooks[i].backing = factOf(backingOf(ctx, o, hook.service))
		}
	}
	return hooks, nil
}

// admissionWebhooks returns one entry for each server of each configuration, with the worst effect of those that it serves.
func admissionWebhooks(ctx context.Context, live client.Reader, namespace string) (hooks []webhook, _ error) {
	namespaceLabels := labels.Set{corev1.LabelMetadataName: namespace}
	existing, err := kube.GetMetadata(ctx, live, kube.Namespace, client.ObjectKey{Name: namespace})
	if err != nil {
		return nil, err
	}
	if existing != nil {
		namespaceLabels = existing.Labels
	}
	for _, kind := range []kube.Kind{upstream.MutatingKind, upstream.ValidatingKind} {
		for obj, err := range kube.EachWhole(ctx, live, kind) {
			if err != nil {
				return nil, err
			}
			// The two kinds agree in every field that matters here.
			configuration, _ := decode.Resource[admissionv1.ValidatingWebhookConfiguration](obj)
			for _, registered := range configuration.Webhooks {
				hook := webhook{owner: kube.Name(kind.Kind, obj), effect: effectOf(registered, namespaceLabels)}
				if service := registered.ClientConfig.Service; service != nil {
					hook.service = client.ObjectKey{Namespace: service.Namespace, Name: service.Name}
				}
				hooks = merge(hooks, hook)
			}
		}
	}
	return hooks, nil
}

func merge(hooks []webhook, hook webhook) []webhook {
	i := slices.IndexFunc(hooks, func(other webhook) bool { return other.owner == hook.owner && other.service == hook.service })
	if i < 0 {
		return append(hooks, hook)
	}
	hooks[i].effect = max(hooks[i].effect, hook.effect)
	return hooks
}

// conversionWebhook returns none while v1 is off.
func conversionWebhook(ctx context.Context, live client.Reader) ([]webhook, error) {
	var crd apiextensionsv1.CustomResourceDefinition
	if err := live.Get(ctx, client.ObjectKey{Name: hcov1.CRDName}, &crd); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	server := api.OrZero(api.OrZero(crd.Spec.Conversion).Webhook)
	service := api.OrZero(server.ClientConfig).Service
	if service == nil {
		return nil, nil
	}
	key := client.ObjectKey{Namespace: service.Namespace, Name: service.Name}
	return []webhook{{owner: kube.Name(kube.CRD.Kind, &crd), service: key, effect: blocksConversion}}, nil
}

func backingOf(ctx context.Context, live client.Reader, key client.ObjectKey) (backing, error) {
	var service corev1.Service
	if err := live.Get(ctx, key, &service); err != nil {
		return noService, client.IgnoreNotFound(err)
	}
	if service.Spec.Type == corev1.ServiceTypeExternalName {
		return outside, nil
	}
	var list discoveryv1.EndpointSliceList
	err := live.List(ctx, &list, client.InNamespace(key.Namespace), client.MatchingLabels{discoveryv1.LabelServiceName: key.Name})
	for _, slice := range list.Items {
		if slices.ContainsFunc(slice.Endpoints, func(e discoveryv1.Endpoint) bool { return ptr.Deref(e.Conditions.Ready, true) }) {
			return ready, nil
		}
	}
	return noPod, err
}
