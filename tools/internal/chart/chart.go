// Package chart generates the Helm chart.
//
// The objects of install.yaml go into it as data, under base/, and those of hco-operator with v1 on under v1/.
// The templates in static/ hold no copy of them: they read that data, and lay the user's values over it.
package chart

import (
	"embed"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	"github.com/blang/semver/v4"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

//go:embed all:static
var static embed.FS

const schemaFile = "values.schema.json"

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
	base, err := manifest.Render(root, rel, release.Operators()...)
	if err != nil {
		return nil, err
	}
	withV1, err := manifest.Render(root, rel.WithV1(), release.Operators()...)
	if err != nil {
		return nil, err
	}
	withV1 = slices.DeleteFunc(withV1, func(obj *unstructured.Unstructured) bool { return operatorOf(obj) != release.HCO.Name() })
	for folder, objects := range map[string]manifest.Manifest{"base": base, "v1": withV1} {
		for name, m := range splitBase(objects) {
			if content[path.Join(folder, name)], err = m.YAML(); err != nil {
				return nil, err
			}
		}
	}

	bothVersions, err := manifest.Decode[apiextensionsv1.CustomResourceDefinition](hyperConvergedCRD(withV1))
	if err != nil {
		return nil, err
	}
	if content[schemaFile], err = withSpecs(content[schemaFile], bothVersions); err != nil {
		return nil, err
	}
	subchart, err := bootstrap(hyperConvergedCRD(base), rel)
	if err != nil {
		return nil, err
	}
	maps.Copy(content, subchart)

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
	return yaml.Marshal(map[string]any{
		"apiVersion":   "v2",
		"name":         release.Name,
		"description":  "The operators that install, upgrade, repair and remove a KubeVirt stack",
		"version":      rel.Version,
		"appVersion":   rel.Version,
		"kubeVersion":  ">=1.30.0-0",
		"dependencies": []map[string]string{{"name": bootstrapName, "version": rel.Version, "condition": "gitops"}},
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
		name := path.Join(operatorOf(obj), obj.GetKind()+".yaml")
		files[name] = append(files[name], obj)
	}
	return files
}

func operatorOf(obj *unstructured.Unstructured) string {
	return obj.GetLabels()["app.kubernetes.io/name"]
}

func hyperConvergedCRD(objects manifest.Manifest) *unstructured.Unstructured {
	return objects[slices.IndexFunc(objects, func(obj *unstructured.Unstructured) bool { return obj.GetName() == hcov1.CRDName })]
}
