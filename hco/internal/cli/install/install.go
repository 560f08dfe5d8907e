// Package install gives the objects that install Keelson's operators, from the manifests that the plugin embeds.
package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	hcoconfig "keelson.dev/hco/config"
	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/shared/manager"
	sspconfig "keelson.dev/ssp/config"
)

// baseRegistry is where the bases say that the images are.
const baseRegistry = "localhost/keelson"

// defaultRegistry is set by the linker.
var defaultRegistry = baseRegistry

// Options say how the operators are installed.
type Options struct {
	Namespace string
	// Registry is what precedes an operator's name in its image. If it is "", that of this build is used.
	Registry string
	// V1 turns hco.kubevirt.io/v1 on.
	V1 bool
}

// Objects returns what install-without-cdi.yaml holds but for the namespace, in an order in which it can be applied.
func Objects(o Options) ([]*unstructured.Unstructured, error) {
	files := filesys.MakeFsInMemory()
	overlay, err := yaml.Marshal(o.overlay())
	if err := errors.Join(err, files.WriteFile("/kustomization.yaml", overlay), add(files, "/hco", hcoconfig.Files), add(files, "/ssp", sspconfig.Files)); err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // as kubectl: what others depend on first, webhooks last
	resources, err := krusty.MakeKustomizer(options).Run(files, "/")
	if err != nil {
		return nil, err
	}
	var objects []*unstructured.Unstructured
	for _, resource := range resources.Resources() {
		obj := &unstructured.Unstructured{}
		text, err := resource.MarshalJSON()
		if err := errors.Join(err, obj.UnmarshalJSON(text)); err != nil {
			return nil, err
		}
		objects = append(objects, obj)
	}
	return objects, nil
}

// expectSSP tells HCO which version of SSP is installed with it.
const expectSSP = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: hco-operator, namespace: kubevirt-hyperconverged},
spec: {template: {spec: {containers: [{name: hco-operator, env: [{name: SSP_VERSION, value: %q}]}]}}}}`

func (o Options) overlay() types.Kustomization {
	overlay := types.Kustomization{
		Namespace: o.Namespace, Resources: []string{"hco", "ssp"},
		Patches: []types.Patch{{Patch: fmt.Sprintf(expectSSP, manager.Version())}},
	}
	if o.V1 {
		overlay.Resources[0] = "hco/v1"
	}
	for _, name := range []string{operators.HCO, operators.SSP} {
		overlay.Images = append(overlay.Images, types.Image{
			Name: baseRegistry + "/" + name, NewName: cmp.Or(o.Registry, defaultRegistry) + "/" + name, NewTag: manager.Version(),
		})
	}
	return overlay
}

func add(files filesys.FileSystem, folder string, base fs.FS) error {
	return fs.WalkDir(base, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := fs.ReadFile(base, name)
		return errors.Join(err, files.WriteFile(path.Join(folder, name), content))
	})
}
