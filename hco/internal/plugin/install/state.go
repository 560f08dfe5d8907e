package install

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// Label marks what an install has applied.
const Label = plan.InstalledLabel

const keelsonName = plan.KeelsonPart

func isMarked(obj metav1.Object) bool {
	value := obj.GetLabels()[Label]
	return value != "" && value != keelsonName
}

// isKeelsons reports whether an object comes from Keelson's manifests, whoever has applied them.
func isKeelsons(obj metav1.Object) bool {
	return slices.Contains(cluster.OperatorNames(), obj.GetLabels()[ownership.NameLabel])
}

// Query returns what an install must know before it has its manifests.
func Query(namespace string) cluster.Query {
	// Upstream's conversion webhook may be down, and upstream is refused anyway.
	hasOurCRD := func(s cluster.Snapshot) bool { return s.CRD != nil && isKeelsons(s.CRD) }
	named := plan.Named(kube.Deployment, namespace, cluster.HCO)
	for _, p := range Peers {
		named = append(named, p.crd(), p.roleBinding())
	}
	peerOperators := func(s cluster.Snapshot) (operators plan.Inventory) {
		for _, p := range Peers {
			operators = append(operators, p.boundOperator(s)...)
		}
		return operators
	}
	return cluster.Query{Namespace: namespace, Parts: []cluster.Part{
		cluster.ReadUpstream, cluster.ReadCRD, cluster.If(hasOurCRD, cluster.ReadHyperConverged), cluster.ReadHistory, cluster.ReadNodes,
		cluster.ReadPeers, cluster.ReadResources, named.Read(), cluster.ReadNamed(peerOperators), cluster.ReadAll(storageClassKind),
	}}
}

var storageClassKind = kube.NewKind(storagev1.SchemeGroupVersion, "StorageClass")

func storageClasses(s cluster.Snapshot) (classes []storagev1.StorageClass) {
	for _, class := range plan.Inventory(s.Objects).OfKind(storageClassKind) {
		classes = append(classes, *plan.As[storagev1.StorageClass](class))
	}
	return classes
}

// state is what a snapshot means for an install. Whatever does not exist is nil.
type state struct {
	cluster.Snapshot
	keelson *appsv1.Deployment
	// saved is the revision that would bring back a HyperConverged that is gone.
	saved  *history.Revision
	pauses pause.List
}

func stateOf(s cluster.Snapshot) state {
	keelson := s.Find(plan.Identity(kube.Deployment, s.Namespace, cluster.HCO))
	return state{Snapshot: s, keelson: plan.As[appsv1.Deployment](keelson), saved: s.History.Undo(nil), pauses: pause.InForce(s.Decoded(), s.Now)}
}

// isAbandoned reports whether the components have outlived their HyperConverged.
func (s state) isAbandoned() bool {
	return s.HyperConverged == nil && slices.ContainsFunc(Peers, func(p *Peer) bool { return s.Resources[p.Kind].Ours != nil })
}

type peerState struct {
	crd *unstructured.Unstructured
	// operator is the Deployment of a peer that an earlier run has installed.
	operator *appsv1.Deployment
	// foundAt is the Deployment of any other.
	foundAt client.ObjectKey
	// running is the version that the peer has finished rolling out, or "".
	running string
	// inTheWay is a resource of the peer's kind that HCO would not take as its own.
	inTheWay *unstructured.Unstructured
}

func (p *Peer) stateIn(s cluster.Snapshot) peerState {
	found := peerState{crd: s.Find(p.crd())}
	resources := s.Resources[p.Kind]
	if resource := cmp.Or(resources.Ours, resources.Offered); resource != nil {
		found.running = component.Named(p.Kind).Report(resource).Version
	} else if len(resources.Foreign) > 0 {
		found.inTheWay = resources.Foreign[0]
	}
	switch ours, other := p.boundOperator(s).In(s), s.Peers[p.Kind]; {
	case len(ours) > 0:
		found.operator = plan.As[appsv1.Deployment](ours[0])
	case other != nil:
		found.foundAt = other.Deployment
	}
	return found
}

func (p *Peer) crd() *unstructured.Unstructured {
	return plan.Identity(kube.CRD, "", component.Named(p.Kind).CRD)
}

func (p *Peer) roleBinding() *unstructured.Unstructured {
	return plan.Identity(kube.ClusterRoleBinding, "", p.Binding)
}

// boundOperator names the Deployment of a peer that an earlier run has installed, if there is such a peer. It goes by the
// ClusterRoleBinding: the Deployment's registry carries over to an upgrade, so it must not be a tenant's look-alike.
func (p *Peer) boundOperator(s cluster.Snapshot) plan.Inventory {
	crd, binding := s.Find(p.crd()), plan.As[rbacv1.ClusterRoleBinding](s.Find(p.roleBinding()))
	if crd == nil || !isMarked(crd) || binding == nil || len(binding.Subjects) == 0 {
		return nil
	}
	return plan.Named(kube.Deployment, binding.Subjects[0].Namespace, p.Deployment)
}
