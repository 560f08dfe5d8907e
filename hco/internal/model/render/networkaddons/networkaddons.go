// Package networkaddons renders the spec of the NetworkAddonsConfig resource.
package networkaddons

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
	"keelson.dev/hco/internal/model/foreign"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
)

// Kind names the component that provides secondary networks.
const Kind = "NetworkAddonsConfig"

// OverrideField names its entry in spec.overrides.
const OverrideField = "networkAddons"

const ipamField = "kubevirtIpamController"

// CertificateIssuers are the kinds that show that cert-manager or OpenShift can issue the IPAM controller's
// certificate. Add-ons that are asked for that controller with neither deploy nothing at all.
var CertificateIssuers = []kube.Kind{
	kube.NewKind(schema.GroupVersion{Group: "cert-manager.io", Version: "v1"}, "Certificate"),
	kube.NewKind(schema.GroupVersion{Group: "operator.openshift.io", Version: "v1"}, "Network"),
}

// AfterPatch adds what is inherited from OpenShift, and leaves out the IPAM controller where nothing could issue its certificate.
func AfterPatch(spec map[string]any, in settings.Input) {
	baseDomain.inherit(spec, in.OpenShift.BaseDomain, in)
	networkNamespace.inherit(spec, in.OpenShift.NetworkNamespace, in)
	if in.NoCertificateIssuer {
		delete(spec, ipamField)
	}
}

// Warnings says what AfterPatch leaves out.
func Warnings(in settings.Input) []string {
	switch chosen := settings.Override(in.HyperConverged, OverrideField)[ipamField]; {
	case !in.NoCertificateIssuer, chosen == hcov1.Unset:
	case chosen != nil:
		return []string{"the network add-ons deploy nothing, because their override asks for " + ipamField + ", which needs cert-manager outside OpenShift"}
	default:
		return []string{"the network add-ons' IPAM controller (" + ipamField + ") is left out, because it needs cert-manager outside OpenShift"}
	}
	return nil
}

// HasIPAMController reports whether the existing resource asks for the IPAM controller.
func HasIPAMController(in settings.Input) bool {
	_, found, _ := unstructured.NestedFieldNoCopy(in.ExistingOrEmpty(Kind).Object, "spec", ipamField)
	return found
}

// Spec returns the wanted spec, and what is wrong with the input.
func Spec(in settings.Input) (any, field.ErrorList) {
	certs, certProblems := settings.CertConfig(in.Spec)
	spec := &foreign.NetworkAddonsSpec{
		Multus:      foreign.On(!discover(in).OtherMultus),
		LinuxBridge: foreign.On(true),
		IPAM:        foreign.On(true),
		OVS:         foreign.On(in.Annotations[hcov1.AnnotationDeployOVS] == "true"),
		KubeMacPool: api.OrZero(in.Spec.KubeMacPoolConfiguration),
		Certificates: foreign.SelfSigned{
			CARotate: certs.CA.Duration, CAOverlap: certs.CA.RenewBefore,
			CertRotate: certs.Server.Duration, CertOverlap: certs.Server.RenewBefore,
		},
		TLSSecurityProfile: settings.TLSProfile(in.Spec),
		Placement: foreign.NetworkPlacements{
			Infra:     networkPlacement(api.OrZero(in.Spec.Infra.NodePlacement)),
			Workloads: networkPlacement(api.OrZero(in.Spec.Workloads.NodePlacement)),
		},
	}
	if api.OrZero(in.Spec.FeatureGates.DeployKubeSecondaryDNS) {
		spec.SecondaryDNS = &foreign.SecondaryDNS{NameServerIP: in.Spec.KubeSecondaryDNSNameServerIP}
	}
	return spec, slices.Concat(certProblems, settings.CheckTLS(in.Spec), settings.CheckInfra(in.Spec), settings.CheckWorkloads(in.Spec), checkNameServer(in.Spec),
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
	affinity := api.OrZero(full.DeepCopy())
	narrow := func(term *corev1.PodAffinityTerm) {
		term.NamespaceSelector, term.MatchLabelKeys, term.MismatchLabelKeys = nil, nil, nil
	}
	for _, rules := range []corev1.PodAffinity{api.OrZero(affinity.PodAffinity), corev1.PodAffinity(api.OrZero(affinity.PodAntiAffinity))} {
		for i := range rules.RequiredDuringSchedulingIgnoredDuringExecution {
			narrow(&rules.RequiredDuringSchedulingIgnoredDuringExecution[i])
		}
		for i := range rules.PreferredDuringSchedulingIgnoredDuringExecution {
			narrow(&rules.PreferredDuringSchedulingIgnoredDuringExecution[i].PodAffinityTerm)
		}
	}
	return affinity
}

// NarrowsAffinity reports whether the add-ons get less of a placement than it says.
func NarrowsAffinity(p *api.NodePlacement) bool {
	return !equality.Semantic.DeepEqual(networkAffinity(api.OrZero(p).Affinity), api.OrZero(api.OrZero(p).Affinity))
}

func checkNameServer(spec hcov1.HyperConvergedSpec) field.ErrorList {
	text := spec.KubeSecondaryDNSNameServerIP
	if address, _ := netip.ParseAddr(text); text != "" && !address.Is4() {
		return field.ErrorList{field.Invalid(settings.SpecPath.Child("kubeSecondaryDNSNameServerIP"), text, "must be an IPv4 address")}
	}
	return nil
}

// checkMACRange refuses a range that would make the add-ons deploy nothing, which only their status would tell.
func checkMACRange(pool hcov1.KubeMacPoolConfiguration) (problems field.ErrorList) {
	if pool == (hcov1.KubeMacPoolConfiguration{}) {
		return nil
	}
	path := settings.SpecPath.Child("kubeMacPoolConfiguration")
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
