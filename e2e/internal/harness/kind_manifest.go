package harness

import (
	"os"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"keelson.dev/e2e/internal/kindenv"
)

const (
	crdKind        = "CustomResourceDefinition"
	deploymentKind = "Deployment"
	namespaceKind  = "Namespace"
	webhooksKind   = "ValidatingWebhookConfiguration"
)

// manifest is the objects of an install.yaml, in its order.
type manifest []*unstructured.Unstructured

func (c *Cluster) readManifest(release kindenv.Release) manifest {
	c.t.Helper()
	return c.readManifestFile(release.Manifest(c.root))
}

func (c *Cluster) readManifestFile(path string) manifest {
	c.t.Helper()
	text, err := os.ReadFile(path)
	require.NoError(c.t, err, "run 'make e2e-build'")
	return c.Decode(string(text))
}

// find returns nil if there is no such object.
func (m manifest) find(kind, name string) *unstructured.Unstructured {
	for _, obj := range m {
		if obj.GetKind() == kind && obj.GetName() == name {
			return obj
		}
	}
	return nil
}

func (m manifest) deployment(t require.TestingT, op Operator) *appsv1.Deployment {
	obj := m.find(deploymentKind, op.Name())
	require.NotNil(t, obj, "install.yaml has no Deployment %s", op.Name())
	d := &appsv1.Deployment{}
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, d))
	return d
}

func (m manifest) image(t require.TestingT, op Operator) string {
	return m.deployment(t, op).Spec.Template.Spec.Containers[0].Image
}

// wantedSpec is the shipped Deployment's, with the test's settings.
func (b *kindBackend) wantedSpec(op Operator) appsv1.DeploymentSpec {
	t := b.c.t
	t.Helper()
	settings, spec := b.c.deployments[op], b.install.deployment(t, op).Spec
	container := &spec.Template.Spec.Containers[0]
	container.Args = append(container.Args, settings.args...)
	for _, pair := range settings.env {
		name, value, _ := strings.Cut(pair, "=")
		others := slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == name })
		container.Env = slices.Concat(others, []corev1.EnvVar{{Name: name, Value: value}})
	}
	if settings.version != "" {
		container.Image = b.c.readManifest(kindenv.Next).image(t, op)
		require.True(t, strings.HasSuffix(container.Image, ":"+settings.version),
			"there is no image of version %s, only %s: use NextVersion", settings.version, container.Image)
	}
	return spec
}
