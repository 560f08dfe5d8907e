package component

import (
	"bytes"
	"net"
	"net/netip"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/foreign"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

// +kubebuilder:rbac:groups=networkaddonsoperator.network.kubevirt.io,resources=networkaddonsconfigs,verbs=get;list;watch;create;patch;delete

// NetworkAddonsKind names the component that provides secondary networks.
const NetworkAddonsKind = "NetworkAddonsConfig"

const ipamField = "kubevirtIpamController"

// CertificateIssuers are kinds. The IPAM controller gets its certificate from cert-manager,
// or from OpenShift, which the add-ons recognize by the second kind. With neither, they deploy nothing at all.
var CertificateIssuers = []kube.Kind{
	kube.NewKind(schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}, "Certificate"),
	kube.NewKind(schema.GroupVersion{Group: "operator.openshift.io", Version: "v1"}, "Network"),
}

var networkAddons = Component{
	GroupVersionKind: schema.GroupVersionKind{Group: "networkaddonsoperator.network.kubevirt.io", Version: "v1", Kind: NetworkAddonsKind},
	CRD:              "networkaddonsconfigs.networkaddonsoperator.network.kubevirt.io",
	Name:             hcov1.NetworkAddonsName,
	Role:             "network",
	Peer:             &Peer{OldestTested: "0.102", NewestTested: "0.102"},
	VersionField:     "observedVersion",
	VersionEnv:       "NETWORK_ADDONS_VERSION",
	PatchAnnotation:  hcov1.AnnotationNetworkAddonsPatch,
	Spec:             networkAddonsSpec,
	AfterPatch: func(spec map[string]any, in Input) {
		if in.NoCertificateIssuer {
			delete(spec, ipamField)
		}
	},
	Warn: func(in Input) []string {
		if in.NoCertificateIssuer {
			return []string{"the network add-ons' IPAM controller (" + ipamField + ") is left out, because it needs cert-manager outside OpenShift"}
		}
		return nil
	},
}

// HasIPAMController reports whether the existing network add-ons are asked for that.
func HasIPAMController(in Input) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(in.existing(NetworkAddonsKind).Object, "spec", ipamField)
	return found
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
	return spec, slices.Concat(certProblems, checkTLS(in.Spec), checkInfra(in.Spec), checkWorkloads(in.Spec), checkNameServer(in.Spec),
		checkMACRange(spec.KubeMacPool))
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

// checkMACRange refuses what the add-ons would. They then deploy nothing, and say so only in their status.
func checkMACRange(pool hcov1.KubeMacPoolConfiguration) (problems field.ErrorList) {
	if pool == (hcov1.KubeMacPoolConfiguration{}) {
		return nil
	}
	path := specPath.Child("kubeMacPoolConfiguration")
	parse := func(name, text string) net.HardwareAddr {
		address, err := net.ParseMAC(text)
		if err != nil {
			problems = append(problems, field.Invalid(path.Child(name), text, "must be a MAC address, such as 02:00:00:00:00:00"))
		} else if address[0]&1 != 0 {
			problems = append(problems, field.Invalid(path.Child(name), text, "must be a unicast address, whose first byte is even"))
		}
		return address
	}
	start, end := parse("rangeStart", pool.RangeStart), parse("rangeEnd", pool.RangeEnd)
	if len(problems) == 0 && bytes.Compare(start, end) >= 0 {
		problems = append(problems, field.Invalid(path.Child("rangeEnd"), pool.RangeEnd, "must come after rangeStart"))
	}
	return problems
}
