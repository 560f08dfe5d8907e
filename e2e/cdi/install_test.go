package cdi_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/api"
)

func TestInstallRepairRemoveAndReinstall(t *testing.T) {
	c, cdi := installed(t)
	assert.Equal(t, api.PhaseDeployed, cdi.Status.Phase)
	c.Settle()
	writes := c.WritesSince(0).PastStartUp()
	assert.LessOrEqual(t, len(writes), 11, "a finalizer, five CRDs, the CDIConfig and its status, a status before and after, and an event:%s", writes)
	crds := the.StubCRDs()
	for _, crd := range crds {
		c.Get(crd)
		assert.Empty(t, crd.GetOwnerReferences())
	}

	t.Log("a second CDI resource is refused, and so is one that cannot be decoded")
	second := newCDI("another")
	c.Create(second)
	waitCondition(c, second, "Degraded", "True", "ConfigError", "only one CDI resource")
	assert.Equal(t, api.PhaseError, second.Status.Phase)
	garbled := c.CreateYAML(`{apiVersion: cdi.kubevirt.io/v1beta1, kind: CDI, metadata: {name: garbled},
  spec: {config: {podResourceRequirements: {limits: {cpu: "1e1.5"}}}}}`)[0]
	c.Eventually(func(collect *assert.CollectT) {
		assert.NoError(collect, c.Client.Get(t.Context(), client.ObjectKeyFromObject(garbled), garbled))
		assert.Contains(collect, fmt.Sprint(garbled.Object["status"]), "cannot be read")
	})
	c.Delete(second)
	c.Delete(garbled)
	c.WaitGone(second, garbled)
	c.AssertKept(crds...)

	t.Log("the one in force goes on working with such a value, also after a restart")
	c.Patch(c.Unstructured(cdi), `{spec: {config: {podResourceRequirements: {limits: {cpu: "1e1.5"}}}}}`)
	c.Restart(harness.CDI)
	served := dataSource("served", cdiv1.DataSourceSource{})
	c.Create(served)
	harness.WaitFor(c, served, func(t *assert.CollectT, source *cdiv1.DataSource) { assert.NotEmpty(t, source.Status.Conditions) })
	c.Delete(served)
	c.Patch(cdi, `{spec: {config: null}}`)

	t.Log("an edited CRD is repaired")
	sources := the.CRD(cdiv1.DataSourceCRDName)
	c.Patch(sources, `{spec: {names: {shortNames: [other]}}}`)
	harness.WaitFor(c, sources, func(t *assert.CollectT, crd *apiextensionsv1.CustomResourceDefinition) {
		assert.Equal(t, []string{"das"}, crd.Spec.Names.ShortNames)
	})

	t.Log("a deleted CRD is waited for by name, and comes back")
	held := dataSource("held", cdiv1.DataSourceSource{})
	c.Create(held)
	c.Patch(held, hold)
	c.Delete(sources)
	waitCondition(c, cdi, "Progressing", "True", "CRDTerminating", "DataSource default/held", "e2e.keelson.dev/hold")
	waitCondition(c, cdi, "Available", "False", "CRDTerminating")
	c.Patch(held, letGo)
	waitCondition(c, cdi, "Available", "True", "DeployCompleted")

	t.Log("an upgrade and a downgrade both finish")
	original := cdi.Status.ObservedVersion
	for _, step := range []struct{ build, version string }{{harness.NextVersion, harness.NextVersion}, {"", original}} {
		c.Restart(harness.CDI, harness.Version(step.build))
		harness.WaitFor(c, cdi, func(t *assert.CollectT, cdi *cdiv1.CDI) {
			assert.Equal(t, api.PhaseDeployed, cdi.Status.Phase)
			assert.Equal(t, step.version, cdi.Status.ObservedVersion)
		})
	}

	t.Log("the controllers work again after an uninstall")
	c.Delete(cdi)
	c.AssertNothingLeft()
	cdi = install(c)
	source := dataSource("new", cdiv1.DataSourceSource{})
	c.Create(source)
	waitCondition(c, source, "Ready", "False", "NoSource")

	c.Settle()
	mark := c.Mark()
	c.Restart(harness.CDI)
	c.AssertQuietSince(mark, cdi, source)
}

func TestAnotherCDIsDefinitionsAreLeftAlone(t *testing.T) {
	c := harness.New(t, harness.Only(harness.CDI))
	theirs := c.Decode(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: datavolumes.cdi.kubevirt.io
  labels: {app.kubernetes.io/managed-by: cdi-operator}
spec:
  group: cdi.kubevirt.io
  scope: Namespaced
  names: {kind: DataVolume, plural: datavolumes}
  versions:
  - {name: v1beta1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
`)[0]
	require.NoError(t, c.Client.Create(t.Context(), theirs, client.FieldOwner("cdi-operator")))
	c.DefaultStorageClass("standard")
	theirVolume := volume("theirs")
	c.Eventually(func(collect *assert.CollectT) { assert.NoError(collect, c.Client.Create(t.Context(), theirVolume)) })
	theirClaim := claim("theirs")
	theirClaim.Annotations = map[string]string{cdiv1.AnnotationCreatedForDataVolume: string(theirVolume.UID)}
	require.NoError(t, controllerutil.SetControllerReference(theirVolume, theirClaim, c.Client.Scheme()))
	c.Create(theirClaim)

	cdi := newCDI("cdi")
	cdi.Spec.UninstallStrategy = api.RemoveWorkloads
	c.Create(cdi)
	waitCondition(c, cdi, "Degraded", "True", "ForeignCRD", cdiv1.DataVolumeCRDName)
	waitCondition(c, cdi, "Available", "False", "ForeignCRD")
	c.AssertQuiet(cdi, theirVolume)

	c.Delete(cdi)
	c.WaitGone(cdi, the.CRD(cdiv1.DataSourceCRDName), the.CRD(cdiv1.DataImportCronCRDName))
	c.AssertUntouched(theirs, theirVolume, theirClaim)
	assert.Empty(t, c.WritesSince(harness.Mark(0)).Where(func(e harness.Entry) bool {
		return e.Name == theirs.GetName() || e.Name == theirVolume.Name
	}))
	c.AssertQuiet()
}
