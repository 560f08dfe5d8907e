// Package upstream notices the operator that HCO replaces: the KubeVirt project's own.
package upstream

import (
	"context"
	"errors"
	"sync/atomic"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/watch"
)

// +kubebuilder:rbac:groups=apps,resources=deployments,resourceNames=hyperconverged-cluster-operator,verbs=get
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=validatingwebhookconfigurations,resourceNames=validate-hco.kubevirt.io,verbs=get;list;watch
// +kubebuilder:rbac:groups=admissionregistration.k8s.io,resources=mutatingwebhookconfigurations,resourceNames=mutate-hco.kubevirt.io,verbs=get;list;watch

// Operator is the name of upstream's Deployment, and the label "name" of its pods. Under OLM the Deployment
// has the name of ours, so there the two cannot run side by side.
const Operator = "hyperconverged-cluster-operator"

// The kinds of the objects that give upstream away.
var (
	DeploymentKind = kube.NewKind(appsv1.SchemeGroupVersion, "Deployment")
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

// Watch keeps the Traces current. Most clusters never had upstream, so it reads only after a change.
type Watch struct {
	live       client.Reader
	deployment client.ObjectKey
	current    atomic.Bool
	traces     Traces
}

// NewWatch returns a watch for upstream in a namespace, and the sources that turn its changes into the request.
func NewWatch(mgr ctrl.Manager, request ctrl.Request) (*Watch, []source.Source, error) {
	w := &Watch{live: mgr.GetClient(), deployment: client.ObjectKey{Namespace: request.Namespace, Name: Operator}}
	changed := func(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request {
		w.current.Store(false)
		return []ctrl.Request{request}
	}
	deployment, err := watch.New(mgr, DeploymentKind.Resource(), "metadata.name="+Operator)
	sources := []source.Source{deployment.In(request.Namespace).Source(changed)}
	for _, hook := range Webhooks {
		registration, hookErr := watch.New(mgr, hook.Kind.Resource(), "metadata.name="+hook.Name)
		sources, err = append(sources, registration.Source(changed)), errors.Join(err, hookErr)
	}
	return w, sources, err
}

// Traces is for one pass at a time. With an error, it returns the last that were known.
func (w *Watch) Traces(ctx context.Context) (Traces, error) {
	if w.current.Swap(true) {
		return w.traces, nil
	}
	traces, err := w.read(ctx)
	if err != nil {
		w.current.Store(false)
		return w.traces, err
	}
	w.traces = traces
	return traces, nil
}

func (w *Watch) read(ctx context.Context) (traces Traces, err error) {
	deployment := &appsv1.Deployment{}
	found, err := kube.Get(ctx, w.live, DeploymentKind, w.deployment, deployment)
	if err != nil {
		return Traces{}, err
	}
	if found && (ptr.Deref(deployment.Spec.Replicas, 1) > 0 || deployment.Status.Replicas > 0) {
		traces.Running = kube.Name(DeploymentKind.Kind, deployment)
	}
	for _, hook := range Webhooks {
		registration, err := kube.GetMetadata(ctx, w.live, hook.Kind, client.ObjectKey{Name: hook.Name})
		if err != nil {
			return Traces{}, err
		}
		if registration != nil {
			traces.Webhooks = append(traces.Webhooks, kube.Name(hook.Kind.Kind, registration))
		}
	}
	return traces, nil
}
