package install

import (
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Release is one of KubeVirt's that is about to be installed. Images is empty if its manifest is not at hand.
type Release struct {
	Version string
	Images  []string
}

// templateImages come with the gate Template. KubeVirt takes them from its own registry, but they have versions of their own.
var templateImages = []string{"virt-template-apiserver", "virt-template-controller"}

// templateVersions are by the minor version of KubeVirt.
var templateVersions = map[string]string{"v1.9": "v0.2.2"}

// Pulls returns the images that it runs with some gates on. Without a manifest, they are taken to lie beside the running operator's.
func (r Release) Pulls(runningOperator string, gates sets.Set[string]) []string {
	images := slices.Clone(r.Images)
	if len(images) == 0 && runningOperator != "" {
		for _, name := range append([]string{KubeVirt.deployment}, KubeVirt.implied...) {
			images = append(images, path.Dir(runningOperator)+"/"+name+":"+r.Version)
		}
	}
	if len(images) > 0 && gates.Has("Template") {
		registry := path.Dir(images[0])
		for _, name := range templateImages {
			if !slices.ContainsFunc(images, func(image string) bool { return strings.HasPrefix(path.Base(image), name) }) {
				images = append(images, registry+"/"+name+r.templateTag())
			}
		}
	}
	slices.Sort(images)
	return images
}

func (r Release) templateTag() string {
	for minor, tag := range templateVersions {
		if strings.HasPrefix(r.Version, minor+".") {
			return ":" + tag
		}
	}
	return ""
}
