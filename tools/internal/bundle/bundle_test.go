package bundle

import (
	"path/filepath"
	"testing"

	"github.com/operator-framework/api/pkg/manifests"
	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

const root = "../../.."

var rel = release.Release{Version: "1.2.3", Registry: "example.com/keelson"}

func generate(t *testing.T, variant release.Variant) archive.Files {
	t.Helper()
	files, err := Generate(root, rel, variant)
	require.NoError(t, err)
	return files
}

// validCSV returns the variant's CSV as OLM would load it.
func validCSV(t *testing.T, variant release.Variant) *olm.ClusterServiceVersion {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, Replace(dir, generate(t, variant)))
	_, err := Validate(dir)
	require.NoError(t, err)
	loaded, err := manifests.GetBundleFromDir(dir)
	require.NoError(t, err)
	return loaded.CSV
}

func TestCompleteBundle(t *testing.T) {
	csv := validCSV(t, release.Complete())

	assert.Equal(t, "keelson.v1.2.3", csv.Name)
	assert.Equal(t, ">=0.0.0 <1.2.3", csv.Annotations[olm.SkipRangeAnnotationKey])
	assert.Len(t, csv.Spec.CustomResourceDefinitions.Owned, 3)
	assert.Empty(t, csv.Spec.CustomResourceDefinitions.Required)

	var served []string
	for _, hook := range csv.Spec.WebhookDefinitions {
		served = append(served, hook.DeploymentName)
	}
	strategy := csv.Spec.InstallStrategy.StrategySpec
	require.Len(t, strategy.DeploymentSpecs, 3)
	for i, op := range release.Operators() {
		pod := strategy.DeploymentSpecs[i].Spec.Template.Spec
		assert.Equal(t, pod.ServiceAccountName, strategy.Permissions[i].ServiceAccountName)
		assert.Equal(t, pod.ServiceAccountName, strategy.ClusterPermissions[i].ServiceAccountName)
		assert.Empty(t, pod.Volumes)
		assert.Empty(t, pod.Containers[0].VolumeMounts, "OLM mounts its certificate there")
		assert.Contains(t, served, op.Name())
		assert.Contains(t, csv.Spec.RelatedImages, olm.RelatedImage{Name: op.Name(), Image: rel.Image(op)})
	}
}

func TestBundleWithoutCDIHasNoDependency(t *testing.T) {
	crds := validCSV(t, release.WithoutCDI()).Spec.CustomResourceDefinitions

	assert.Len(t, crds.Owned, 2)
	assert.Empty(t, crds.Required, "OLM v1 would refuse the bundle")
}

func TestBundleWithV1ConvertsBehindItsOwnService(t *testing.T) {
	const file = "manifests/hco-operator-webhook.service.yaml"
	assert.NotContains(t, generate(t, release.Complete()), file)
	files, err := Generate(root, rel.WithV1(), release.Complete())
	require.NoError(t, err)
	dir := t.TempDir()
	require.NoError(t, Replace(dir, files))
	_, err = Validate(dir)
	require.NoError(t, err)

	var service corev1.Service
	require.NoError(t, yaml.UnmarshalStrict(files[file].Data, &service))
	called := v1.Conversion(release.Namespace).Webhook.ClientConfig.Service
	assert.Equal(t, called.Name, service.Name)
	assert.True(t, service.Spec.PublishNotReadyAddresses)
	require.Len(t, service.Spec.Ports, 1)
	assert.Equal(t, *called.Port, service.Spec.Ports[0].Port)
}

func TestTheViewerRoleIsNoPermissionOfAnOperator(t *testing.T) {
	files := generate(t, release.WithoutCDI())
	assert.Contains(t, files, "manifests/keelson-viewer.clusterrole.yaml")
	assert.NotContains(t, string(files["manifests/keelson.clusterserviceversion.yaml"].Data), "keelson-viewer")
}

func TestGenerateIsDeterministic(t *testing.T) {
	assert.True(t, assert.ObjectsAreEqual(generate(t, release.Complete()), generate(t, release.Complete())))
}

func TestReplaceRemovesOldManifests(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, Replace(dir, archive.Files{"manifests/old.yaml": {}}))
	require.NoError(t, Replace(dir, archive.Files{"manifests/new.yaml": {}}))
	assert.NoFileExists(t, filepath.Join(dir, "manifests", "old.yaml"))
}

func TestValidateFindsAMissingCRD(t *testing.T) {
	dir := t.TempDir()
	files := generate(t, release.Complete())
	delete(files, "manifests/ssps.ssp.kubevirt.io.yaml")
	require.NoError(t, Replace(dir, files))

	_, err := Validate(dir)
	assert.ErrorContains(t, err, "ssp.kubevirt.io")
}

func TestRefusals(t *testing.T) {
	_, err := Generate(root, release.Release{Version: "latest", Registry: rel.Registry}, release.Complete())
	assert.ErrorContains(t, err, `not "latest"`)

	_, err = sortOut(manifest.Namespace(), release.Operators())
	assert.ErrorContains(t, err, "no place for Namespace")

	_, err = describeField(apiextensionsv1.JSONSchemaProps{}, "spec.renamed")
	assert.ErrorContains(t, err, "no field spec.renamed")
}
