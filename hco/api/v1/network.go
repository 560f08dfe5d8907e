package v1

import (
	"keelson.dev/hco/api/v1beta1"
)

// Networking configures the networks of virtual machines.
type Networking struct {
	// NetworkBinding registers plugins, by name, that connect virtual machines to networks.
	// It lands in KubeVirt's configuration.network.binding.
	NetworkBinding map[string]v1beta1.NetworkBinding `json:"networkBinding,omitempty"`

	// KubeMacPoolConfiguration is the range of MAC addresses for virtual machines.
	// It lands in NetworkAddonsConfig's kubeMacPool.
	KubeMacPoolConfiguration *v1beta1.KubeMacPoolConfiguration `json:"kubeMacPoolConfiguration,omitempty"`

	// KubeSecondaryDNSNameServerIP is the IPv4 address under which the name server for secondary networks
	// is reached. It lands in NetworkAddonsConfig's kubeSecondaryDNS.nameServerIP.
	KubeSecondaryDNSNameServerIP string `json:"kubeSecondaryDNSNameServerIP,omitempty"`
}
