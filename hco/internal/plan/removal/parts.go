package removal

import (
	"cmp"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/peers"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// virtTemplateLease is that of virt-template-controller, which KubeVirt deploys from 1.9 on.
const virtTemplateLease = "61e1d0f4.kubevirt.io"

// part is one manifest that an install applies. It goes or stays as a whole, since half an operator is of use to nobody.
type part struct {
	// name is its value of the install's label, and namespace the one that a peer's manifest has.
	name, title, namespace string
	// peerKind is that of the component which a peer serves, or "" for Keelson.
	peerKind string
	// crds and deployments tell who has installed it, and binding where.
	crds, deployments []string
	binding           string
	// leases are those that a peer's programs leave behind.
	leases []string
}

var (
	kubeVirtPart = peerPart(peers.KubeVirt, peers.KubeVirt.Deployment, "kubevirt",
		"virt-operator", "virt-controller", "virt-synchronization-controller", virtTemplateLease)
	cdiPart = peerPart(peers.CDI, "The real "+peers.CDI.Deployment, "cdi",
		"cdi-operator-leader-election-helper", "cdi-controller-leader-election-helper")
	networkAddonsPart = peerPart(peers.NetworkAddons, peers.NetworkAddons.Deployment, "cluster-network-addons")
	keelsonPart       = part{
		name: plan.KeelsonPart, title: "Keelson", binding: cluster.HCO,
		crds: []string{hcov1.CRDName, sspv1.CRDName}, deployments: []string{cluster.HCO, cluster.SSP},
	}
	// parts ends with Keelson, whose binding tells a later run where the stack was.
	parts = []part{kubeVirtPart, cdiPart, networkAddonsPart, keelsonPart}
)

func peerPart(p *peers.Peer, title, namespace string, leases ...string) part {
	return part{
		name: p.Name, title: title, namespace: namespace, peerKind: p.Serves.Kind, binding: p.Binding,
		crds: []string{p.Serves.CRDName()}, deployments: []string{p.Deployment}, leases: leases,
	}
}

// partState is a part as a cluster has it.
type partState struct {
	part
	cluster.Snapshot
	// installer is the field manager of an install.
	installer string
}

func (o Options) partsIn(s cluster.Snapshot) (states []partState) {
	for _, each := range parts {
		states = append(states, partState{each, s, o.Installer})
	}
	return states
}

func (p partState) isLabelled(obj *unstructured.Unstructured) bool {
	return obj.GetLabels()[plan.InstalledLabel] == p.name
}

func (p partState) isInstalled(obj *unstructured.Unstructured) bool {
	return p.isLabelled(obj) && plan.IsAppliedBy(obj, p.installer)
}

// home is the only namespace in which its objects count. It goes by what no tenant can write.
func (p partState) home() string {
	if binding := p.Find(plan.Identity(kube.ClusterRoleBinding, "", p.binding)); binding != nil && p.isInstalled(binding) {
		if subjects := plan.As[rbacv1.ClusterRoleBinding](binding).Subjects; len(subjects) > 0 {
			return subjects[0].Namespace
		}
	}
	if p.peerKind == "" {
		return p.Namespace
	}
	return p.namespace
}

// labelled returns what bears its label, whoever has made that.
func (p partState) labelled() plan.Inventory {
	home := p.home()
	return plan.Inventory(p.Objects).OfKind(installedKinds()...).Where(func(obj *unstructured.Unstructured) bool {
		return p.isLabelled(obj) && cmp.Or(obj.GetNamespace(), home) == home
	})
}

// installed returns what an install has applied for it.
func (p partState) installed() plan.Inventory {
	installed := p.labelled().Where(p.isInstalled)
	if p.peerKind == "" && p.Peers[cdiPart.peerKind] != nil { // Someone has put the real CDI over the stub, and it has taken over these two.
		taken := append(plan.Named(kube.CRD, "", cdiv1.CDICRDName), plan.Identity(kube.ClusterRoleBinding, "", cdiPart.binding))
		return installed.Except(taken.Has)
	}
	return installed
}

// landmarks are the objects that any way of installing it makes.
func (p partState) landmarks() plan.Inventory {
	return append(plan.Named(kube.CRD, "", p.crds...), plan.Named(kube.Deployment, p.home(), p.deployments...)...)
}

// whyKept is "" if the part is to go, or if there is nothing of it but what its programs have left behind.
func (p partState) whyKept() string {
	installed, landmarks := p.installed(), p.landmarks().In(p.Snapshot)
	peer := p.Peers[p.peerKind]
	if peer == nil && p.peerKind == cdiPart.peerKind { // The stub has a CRD and a Deployment of the same names.
		landmarks = landmarks.Except(isStubs)
	}
	for _, obj := range slices.Concat(landmarks, installed) {
		if tool := gitops.Installer(obj); tool != "" {
			return fmt.Sprintf("%s manages %s, so remove it there", tool, cluster.NameOf(obj))
		}
	}
	if others := landmarks.Except(p.isInstalled); len(others) > 0 {
		return cluster.NameOf(others[0]) + " was not put there by 'kubectl hco install'"
	}
	if peer != nil && len(landmarks) > 0 && peer.Deployment.Namespace != p.home() {
		return "Deployment " + peer.Deployment.String() + " was not put there by 'kubectl hco install'"
	}
	for _, crd := range installed.OfKind(kube.CRD) {
		if users := plan.Inventory(p.Objects).OfKind(kindOfCRD(crd)); len(users) > 0 { // Those of the stack are not among the objects.
			return cluster.NameOf(users[0]) + " is not the stack's, and would go with its CRD"
		}
	}
	return ""
}

func isStubs(obj *unstructured.Unstructured) bool {
	return obj.GetLabels()[cdiv1.LabelStub] != "" || obj.GetLabels()[ownership.NameLabel] == cluster.CDI
}

// isStacks reports whether the uninstall removes a resource before it comes to the operators.
func isStacks(s cluster.Snapshot, resource metav1.Object) bool {
	return slices.ContainsFunc(resourcesOf(s), func(ours *unstructured.Unstructured) bool { return ours.GetUID() == resource.GetUID() })
}

func resourcesOf(s cluster.Snapshot) []*unstructured.Unstructured {
	if s.HyperConverged == nil {
		return s.Owned.Components
	}
	return append(slices.Clip(s.Owned.Components), s.HyperConverged)
}

// leftBehind names what its programs have made for themselves. No manifest has that, so nothing else removes it.
func (p partState) leftBehind() plan.Inventory {
	home := p.home()
	if p.peerKind != "" {
		return plan.Named(kube.Lease, home, p.leases...)
	}
	// The stub may have been installed in another way than the other two.
	operators := slices.DeleteFunc(cluster.OperatorNames(), func(name string) bool {
		deployment := p.Find(plan.Identity(kube.Deployment, home, name))
		return deployment != nil && !p.isInstalled(deployment)
	})
	return plan.SelfMade(home, operators...)
}

// kindOfCRD is in the version that is stored, which needs no conversion webhook.
func kindOfCRD(obj *unstructured.Unstructured) kube.Kind {
	crd := plan.As[apiextensionsv1.CustomResourceDefinition](obj)
	version, _ := apihelpers.GetCRDStorageVersion(crd) // The API server admits no CRD without one.
	return kube.Kind{GroupVersionKind: schema.GroupVersionKind{Group: crd.Spec.Group, Version: version, Kind: crd.Spec.Names.Kind}, Plural: crd.Spec.Names.Plural}
}
