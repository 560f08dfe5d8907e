package install

import (
	"fmt"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/version"

	"keelson.dev/shared/peers"
)

// templateGate deploys virt-template. KubeVirt takes its images from its own registry, but they have versions of their own.
const templateGate = "Template"

// templateVersions are by the minor version of KubeVirt.
var templateVersions = map[string]string{"1.8": "v0.1.8", "1.9": "v0.2.2"}

var templatesByDefaultSince = version.MajorMinor(1, 9)

// Release is one of KubeVirt's that is about to be installed. Images and Registry are empty if its manifest is not at hand.
type Release struct {
	Version  string
	Registry string
	Images   []string
}

// ReleaseOf returns the one that a manifest of KubeVirt installs.
func ReleaseOf(m peers.Manifest) Release {
	return Release{Version: m.Version(), Registry: m.Registry(), Images: m.Images()}
}

// DefaultGates are those that deploy images, and that are on in a HyperConverged of v1 with no settings.
func (r Release) DefaultGates() sets.Set[string] {
	if parsed, err := version.ParseGeneric(r.Version); err == nil && parsed.AtLeast(templatesByDefaultSince) {
		return sets.New(templateGate)
	}
	return nil
}

// Pulls returns the images that it runs with some gates on. Without a manifest, they are taken to lie beside the running operator's.
func (r Release) Pulls(runningOperator string, gates sets.Set[string]) []string {
	if len(r.Images) == 0 && runningOperator != "" {
		r.Registry = peers.ImageRegistry(runningOperator)
		r.Images = KubeVirt.ImagesIn(r.Registry, r.Version)
	}
	var templates []string
	if tag := templateVersions[peers.Minor(r.Version)]; len(r.Images) > 0 && gates.Has(templateGate) && tag != "" {
		templates = []string{r.Registry + "/virt-template-apiserver:" + tag, r.Registry + "/virt-template-controller:" + tag}
	}
	return peers.WithImages(r.Images, templates)
}

// Unlisted says what Pulls cannot name, or is "".
func (r Release) Unlisted(gates sets.Set[string]) string {
	if !gates.Has(templateGate) || templateVersions[peers.Minor(r.Version)] != "" {
		return ""
	}
	return fmt.Sprintf("KubeVirt %s also pulls virt-template-apiserver and virt-template-controller, whose tag this plugin does not know: "+
		"see that release's notes", r.Version)
}
