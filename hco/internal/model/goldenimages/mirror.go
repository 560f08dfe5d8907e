package goldenimages

import (
	"cmp"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// Source says where a built-in image is published, and where a mirror must hold it. The references have no docker:// in front.
type Source struct {
	// Template is the name of the image's cron template.
	Template string
	// Published is such as quay.io/containerdisks/fedora:latest.
	Published string
	// Mirrored is such as mirror.example:5000/containerdisks/fedora:latest.
	Mirrored string
}

// BuiltInSources lists the built-in images for a mirror's registry, which is a host with an optional port and path.
// If that is "", Mirrored is the same as Published.
func BuiltInSources(registry string) (sources []Source) {
	for _, b := range builtInImages {
		sources = append(sources, b.source(registry))
	}
	return sources
}

func (b builtInImage) source(registry string) Source {
	return Source{Template: b.cronName(), Published: builtInRegistry + "/" + b.image, Mirrored: cmp.Or(registry, builtInRegistry) + "/" + b.image}
}

// redirect makes a built-in image come from the mirror, which may be nil. That includes an override which keeps
// the published URL: its credentials and its CA are for the public registry, so the mirror's replace them.
func redirect(image *hcov1.DataImportCronTemplateStatus, mirror *hcov1.ImageMirror) {
	if mirror == nil {
		return
	}
	for _, source := range BuiltInSources(mirror.Registry) {
		if image.Status.CommonTemplate && image.Name == source.Template && urlOf(image.Spec) == dockerScheme+source.Published {
			from := image.Spec.Template.Spec.Source
			from.Registry = &cdiv1.RegistrySource{
				URL: dockerScheme + source.Mirrored, Platform: from.Registry.Platform,
				PullMethod: mirror.PullMethod, SecretRef: mirror.SecretRef, CertConfigMap: mirror.CertConfigMap,
			}
		}
	}
}
