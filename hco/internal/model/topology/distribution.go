package topology

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Distribution is a Kubernetes whose habits matter to the stack. The zero value stands for any other.
type Distribution string

// The distributions that a Node gives away.
const (
	K0s      Distribution = "k0s"
	K3s      Distribution = "k3s"
	MicroK8s Distribution = "MicroK8s"
	RKE2     Distribution = "RKE2"
)

// DistributionOf goes by the kubelet's version, such as v1.34.3+k0s. MicroK8s marks only its labels.
func DistributionOf(node *corev1.Node) Distribution {
	if metav1.HasLabel(node.ObjectMeta, "microk8s.io/cluster") {
		return MicroK8s
	}
	_, build, _ := strings.Cut(node.Status.NodeInfo.KubeletVersion, "+")
	for _, d := range []Distribution{K0s, K3s, RKE2} {
		if strings.HasPrefix(build, strings.ToLower(string(d))) {
			return d
		}
	}
	return ""
}

// KubeletRoot returns the folder in which the distribution keeps the kubelet by default, or "" if that is /var/lib/kubelet.
func (d Distribution) KubeletRoot() string {
	return map[Distribution]string{K0s: "/var/lib/k0s/kubelet", MicroK8s: "/var/snap/microk8s/common/var/lib/kubelet"}[d]
}

// commonDistribution is zero unless all the Nodes agree.
func commonDistribution(nodes []corev1.Node) (common Distribution) {
	for i := range nodes {
		d := DistributionOf(&nodes[i])
		if i > 0 && d != common {
			return ""
		}
		common = d
	}
	return common
}
