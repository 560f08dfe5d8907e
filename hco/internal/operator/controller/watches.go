package controller

import (
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/crons"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/monitoring"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// sources returns all that starts a pass.
func (r *reconciler) sources() []source.Source {
	enqueue, request := cache.Handler(r.enqueue), reconcile.Request{NamespacedName: r.key}
	sources := []source.Source{
		r.cache.Source(stored.Scope, r.noteSettings, r.noteVanished, pass.EnqueueSelf, enqueue.If(r.concernsRival)),
		r.cache.Kinds(enqueue, optionalKinds()...),
		r.cache.Sources(r.scopes(), enqueue),
		r.crons.Source(request),
		r.blockers,
		r.conversion.changed.Source(enqueue),
		r.webhooks.Changed.Source(enqueue),
		r.cache.FailuresChanged.Source(enqueue),
	}
	operators := []string{upstream.Operator}
	for _, c := range r.components {
		if c.operator != nil {
			sources, operators = append(sources, c.operator.Source(request)), append(operators, c.Operator)
		}
	}
	return append(sources, r.cache.Source(cache.Scope{Kind: kube.Deployment, Namespace: r.key.Namespace}, enqueue.Named(operators...)))
}

// enqueue starts a pass over the one HyperConverged that is served.
func (r *reconciler) enqueue(_ cache.Change, queue cache.Queue) {
	queue.Add(reconcile.Request{NamespacedName: r.key})
}

// scopes returns those of which every change starts a pass.
func (r *reconciler) scopes() []cache.Scope {
	namespace := r.key.Namespace
	scopes := slices.Concat(upstream.WebhookScopes(), peeroperator.KubeVirtScopes, peeroperator.HomeScopes())
	scopes = append(scopes, r.nodes.Scope, history.Scope(namespace), cache.Scope{Kind: kube.Namespace, Name: namespace})
	for _, c := range component.All {
		scopes = append(scopes, cache.Scope{Kind: c.APIKind(), Optional: true, Keep: cache.Whole})
	}
	for _, a := range installed.Accessories {
		key := a.Key(namespace)
		scopes = append(scopes, cache.Scope{Kind: a.Kind, Optional: a.Kind == a.EnabledBy, Namespace: key.Namespace, Name: key.Name, Keep: cache.Whole})
	}
	for _, kind := range openshift.Kinds {
		scopes = append(scopes, cache.Scope{Kind: kind, Optional: true})
	}
	for _, o := range monitoring.PeerObjects {
		scopes = append(scopes, peerObjectScope(o))
	}
	for _, kind := range neighbourKinds {
		scopes = append(scopes, cache.Scope{Kind: kind, Optional: true, Keep: cache.Whole})
	}
	return scopes
}

// neighbourKinds are other operators', and have a few objects each.
var neighbourKinds = []kube.Kind{storage.ProfileKind, monitoring.PrometheusKind}

// optionalKinds returns those whose coming or going changes what is wanted, or what is reported.
func optionalKinds() []kube.Kind {
	kinds := slices.Concat(openshift.Kinds, networkaddons.CertificateIssuers, neighbourKinds, []kube.Kind{crons.Kind})
	for _, c := range component.All {
		kinds = append(kinds, c.APIKind())
	}
	for _, a := range installed.Accessories {
		kinds = append(kinds, a.EnabledBy)
	}
	return kinds
}

// concernsRival reports whether a change is of a HyperConverged in another namespace to which the stack may belong.
func (r *reconciler) concernsRival(change cache.Change) bool {
	return change.Key.Namespace != r.key.Namespace && slices.ContainsFunc(change.States(), func(hc *cache.Object) bool {
		return slices.Contains(hc.Metadata().Finalizers, hcov1.Finalizer)
	})
}
