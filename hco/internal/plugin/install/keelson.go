package install

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"
	"sigs.k8s.io/yaml"

	cdiconfig "keelson.dev/cdi/config"
	hcoconfig "keelson.dev/hco/config"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/manager"
	sspconfig "keelson.dev/ssp/config"
)

// baseRegistry is where the bases say that the images are.
const baseRegistry = "localhost/keelson"

// defaultRegistry is set by the linker.
var defaultRegistry = baseRegistry

// Options say how Keelson's operators are installed.
type Options struct {
	Namespace string
	// Registry is what precedes an operator's name in its image. If it is "", that of this build is used.
	Registry string
	// V1 turns hco.kubevirt.io/v1 on.
	V1 bool
	// Stub adds the CDI stub.
	Stub bool
}

// Objects returns what a release's manifest holds but for the namespace, in an order in which it can be applied.
func Objects(o Options) (plan.Inventory, error) {
	files := filesys.MakeFsInMemory()
	overlay, err := yaml.Marshal(o.overlay())
	err = errors.Join(err, files.WriteFile("/kustomization.yaml", overlay),
		add(files, "/hco", hcoconfig.Files), add(files, "/ssp", sspconfig.Files), add(files, "/cdi", cdiconfig.Files))
	if err != nil {
		return nil, err
	}
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // as kubectl: what others depend on first, webhooks last
	resources, err := krusty.MakeKustomizer(options).Run(files, "/")
	if err != nil {
		return nil, err
	}
	var objects plan.Inventory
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

// expectVersion tells HCO the version of a component that is installed with it.
const expectVersion = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: hco-operator, namespace: kubevirt-hyperconverged},
spec: {template: {spec: {containers: [{name: hco-operator, env: [{name: %s, value: %q}]}]}}}}`

func (o Options) overlay() types.Kustomization {
	overlay := types.Kustomization{Namespace: o.Namespace, Resources: []string{"hco"}}
	if o.V1 {
		overlay.Resources[0] = "hco/v1"
	}
	for _, c := range o.components() {
		overlay.Resources = append(overlay.Resources, strings.ToLower(c.Kind))
		overlay.Patches = append(overlay.Patches, types.Patch{Patch: fmt.Sprintf(expectVersion, c.VersionEnv, manager.Version())})
	}
	for _, name := range o.operators() {
		overlay.Images = append(overlay.Images, types.Image{Name: baseRegistry + "/" + name, NewName: o.repository(name), NewTag: manager.Version()})
	}
	return overlay
}

// components are those that Keelson's own operators serve.
func (o Options) components() []component.Component {
	own := []component.Component{component.Named("SSP")}
	if o.Stub {
		own = append(own, component.Named(CDI.Kind))
	}
	return own
}

func (o Options) operators() []string {
	names := []string{cluster.HCO}
	for _, c := range o.components() {
		names = append(names, c.Operator)
	}
	return names
}

func (o Options) repository(operator string) string {
	return strings.TrimSuffix(cmp.Or(o.Registry, defaultRegistry), "/") + "/" + operator
}

// Images returns those of Keelson's operators. The template validator runs ssp-operator's.
func (o Options) Images() (images []string) {
	for _, name := range o.operators() {
		images = append(images, o.repository(name)+":"+manager.Version())
	}
	return images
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
