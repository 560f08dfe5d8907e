// Command cdi-operator is Keelson's CDI stub: the control plane of the Containerized Data Importer,
// with no data plane.
package main

import (
	"errors"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/datasource"
	"keelson.dev/cdi/internal/datavolume"
	"keelson.dev/cdi/internal/importcron"
	"keelson.dev/cdi/internal/installer"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/manager"
)

func main() {
	manager.Main(manager.Operator{
		Name: cluster.Operator,
		Types: runtime.NewSchemeBuilder(
			corev1.AddToScheme, storagev1.AddToScheme, apiextensionsv1.AddToScheme, cdiv1.AddToScheme,
		),
		Setup: setup,
	})
}

func setup(env manager.Environment) error {
	c, err := cluster.New(env)
	if err != nil {
		return err
	}
	webhooks, err := admission.NewServer(env, admission.Webhooks{Hooks: []admission.Hook{installer.Hook(c.Live), importcron.Hook()}})
	if err != nil {
		return err
	}
	return errors.Join(installer.Setup(c, webhooks), datavolume.Setup(c), datasource.Setup(c), importcron.Setup(c), importcron.SetupRetention(c))
}
