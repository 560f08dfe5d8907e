// Package peers describes the operators of other projects that Keelson can install: their releases, and the manifests of those.
// The plugin and the chart both go by it.
package peers

import (
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"keelson.dev/shared/kube"
)

// Peer is another project's operator, as that project releases it.
type Peer struct {
	// Name is how flags, values and labels spell it.
	Name string
	// Serves is the kind of its resource.
	Serves kube.Kind
	// Repository publishes its Files with each release. Together they are its manifest.
	Repository string
	Files      []string
	// Deployment and Binding name its Deployment and its ClusterRoleBinding, and VersionEnv the variable that holds its version.
	Deployment, Binding, VersionEnv string
	// Releases are those that an install may pick, the preferred one first.
	Releases []string
	// OneMinorAtATime means that an upgrade must not skip a minor version.
	OneMinorAtATime bool

	// implied are the images that it takes from the registry of its own, with the same tag.
	implied []string
	// kubernetes is by its own minor version.
	kubernetes map[string]Range
}

// The peers.
var (
	KubeVirt = &Peer{
		Name: "kubevirt", Serves: kube.NewKind(schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}, "KubeVirt"),
		Repository: "kubevirt", Files: []string{"kubevirt-operator.yaml"},
		Deployment: "virt-operator", Binding: "kubevirt-operator", VersionEnv: "KUBEVIRT_VERSION",
		Releases: []string{SuggestedKubeVirt, "v1.9.0", "v1.7.4"}, OneMinorAtATime: true,
		implied: []string{
			"virt-api", "virt-controller", "virt-handler", "virt-launcher", "virt-exportproxy", "virt-exportserver",
			"virt-synchronization-controller", "pr-helper", "sidecar-shim", "libguestfs-tools",
		},
		// Each supports the three minor versions that were out at its release.
		kubernetes: map[string]Range{"1.7": {"1.32", "1.34"}, "1.8": {"1.33", "1.35"}, "1.9": {"1.34", "1.36"}},
	}
	CDI = &Peer{
		Name: "cdi", Serves: kube.NewKind(schema.GroupVersion{Group: "cdi.kubevirt.io", Version: "v1beta1"}, "CDI"),
		Repository: "containerized-data-importer", Files: []string{"cdi-operator.yaml"},
		Deployment: "cdi-operator", Binding: "cdi-operator", VersionEnv: "OPERATOR_VERSION",
		Releases: []string{"v1.65.0", CDIForBlockVolumes},
	}
	NetworkAddons = &Peer{
		Name:       "network-addons",
		Serves:     kube.NewKind(schema.GroupVersion{Group: "networkaddonsoperator.network.kubevirt.io", Version: "v1"}, "NetworkAddonsConfig"),
		Repository: "cluster-network-addons-operator", Files: []string{"namespace.yaml", "network-addons-config.crd.yaml", "operator.yaml"},
		Deployment: "cluster-network-addons-operator", Binding: "cluster-network-addons-operator", VersionEnv: "OPERATOR_VERSION",
		Releases: []string{"v0.102.0"},
	}
)

// Version is the one that the peer's resource will report once this operator has rolled it out.
func (p *Peer) Version(operator *appsv1.Deployment) string {
	container := operator.Spec.Template.Spec.Containers[0] // The API server admits no Deployment without one.
	// virt-operator goes by the tag of its image, unless that is a digest.
	if tag := ImageTag(container.Image); len(p.implied) > 0 && tag != "" && !strings.Contains(container.Image, "@") {
		return tag
	}
	for _, variable := range container.Env {
		if variable.Name == p.VersionEnv {
			return variable.Value
		}
	}
	return ""
}

// ImagesIn returns the operator's image and those that it implies, for a release whose manifest is not at hand.
func (p *Peer) ImagesIn(registry, version string) (images []string) {
	for _, name := range append([]string{p.Deployment}, p.implied...) {
		images = append(images, registry+"/"+name+":"+version)
	}
	return images
}
