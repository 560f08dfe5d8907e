package foreign

import (
	corev1 "k8s.io/api/core/v1"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

// NetworkAddonsSpec is the spec of a networkaddonsoperator.network.kubevirt.io/v1 NetworkAddonsConfig.
type NetworkAddonsSpec struct {
	Multus       Switch                         `json:"multus,omitempty"`
	LinuxBridge  Switch                         `json:"linuxBridge,omitempty"`
	IPAM         Switch                         `json:"kubevirtIpamController,omitempty"`
	OVS          Switch                         `json:"ovs,omitempty"`
	KubeMacPool  hcov1.KubeMacPoolConfiguration `json:"kubeMacPool"`
	SecondaryDNS *SecondaryDNS                  `json:"kubeSecondaryDNS,omitempty"`

	Certificates       SelfSigned              `json:"selfSignConfiguration"`
	TLSSecurityProfile *api.TLSSecurityProfile `json:"tlsSecurityProfile"`
	Placement          NetworkPlacements       `json:"placementConfiguration,omitzero"`
}

// SecondaryDNS publishes the addresses of virtual machines on secondary networks.
type SecondaryDNS struct {
	NameServerIP string `json:"nameServerIP,omitempty"`
}

// SelfSigned sets the lifetimes of the add-ons' certificates.
type SelfSigned struct {
	CARotate    api.Duration `json:"caRotateInterval,omitempty"`
	CAOverlap   api.Duration `json:"caOverlapInterval,omitempty"`
	CertRotate  api.Duration `json:"certRotateInterval,omitempty"`
	CertOverlap api.Duration `json:"certOverlapInterval,omitempty"`
}

// NetworkPlacements places the add-ons' pods.
type NetworkPlacements struct {
	Infra     *NetworkPlacement `json:"infra,omitempty"`
	Workloads *NetworkPlacement `json:"workloads,omitempty"`
}

// NetworkPlacement differs from api.NodePlacement in always having an affinity.
type NetworkPlacement struct {
	NodeSelector map[string]string   `json:"nodeSelector,omitempty"`
	Affinity     corev1.Affinity     `json:"affinity"`
	Tolerations  []corev1.Toleration `json:"tolerations,omitempty"`
}
