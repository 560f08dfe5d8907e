package install

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
)

const (
	// Releases is where the peers publish their manifests.
	Releases = "https://github.com/kubevirt"
	// peerRegistry is where they publish their images.
	peerRegistry = "quay.io/kubevirt"
)

// Peer is another project's operator, as that project releases it.
type Peer struct {
	// Kind is that of the component which it serves.
	Kind string
	// Tested is the release that is installed unless the user names another.
	Tested string

	repository string
	// deployment, binding and versionEnv name its Deployment, its ClusterRoleBinding, and the variable that holds its version.
	deployment, binding, versionEnv string
	// implied are the images that it takes from the registry of its own, with the same tag.
	implied []string
	// oneMinorAtATime means that an upgrade must not skip a minor version.
	oneMinorAtATime bool
}

// The peers.
var (
	KubeVirt = &Peer{
		Kind: component.KubeVirtKind, Tested: component.SuggestedKubeVirt, repository: "kubevirt",
		deployment: peeroperator.KubeVirt.Name, binding: peeroperator.KubeVirt.Binding, versionEnv: "KUBEVIRT_VERSION",
		implied: []string{
			"virt-api", "virt-controller", "virt-handler", "virt-launcher", "virt-exportproxy", "virt-exportserver",
			"virt-synchronization-controller", "pr-helper", "sidecar-shim", "libguestfs-tools",
		},
		oneMinorAtATime: true,
	}
	CDI = &Peer{
		Kind: "CDI", Tested: "v1.65.0", repository: "containerized-data-importer",
		deployment: peeroperator.CDI.Name, binding: peeroperator.CDI.Binding, versionEnv: "OPERATOR_VERSION",
	}
	Peers = []*Peer{KubeVirt, CDI}
)

// Name is how flags, files and labels spell the peer.
func (p *Peer) Name() string { return strings.ToLower(p.Kind) }

// Choice is what the user has asked for about one peer. Both may be empty.
type Choice struct {
	Version string
	// Manifest is a file or a URL.
	Manifest string
}

// Sources say where the peers' manifests come from.
type Sources struct {
	Choices map[*Peer]*Choice
	// Releases is the address of [Releases], or of a mirror of it.
	Releases string
	// Read returns the objects in a file or at a URL.
	Read func(ctx context.Context, source string) ([]*unstructured.Unstructured, error)
}

// Fetch returns the chosen manifest of a peer.
func (s Sources) Fetch(ctx context.Context, p *Peer) (Manifest, error) {
	source := s.source(p)
	objects, err := s.Read(ctx, source)
	if err != nil && s.Choices[p].Manifest == "" {
		err = fmt.Errorf("%w\ncheck --%s-version, or get that file elsewhere and give --%[2]s-manifest", err, p.Name())
	}
	if err != nil {
		return Manifest{}, err
	}
	m, err := p.manifestOf(objects)
	if err != nil {
		return Manifest{}, fmt.Errorf("%s is not the manifest of %s: %w", source, p.deployment, err)
	}
	return m, nil
}

func (s Sources) source(p *Peer) string {
	choice := s.Choices[p]
	version := "v" + strings.TrimPrefix(cmp.Or(choice.Version, p.Tested), "v")
	published := fmt.Sprintf("%s/%s/releases/download/%s/%s-operator.yaml", strings.TrimSuffix(s.Releases, "/"), p.repository, version, p.Name())
	return cmp.Or(choice.Manifest, published)
}
