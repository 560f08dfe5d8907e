package catalog

import (
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"keelson.dev/shared/apply"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=networking.k8s.io,resources=networkpolicies,resourceNames=ssp-operator-allow-egress-to-kube-api-and-dns-importer-cdi-clone-source;ssp-operator-allow-egress-from-importer-to-datasource;ssp-operator-allow-egress-from-cdi-clone-source-to-cdi-upload-server;ssp-operator-allow-ingress-to-importer-metrics;ssp-operator-allow-ingress-from-cdi-upload-server-to-cdi-clone-source;ssp-operator-allow-ingress-from-cdi-upload-proxy-to-cdi-upload-server,verbs=get;list;watch;create;patch;delete

// goldenNetwork keeps CDI's pods working in the golden-image namespace where traffic is denied by default.
var goldenNetwork = operand.Operand{
	Name:   "golden network",
	Named:  func(operand.Settings) []operand.Ref { return planGoldenNetwork(operand.Input{}, nil).Claims() },
	App:    operand.DataSourcesApp,
	Decide: planGoldenNetwork,
}

// CDI tells its pods apart by this label.
const (
	cdiPodLabel = "cdi.kubevirt.io"

	cdiController = "cdi-deployment"
	importer      = "importer"
	cloneSource   = "cdi-clone-source"
	uploadServer  = "cdi-upload-server"
	uploadProxy   = "cdi-uploadproxy"
)

const (
	apiServerPort = 6443
	cdiPort       = 8443
)

type (
	egressRule = networkingv1.NetworkPolicyEgressRule
	peers      = []networkingv1.NetworkPolicyPeer
	ports      = []networkingv1.NetworkPolicyPort
)

func planGoldenNetwork(operand.Input, operand.Observed) operand.Plan {
	workers := metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{
		{Key: cdiPodLabel, Operator: metav1.LabelSelectorOpIn, Values: []string{importer, cloneSource}},
	}}
	toAPIServer := egressRule{Ports: ports{port(corev1.ProtocolTCP, apiServerPort)}}
	toUploadServer := egressRule{To: inAnyNamespace(uploadServer), Ports: ports{port(corev1.ProtocolTCP, cdiPort)}}
	toAnywhere := egressRule{}
	// A node-local cache or a cloud's resolver is no pod, and its address differs from cluster to cluster.
	toDNS := egressRule{Ports: dnsPorts(53)}
	toOpenShiftDNS := egressRule{To: inNamespace("openshift-dns"), Ports: dnsPorts(5353)}

	return operand.Plan{Wants: []operand.Want{
		allowEgress("egress-to-kube-api-and-dns-importer-cdi-clone-source", workers, toAPIServer, toDNS, toOpenShiftDNS),
		allowEgress("egress-from-importer-to-datasource", cdiPods(importer), toAnywhere),
		allowEgress("egress-from-cdi-clone-source-to-cdi-upload-server", cdiPods(cloneSource), toUploadServer),
		allowIngress("ingress-to-importer-metrics", cdiController, importer),
		// The name has the direction backwards. It is upstream's, so that upstream's policy is adopted.
		allowIngress("ingress-from-cdi-upload-server-to-cdi-clone-source", cloneSource, uploadServer),
		allowIngress("ingress-from-cdi-upload-proxy-to-cdi-upload-server", uploadProxy, uploadServer),
	}}
}

func allowEgress(name string, from metav1.LabelSelector, rules ...egressRule) operand.Want {
	return wantPolicy(name, networkingv1.NetworkPolicySpec{
		PodSelector: from,
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeEgress},
		Egress:      rules,
	})
}

func allowIngress(name, from, to string) operand.Want {
	return wantPolicy(name, networkingv1.NetworkPolicySpec{
		PodSelector: cdiPods(to),
		PolicyTypes: []networkingv1.PolicyType{networkingv1.PolicyTypeIngress},
		Ingress: []networkingv1.NetworkPolicyIngressRule{
			{From: inAnyNamespace(from), Ports: ports{port(corev1.ProtocolTCP, cdiPort)}},
		},
	})
}

func wantPolicy(name string, spec networkingv1.NetworkPolicySpec) operand.Want {
	ref := operand.NetworkPolicy.Ref(sspv1.GoldenImagesNamespace, "ssp-operator-allow-"+name)
	policy := &networkingv1.NetworkPolicy{ObjectMeta: ref.Meta(), Spec: spec}
	return operand.Want{Kind: operand.NetworkPolicy, Intent: apply.Intent{Object: policy, Whole: []string{"spec"}}}
}

func dnsPorts(number int32) ports {
	return ports{port(corev1.ProtocolTCP, number), port(corev1.ProtocolUDP, number)}
}

func inNamespace(name string) peers {
	return peers{{NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}}}}
}

func inAnyNamespace(pod string) peers {
	return peers{{NamespaceSelector: &metav1.LabelSelector{}, PodSelector: new(cdiPods(pod))}}
}

func cdiPods(pod string) metav1.LabelSelector {
	return metav1.LabelSelector{MatchLabels: map[string]string{cdiPodLabel: pod}}
}

func port(protocol corev1.Protocol, number int32) networkingv1.NetworkPolicyPort {
	return networkingv1.NetworkPolicyPort{Protocol: &protocol, Port: new(intstr.FromInt32(number))}
}
