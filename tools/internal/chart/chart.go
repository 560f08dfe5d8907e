// Package chart generates the Helm charts: that of Keelson alone, and that of the whole stack, which adds the folder stack/ to it.
//
// The objects of install.yaml go into it as data, under base/, and those of hco-operator with v1 on under v1/.
// The templates in static/ hold no copy of them: they read that data, and lay the user's values over it.
package chart

import (
	"embed"
	"fmt"
	"io/fs"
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

//go:embed all:static all:stack
var embedded embed.FS

const (
	schemaFile, valuesFile = "values.schema.json", "values.yaml"
	// oldestKubernetes is a minor version.
	oldestKubernetes = 30
)

// chartFile is Chart.yaml.
type chartFile struct {
	APIVersion   string       `json:"apiVersion"`
	Name         string       `json:"name"`
	Description  string       `json:"description,omitempty"`
	Version      string       `json:"version"`
	AppVersion   string       `json:"appVersion,omitempty"`
	KubeVersion  string       `json:"kubeVersion,omitempty"`
	Dependencies []dependency `json:"dependencies,omitempty"`
}

type dependency struct {
	Name      string `json:"name"`
	Version   string `json:"version"`
	Condition string `json:"condition,omitempty"`
}

// chart is one that is being put together.
type chart struct {
	chartFile
	content map[string][]byte
}

// Generate returns the files of the chart of Keelson alone, in the folder that Helm expects, from the repository at root.
func Generate(root string, rel release.Release) (archive.Files, error) {
	c, err := keelson(root, rel)
	if err != nil {
		return nil, err
	}
	return c.files()
}

func keelson(root string, rel release.Release) (*chart, error) {
	if _, err := semver.Parse(rel.Version); err != nil {
		return nil, fmt.Errorf("a chart needs a semantic version, and %q is none: %w", rel.Version, err)
	}
	content, err := embeddedFiles("static")
	if err != nil {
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
	crds, err := bootstrap(hyperConvergedCRD(base))
	if err != nil {
		return nil, err
	}
	c := &chart{content: content, chartFile: chartFile{
		APIVersion: "v2", Name: release.Name, Description: "The operators that install, upgrade, repair and remove a KubeVirt stack",
		Version: rel.Version, AppVersion: rel.Version, KubeVersion: fmt.Sprintf(">=1.%d.0-0", oldestKubernetes),
	}}
	return c, c.addSubchart(bootstrapName, "gitops", crds)
}

func (c *chart) addSubchart(name, condition string, content map[string][]byte) error {
	c.Dependencies = append(c.Dependencies, dependency{Name: name, Version: c.Version, Condition: condition})
	files, err := chart{chartFile{APIVersion: c.APIVersion, Name: name, Version: c.Version}, content}.files()
	for name, file := range files {
		c.content[path.Join("charts", name)] = file.Data
	}
	return err
}

func (c chart) files() (archive.Files, error) {
	metadata, err := yaml.Marshal(c.chartFile)
	files := archive.Files{path.Join(c.Name, "Chart.yaml"): {Data: metadata}}
	for name, data := range c.content {
		files[path.Join(c.Name, name)] = archive.File{Data: data}
	}
	return files, err
}

func embeddedFiles(dir string) (map[string][]byte, error) {
	folder, err := fs.Sub(embedded, dir)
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
