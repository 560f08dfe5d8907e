package install

import (
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/nodes"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/serverclock"
	"keelson.dev/shared/kube"
)

// state is what the cluster has. Whatever does not exist is nil.
type state struct {
	keelson *appsv1.Deployment
	crd     *apiextensionsv1.CustomResourceDefinition
	hc      *unstructured.Unstructured
	// saved is the revision that would bring back a HyperConverged that is gone.
	saved    *history.Revision
	pauses   pause.List
	nodes    topology.Cluster
	upstream upstream.Traces
	cdi      operators.CDIInstall
	peers    map[*Peer]peerState
}

type peerState struct {
	crd *metav1.PartialObjectMetadata
	// operator is the Deployment of a peer that an earlier run has installed.
	operator *appsv1.Deployment
	// foundAt is the Deployment of any other.
	foundAt client.ObjectKey
	// resource is the one of the peer's kind that is HCO's.
	resource *unstructured.Unstructured
	// running is the version that the peer has finished rolling out, or "".
	running string
	// inTheWay is a resource of the peer's kind that HCO would not take as its own.
	inTheWay *unstructured.Unstructured
}

func observe(ctx context.Context, c client.Reader, namespace string) (s state, err error) {
	if s.upstream, err = upstream.Find(ctx, c, namespace); err != nil {
		return s, err
	}
	if s.keelson, err = getDeployment(ctx, c, namespace, operators.HCO); err != nil {
		return s, err
	}
	if s.crd, err = getCRD(ctx, c, hcov1.CRDName); err != nil {
		return s, err
	}
	hc := &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: hcov1.Name}}
	// Upstream's conversion webhook may be down, and upstream is refused anyway.
	if s.crd != nil && isKeelsons(s.crd) {
		if s.hc, err = stored.Find(ctx, c, stored.Key(namespace)); err != nil {
			return s, err
		}
	}
	if s.hc != nil {
		hc = stored.Decode(s.hc).HyperConverged
	}
	revisions, err := history.Store{Reader: c, Namespace: namespace}.List(ctx)
	if err != nil {
		return s, err
	}
	s.saved = revisions.Undo(nil)
	s.pauses = pause.InForce(hc, serverclock.Now(ctx))
	if s.nodes, err = nodes.Describe(ctx, c, hc); err != nil {
		return s, err
	}
	if s.cdi, err = operators.ObserveCDI(ctx, c); err != nil {
		return s, err
	}
	s.peers = map[*Peer]peerState{}
	for _, p := range Peers {
		if s.peers[p], err = p.observe(ctx, c, hc); err != nil {
			return s, err
		}
	}
	return s, nil
}

func (p *Peer) observe(ctx context.Context, c client.Reader, hc *hcov1.HyperConverged) (s peerState, err error) {
	served := component.Named(p.Kind)
	if s.crd, err = kube.Definition(ctx, c, served.APIKind()); s.crd == nil {
		return s, err
	}
	resources, err := installed.Find(ctx, c, served, hc, "")
	if err != nil && !errors.As(err, &kube.UnservedError{}) {
		return s, err
	}
	switch {
	case resources.Ours != nil:
		s.resource, s.running = resources.Ours, served.Report(resources.Ours).Version
	case resources.Offered != nil:
		s.running = served.Report(resources.Offered).Version
	case len(resources.Foreign) > 0:
		s.inTheWay = resources.Foreign[0]
	}
	if !isMarked(s.crd) {
		found, err := p.find(ctx, c)
		if found != nil {
			s.foundAt = found.Deployment
		}
		return s, err
	}
	// The Deployment's registry carries over to an upgrade, so it must not be one that a tenant has named and labelled like it.
	var binding rbacv1.ClusterRoleBinding
	if err := c.Get(ctx, client.ObjectKey{Name: p.binding}, &binding); err != nil || len(binding.Subjects) == 0 {
		return s, client.IgnoreNotFound(err)
	}
	s.operator, err = getDeployment(ctx, c, binding.Subjects[0].Namespace, p.deployment)
	return s, err
}

func getDeployment(ctx context.Context, c client.Reader, namespace, name string) (*appsv1.Deployment, error) {
	deployment := &appsv1.Deployment{}
	if err := c.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, deployment); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return deployment, nil
}

func getCRD(ctx context.Context, c client.Reader, name string) (*apiextensionsv1.CustomResourceDefinition, error) {
	raw, crd := kube.CRD.Empty(), &apiextensionsv1.CustomResourceDefinition{}
	if err := c.Get(ctx, client.ObjectKey{Name: name}, raw); err != nil {
		return nil, client.IgnoreNotFound(err)
	}
	return crd, runtime.DefaultUnstructuredConverter.FromUnstructured(raw.Object, crd)
}

// wantsV1 is true unless Keelson was installed without it.
func (s state) wantsV1() bool {
	return s.crd == nil || slices.ContainsFunc(s.crd.Spec.Versions, func(v apiextensionsv1.CustomResourceDefinitionVersion) bool {
		return v.Name == stored.KindV1.Version
	})
}

// isAbandoned reports whether the components have outlived their HyperConverged.
func (s state) isAbandoned() bool {
	return s.hc == nil && slices.ContainsFunc(Peers, func(p *Peer) bool { return s.peers[p].resource != nil })
}
