// Package upstream notices the operator that HCO replaces: the KubeVirt project's own.
package upstream

import (
	"context"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=apps,resources=deployments,resourceNames=hyperconverged-cluster-operator,verbs=get
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=validate-hco.kubevirt.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations,resourceNames=mutate-hco.kubevirt.io,verbs=get;list;watch

// Operator is the name of upstream's Deployment, and the label "name" of its pods. Under OLM the Deployment
// has the name of ours, so there the two cannot run side by side.
const Operator = "hyperconverged-cluster-operator"

// The kinds of the objects that give upstream away.
var (
	ValidatingKind = kube.NewKind(admissionv1.SchemeGroupVersion, "ValidatingWebhookConfiguration")
	MutatingKind   = kube.NewKind(admissionv1.SchemeGroupVersion, "MutatingWebhookConfiguration")
)

// Webhooks are upstream's registrations for the HyperConverged. They fail closed.
var Webhooks = []struct {
	Kind kube.Kind
	Name string
}{{MutatingKind, "mutate-hco.kubevirt.io"}, {ValidatingKind, "validate-hco.kubevirt.io"}}

// Traces are what there is of upstream.
type Traces struct {
	// Running names its Deployment, unless that is scaled to nothing. A pod that is down now may be back at once.
	Running string
	// Webhooks names those that are registered.
	Webhooks []string
}

// WebhookScopes hold all that Find reads besides the Deployment.
func WebhookScopes() (scopes []cache.Scope) {
	for _, hook := range Webhooks {
		scopes = append(scopes, cache.Scope{Kind: hook.Kind, Name: hook.Name})
	}
	return scopes
}

// InCharge names upstream's operator if the stack in a namespace is that one's, or returns "". It is so even while the operator
// is scaled to nothing, until Keelson has taken the HyperConverged on. That is nil if there is none.
func InCharge(ctx context.Context, live client.Reader, namespace string, hc *hcov1.HyperConverged) (string, error) {
	var deployments appsv1.DeploymentList
	if err := live.List(ctx, &deployments, client.InNamespace(namespace)); err != nil {
		return "", err
	}
	isKeelsons, err := wasTakenOn(ctx, live, namespace, hc)
	if err != nil {
		return "", err
	}
	for _, d := range deployments.Items {
		isUpstreams := d.Name == Operator || d.Spec.Selector.MatchLabels["name"] == Operator
		if isUpstreams && (!isKeelsons || ptr.Deref(d.Spec.Replicas, 1) > 0) {
			return kube.Name(kube.Deployment.Kind, &d), nil
		}
	}
	return "", nil
}

// wasTakenOn goes by what only Keelson writes.
func wasTakenOn(ctx context.Context, live client.Reader, namespace string, hc *hcov1.HyperConverged) (bool, error) {
	if hc != nil {
		return len(hc.Status.Components) > 0, nil
	}
	return history.Store{Reader: live, Namespace: namespace}.Exists(ctx)
}

// Find looks for upstream in a namespace.
func Find(ctx context.Context, reader client.Reader, namespace string) (traces Traces, err error) {
	deployment := &appsv1.Deployment{}
	found, err := kube.Get(ctx, reader, kube.Deployment, client.ObjectKey{Namespace: namespace, Name: Operator}, deployment)
	if err != nil {
		return Traces{}, err
	}
	if found && (ptr.Deref(deployment.Spec.Replicas, 1) > 0 || deployment.Status.Replicas > 0) {
		traces.Running = kube.Name(kube.Deployment.Kind, deployment)
	}
	for _, hook := range Webhooks {
		registration, err := kube.GetMetadata(ctx, reader, hook.Kind, client.ObjectKey{Name: hook.Name})
		if err != nil {
			return Traces{}, err
		}
		if registration != nil {
			traces.Webhooks = append(traces.Webhooks, kube.Name(hook.Kind.Kind, registration))
		}
	}
	return traces, nil
}
