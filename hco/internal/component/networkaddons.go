package component

import (
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/foreign"
	"keelson.dev/shared/api"
)

// +kubebuilder:rbac:groups=networkaddonsoperator.network.kubevirt.io,resources=networkaddonsconfigs,verbs=get;list;watch;create;patch;delete

var networkAddons = Component{
	GroupVersionKind: schema.GroupVersionKind{Group: "networkaddonsoperator.network.kubevirt.io", Version: "v1", Kind: "NetworkAddonsConfig"},
	CRD:              "networkaddonsconfigs.networkaddonsoperator.network.kubevirt.io",
	Name:             hcov1.NetworkAddonsName,
	Role:             "network",
	VersionField:     "observedVersion",
	VersionEnv:       "NETWORK_ADDONS_VERSION",
	PatchAnnotation:  hcov1.AnnotationNetworkAddonsPatch,
	Spec:             networkAddonsSpec,
}

func networkAddonsSpec(in Input) (any, field.ErrorList) {
	certs, certProblems := certConfig(in.Spec)
	spec := &foreign.NetworkAddonsSpec{
		Multus:      foreign.On(true),
		LinuxBridge: foreign.On(true),
		IPAM:        foreign.On(true),
		OVS:         foreign.On(in.Annotations[hcov1.AnnotationDeployOVS] == "true"),
		KubeMacPool: orZero(in.Spec.KubeMacPoolConfiguration),
		Certificates: foreign.SelfSigned{
			CARotate: certs.CA.Duration, CAOverlap: certs.CA.RenewBefore,
			CertRotate: certs.Server.Duration, CertOverlap: certs.Server.RenewBefore,
		},
		TLSSecurityProfile: tlsProfile(in.Spec),
		Placement: foreign.NetworkPlacements{
			Infra:     networkPlacement(orZero(in.Spec.Infra.NodePlacement)),
			Workloads: networkPlacement(orZero(in.Spec.Workloads.NodePlacement)),
		},
	}
	if orZero(in.Spec.FeatureGates.DeployKubeSecondaryDNS) {
		spec.SecondaryDNS = &foreign.SecondaryDNS{NameServerIP: in.Spec.KubeSecondaryDNSNameServerIP}
	}
	return spec, slices.Concat(certProblems, checkTLS(in.Spec), checkInfra(in.Spec), checkWorkloads(in.Spec), checkNameServer(in.Spec))
}

func networkPlacement(p api.NodePlacement) *foreign.NetworkPlacement {
	if len(p.NodeSelector) == 0 && p.Affinity == nil && len(p.Tolerations) == 0 {
		return nil
	}
	return &foreign.NetworkPlacement{NodeSelector: p.NodeSelector, Affinity: networkAffinity(p.Affinity), Tolerations: p.Tolerations}
}

// networkAffinity leaves out the fields of a pod affinity term that the add-ons' schema lacks, and would refuse.
func networkAffinity(full *corev1.Affinity) corev1.Affinity {
	affinity := orZero(full.DeepCopy())
	narrow := func(term *corev1.PodAffinityTerm) {
		term.NamespaceSelector, term.MatchLabelKeys, term.MismatchLabelKeys = nil, nil, nil
	}
	for _, rules := range []corev1.PodAffinity{orZero(affinity.PodAffinity), corev1.PodAffinity(orZero(affinity.PodAntiAffinity))} {
		for i := range rules.RequiredDuringSchedulingIgnoredDuringExecution {
			narrow(&rules.RequiredDuringSchedulingIgnoredDuringExecution[i])
		}
		for i := range rules.PreferredDuringSchedulingIgnoredDuringExecution {
			narrow(&rules.PreferredDuringSchedulingIgnoredDuringExecution[i].PodAffinityTerm)
		}
	}
	return affinity
}

// narrowsAffinity reports whether the add-ons get less of a placement than it says.
func narrowsAffinity(p *api.NodePlacement) bool {
	return !equality.Semantic.DeepEqual(networkAffinity(orZero(p).Affinity), orZero(orZero(p).Affinity))
}

func checkNameServer(spec hcov1.HyperConvergedSpec) field.ErrorList {
	text := spec.KubeSecondaryDNSNameServerIP
	if address, _ := netip.ParseAddr(text); text != "" && !address.Is4() {
		return field.ErrorList{field.Invalid(specPath.Child("kubeSecondaryDNSNameServerIP"), text, "must be an IPv4 address")}
	}
	return nil
}
