package manifest

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"keelson.dev/tools/internal/release"
)

// Render returns the objects of operators that are installed together, from the repository at
// root. The [Namespace] is not among them.
func Render(root string, rel release.Release, operators ...release.Operator) (Manifest, error) {
	var all Manifest
	for _, op := range operators {
		base, err := kustomize(filepath.Join(root, op.Config(rel.V1)))
		if err != nil {
			return nil, fmt.Errorf("render %s: %w", op.Name(), err)
		}
		err = base.editContainer(op, func(c *corev1.Container) {
			c.Image = rel.Image(op)
			if op == release.HCO {
				c.Env = append(c.Env, expectedVersions(rel, operators)...)
			}
		})
		if err != nil {
			return nil, err
		}
		all = append(all, base...)
	}
	return all, nil
}

// expectedVersions tells HCO the version of each component that is installed with it. Of any other
// it must expect nothing, or it would wait for an upgrade that never comes.
func expectedVersions(rel release.Release, operators []release.Operator) []corev1.EnvVar {
	var env []corev1.EnvVar
	for _, op := range operators {
		if op != release.HCO {
			env = append(env, corev1.EnvVar{Name: strings.ToUpper(string(op)) + "_VERSION", Value: rel.Version})
		}
	}
	return env
}

func kustomize(dir string) (Manifest, error) {
	options := krusty.MakeDefaultOptions()
	options.Reorder = krusty.ReorderOptionLegacy // as kubectl: what others depend on first, webhooks last
	resources, err := krusty.MakeKustomizer(options).Run(filesys.MakeFsOnDisk(), dir)
	if err != nil {
		return nil, err
	}
	var m Manifest
	for _, resource := range resources.Resources() {
		text, err := resource.MarshalJSON()
		if err != nil {
			return nil, err
		}
		obj := &unstructured.Unstructured{}
		if err := obj.UnmarshalJSON(text); err != nil {
			return nil, err
		}
		m = append(m, obj)
	}
	return m, nil
}

// editContainer changes the operator's own container, which is the first in its Deployment.
func (m Manifest) editContainer(op release.Operator, change func(*corev1.Container)) error {
	return edit(m, "Deployment", op.Name(), func(d *appsv1.Deployment) { change(&d.Spec.Template.Spec.Containers[0]) })
}

func edit[T any](m Manifest, kind, name string, change func(*T)) error {
	i := slices.IndexFunc(m, func(obj *unstructured.Unstructured) bool { return obj.GetKind() == kind && obj.GetName() == name })
	if i < 0 {
		return fmt.Errorf("the manifests have no %s %s", kind, name)
	}
	typed, err := Decode[T](m[i])
	if err != nil {
		return err
	}
	change(typed)
	m[i], err = Encode(typed)
	return err
}
