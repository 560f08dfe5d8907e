package bundle

import (
	"fmt"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/release"
)

const catalogDockerfile = `FROM quay.io/operator-framework/opm:v1.73.0
LABEL operators.operatorframework.io.index.configs.v1=/configs
COPY configs /configs
ENTRYPOINT ["/bin/opm"]
CMD ["serve", "/configs"]
`

// The three documents of a file-based catalog. The library that defines them would bring a container engine along.
type (
	catalogPackage struct {
		Schema         string   `json:"schema"`
		Name           string   `json:"name"`
		DefaultChannel string   `json:"defaultChannel"`
		Icon           olm.Icon `json:"icon,omitzero"`
	}
	catalogChannel struct {
		Schema  string         `json:"schema"`
		Package string         `json:"package"`
		Name    string         `json:"name"`
		Entries []channelEntry `json:"entries"`
	}
	catalogBundle struct {
		Schema        string             `json:"schema"`
		Package       string             `json:"package"`
		Name          string             `json:"name"`
		Image         string             `json:"image"`
		Properties    []property         `json:"properties"`
		RelatedImages []olm.RelatedImage `json:"relatedImages"`
	}
)

type channelEntry struct {
	Name      string `json:"name"`
	SkipRange string `json:"skipRange"`
}

type property struct {
	Type  string `json:"type"`
	Value any    `json:"value"`
}

// Catalog returns a file-based catalog that offers the bundle in dir, which is published as image.
// It needs no earlier bundle, since each of those upgrades straight to this one.
func Catalog(dir, image string) (archive.Files, error) {
	if _, err := name.ParseReference(image, name.StrictValidation); err != nil {
		return nil, fmt.Errorf("the bundle's image %q: %w", image, err)
	}
	loaded, err := load(dir)
	if err != nil {
		return nil, err
	}
	csv := loaded.CSV
	offered := catalogPackage{Schema: "olm.package", Name: release.Name, DefaultChannel: channel}
	if len(csv.Spec.Icon) > 0 {
		offered.Icon = csv.Spec.Icon[0]
	}

	var text []byte
	for _, document := range []any{
		offered,
		catalogChannel{
			Schema: "olm.channel", Package: release.Name, Name: channel,
			Entries: []channelEntry{{Name: csv.Name, SkipRange: csv.Annotations[olm.SkipRangeAnnotationKey]}},
		},
		catalogBundle{
			Schema: "olm.bundle", Package: release.Name, Name: csv.Name, Image: image, Properties: propertiesOf(csv),
			RelatedImages: append(csv.Spec.RelatedImages, olm.RelatedImage{Name: "bundle", Image: image}),
		},
	} {
		encoded, err := yaml.Marshal(document)
		if err != nil {
			return nil, err
		}
		text = fmt.Appendf(text, "---\n%s", encoded)
	}
	return archive.Files{
		"Dockerfile": {Data: []byte(catalogDockerfile)},
		"configs/" + release.Name + "/catalog.yaml": {Data: text},
	}, nil
}

// propertiesOf returns what OLM resolves a bundle by, and what a console shows of it before it is installed.
func propertiesOf(csv *olm.ClusterServiceVersion) []property {
	spec := csv.Spec
	properties := []property{{"olm.package", map[string]string{"packageName": release.Name, "version": spec.Version.String()}}}
	for _, crd := range spec.CustomResourceDefinitions.Owned {
		_, group, _ := strings.Cut(crd.Name, ".")
		properties = append(properties, property{"olm.gvk", map[string]string{"group": group, "version": crd.Version, "kind": crd.Kind}})
	}
	return append(properties, property{"olm.csv.metadata", map[string]any{
		"annotations": csv.Annotations, "labels": csv.Labels, "crdDescriptions": spec.CustomResourceDefinitions,
		"displayName": spec.DisplayName, "description": spec.Description, "keywords": spec.Keywords, "provider": spec.Provider,
		"installModes": spec.InstallModes, "maturity": spec.Maturity, "minKubeVersion": spec.MinKubeVersion,
	}})
}
