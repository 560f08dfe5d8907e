package install

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/shared/peers"
)

const (
	// Releases is where the peers publish their manifests.
	Releases = "https://github.com/kubevirt"
	// peerRegistry is where they publish their images.
	peerRegistry = "quay.io/kubevirt"
)

// Peer is one that the command can install.
type Peer struct {
	*peers.Peer
	// Kind is that of the component which it serves.
	Kind string
}

// The peers.
var (
	KubeVirt      = newPeer(peers.KubeVirt)
	CDI           = newPeer(peers.CDI)
	NetworkAddons = newPeer(peers.NetworkAddons)
	Peers         = []*Peer{KubeVirt, CDI, NetworkAddons}
)

func newPeer(p *peers.Peer) *Peer { return &Peer{p, p.Serves.Kind} }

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

// IsChosen reports whether the user has named a version or a manifest of the peer.
func (s Sources) IsChosen(p *Peer) bool { return *s.Choices[p] != Choice{} }

// Fetch returns the chosen manifest of a peer, or else that of the given release.
func (s Sources) Fetch(ctx context.Context, p *Peer, release string) (peers.Manifest, error) {
	sources := s.sources(p, release)
	var objects []*unstructured.Unstructured
	for _, source := range sources {
		more, err := s.Read(ctx, source)
		if err != nil && s.Choices[p].Manifest == "" {
			err = fmt.Errorf("%w\ncheck --%s-version, or get that file elsewhere and give --%[2]s-manifest", err, p.Name)
		}
		if err != nil {
			return peers.Manifest{}, err
		}
		objects = append(objects, more...)
	}
	return p.ManifestOf(strings.Join(sources, " with "), objects)
}

func (s Sources) sources(p *Peer, release string) (sources []string) {
	switch choice := s.Choices[p]; {
	case choice.Manifest != "":
		return []string{choice.Manifest}
	case choice.Version != "":
		release = "v" + strings.TrimPrefix(choice.Version, "v")
	}
	for _, file := range p.Files {
		sources = append(sources, fmt.Sprintf("%s/%s/releases/download/%s/%s", strings.TrimSuffix(s.Releases, "/"), p.Repository, release, file))
	}
	return sources
}
