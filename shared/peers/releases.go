package peers

import (
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

const (
	// SuggestedKubeVirt is the release for a cluster that it supports, and for one whose version is not known.
	SuggestedKubeVirt = "v1.8.4"
	// CDIForBlockVolumes is the first release with the fix for [FailsOn4KSectors].
	CDIForBlockVolumes = "v1.66.1"
)

// Range is one of Kubernetes' minor versions, such as 1.33 to 1.35.
type Range struct{ Oldest, Newest string }

func (r Range) String() string { return r.Oldest + " to " + r.Newest }

// distance is how many minor versions lie between the range and a version of Kubernetes.
func (r Range) distance(kubernetes *version.Version) int {
	minor := int(kubernetes.Minor())
	oldest, newest := int(version.MustParseGeneric(r.Oldest).Minor()), int(version.MustParseGeneric(r.Newest).Minor())
	return max(oldest-minor, minor-newest, 0)
}

// Kubernetes returns the versions that a release supports, if they are known.
func (p *Peer) Kubernetes(release string) (_ Range, known bool) {
	supported, known := p.kubernetes[Minor(release)]
	return supported, known
}

// Supports is true unless the release is known not to support that version of Kubernetes.
func (p *Peer) Supports(release, kubernetes string) bool { return p.distance(release, kubernetes) == 0 }

// Pick returns the first of some releases that supports a version of Kubernetes, or else the one that comes nearest.
func (p *Peer) Pick(releases []string, kubernetes string) string {
	return slices.MinFunc(releases, func(a, b string) int { return p.distance(a, kubernetes) - p.distance(b, kubernetes) })
}

func (p *Peer) distance(release, kubernetes string) int {
	supported, known := p.Kubernetes(release)
	parsed, err := version.ParseGeneric(kubernetes)
	if !known || err != nil {
		return 0
	}
	return supported.distance(parsed)
}

// FailsOn4KSectors reports whether a release of CDI has the qemu-img that cannot write to a block volume with such sectors.
func FailsOn4KSectors(release string) bool {
	parsed, err := version.ParseGeneric(release)
	return err == nil && slices.Contains([]string{"1.65.0", "1.66.0"}, parsed.String())
}

// Minor returns "1.8" for "v1.8.4", and "" for what is no version.
func Minor(release string) string {
	parsed, err := version.ParseGeneric(release)
	if err != nil {
		return ""
	}
	return version.MajorMinor(parsed.Major(), parsed.Minor()).String()
}
