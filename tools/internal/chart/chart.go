// Package chart generates the Helm chart.
//
// The objects of install.yaml go into it as data, under base/, and those of hco-operator with v1 on under v1/.
// The templates in static/ hold no copy of them: they read that data, and lay the user's values over it.
package chart

import (
	"embed"
	"fmt"
	"io/fs"
	"path"

	"github.com/blang/semver/v4"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

//go:embed all:static
var static embed.FS

// Generate returns the chart's files, in the folder that Helm expects, from the repository at root.
func Generate(root string, rel release.Release) (archive.Files, error) {
	if _, err := semver.Parse(rel.Version); err != nil {
		return nil, fmt.Errorf("a chart needs a semantic version, and %q is none: %w", rel.Version, err)
	}
	content, err := staticFiles()
	if err != nil {
		return nil, err
	}
	if content["Chart.yaml"], err = metadata(rel); err != nil {
		return nil, err
	}
	for folder, rel := range map[string]release.Release{"base": rel, "v1": rel.WithV1()} {
		objects, err := manifest.Render(root, rel, release.Operators()...)
		if err != nil {
			return nil, err
		}
		for name, m := range splitBase(objects) {
			if rel.V1 && path.Dir(name) != release.HCO.Name() {
				continue
			}
			if content[path.Join(folder, name)], err = m.YAML(); err != nil {
				return nil, err
			}
		}
	}

	files := archive.Files{}
	for name, data := range content {
		files[path.Join(release.Name, name)] = archive.File{Data: data}
	}
	return files, nil
}

func staticFiles() (map[string][]byte, error) {
	folder, err := fs.Sub(static, "static")
	if err != nil {
		return nil, err
	}
	content := map[string][]byte{}
	return content, fs.WalkDir(folder, ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			content[name], err = fs.ReadFile(folder, name)
		}
		return err
	})
}

func metadata(rel release.Release) ([]byte, error) {
	return yaml.Marshal(map[string]string{
		"apiVersion":  "v2",
		"name":        release.Name,
		"description": "The operators that install, upgrade, repair and remove a KubeVirt stack",
		"version":     rel.Version,
		"appVersion":  rel.Version,
		"kubeVersion": ">=1.30.0-0",
	})
}

// splitBase gives each kind a file, in the folder of its operator, and marks the CRDs to be kept.
// They are not in crds/, where Helm would never upgrade them.
func splitBase(objects manifest.Manifest) map[string]manifest.Manifest {
	files := map[string]manifest.Manifest{}
	for _, obj := range objects {
		if obj.GetKind() == "CustomResourceDefinition" {
			obj.SetAnnotations(labels.Merge(obj.GetAnnotations(), labels.Set{"helm.sh/resource-policy": "keep"}))
		}
		name := path.Join(obj.GetLabels()["app.kubernetes.io/name"], obj.GetKind()+".yaml")
		files[name] = append(files[name], obj)
	}
	return files
}
