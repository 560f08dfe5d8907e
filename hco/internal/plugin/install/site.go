package install

import (
	"fmt"

	storagev1 "k8s.io/api/storage/v1"

	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/peers"
)

// Site is what decides which release of a peer fits a cluster.
type Site struct {
	Kubernetes     string
	StorageClasses []storagev1.StorageClass
}

// BlockClasses names those in which CDI makes block volumes. No API tells the size of their sectors.
func (s Site) BlockClasses() (names []string) {
	for _, class := range s.StorageClasses {
		if storage.PrefersBlock(class) {
			names = append(names, class.Name)
		}
	}
	return names
}

// Default returns the release that is installed unless the user names another.
func (p *Peer) Default(s Site) string {
	if p == CDI && len(s.BlockClasses()) > 0 {
		return peers.CDIForBlockVolumes
	}
	return p.Pick(p.Releases, s.Kubernetes)
}

// Misfit says why a release of the peer may not work there, and which would. It is empty if nothing is known against the release.
func (p *Peer) Misfit(release string, s Site) (why, fix string) {
	better := p.Default(s)
	supported, _ := p.Kubernetes(release)
	switch classes := s.BlockClasses(); {
	case p == CDI && peers.FailsOn4KSectors(release) && len(classes) > 0:
		why = fmt.Sprintf("CDI %s cannot import into a block volume with 4k sectors, and it makes block volumes in the storage class %s",
			release, conditions.Summarize(classes))
	case !p.Supports(release, s.Kubernetes):
		why = fmt.Sprintf("%s %s supports Kubernetes %s, and the cluster has %s", p.Kind, release, supported, s.Kubernetes)
	default:
		return "", ""
	}
	if !p.Supports(better, s.Kubernetes) || isOlder(better, release) { // No peer can go back.
		return why, "run it on one of those versions of Kubernetes"
	}
	return why, fmt.Sprintf("use %s %s: kubectl hco install --%s-version %[2]s, or upgrade it in the way that it was installed", p.Kind, better, p.Name)
}
