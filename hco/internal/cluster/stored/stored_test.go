package stored

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

func raw(t *testing.T, document string) *unstructured.Unstructured {
	obj := Kind.Empty()
	require.NoError(t, yaml.Unmarshal([]byte(document), &obj.Object))
	return obj
}

func TestDecodeKeepsEverythingButTheFieldsAtFault(t *testing.T) {
	obj := raw(t, `
metadata: {finalizers: [kubevirt.io/hyperconverged]}
spec:
  uninstallStrategy: RemoveWorkloads
  resourceRequirements: {storageWorkloads: {limits: {memory: 1e1.5}}}
  scratchSpaceStorageClass: [not, text]
status: {dataImportSchedule: 1 2/12 * * *}`)
	before := obj.DeepCopy()

	hc := Decode(obj)
	assert.ErrorContains(t, hc.Undecodable.ToAggregate(), "spec.resourceRequirements: ")
	assert.ErrorContains(t, hc.Undecodable.ToAggregate(), "spec.scratchSpaceStorageClass: ")
	assert.Equal(t, hcov1.HyperConvergedSpec{UninstallStrategy: api.RemoveWorkloads}, hc.Spec)
	assert.Equal(t, []string{hcov1.Finalizer}, hc.Finalizers)
	assert.Equal(t, "1 2/12 * * *", hc.Status.DataImportSchedule)
	assert.Equal(t, before, hc.Stored, "a write through Stored must not drop the user's values")
}

func TestDecodeAccepts(t *testing.T) {
	for name, document := range map[string]string{"no spec": `metadata: {}`, "a field of a later version": `spec: {future: 1}`} {
		t.Run(name, func(t *testing.T) {
			hc := Decode(raw(t, document))
			assert.NoError(t, hc.Undecodable.ToAggregate())
			assert.Zero(t, hc.Spec)
		})
	}
}

func TestAStatusThatCannotBeReadIsEmpty(t *testing.T) {
	hc := Decode(raw(t, `{spec: {uninstallStrategy: RemoveWorkloads}, status: {conditions: broken}}`))
	assert.Zero(t, hc.Status)
	assert.Equal(t, api.RemoveWorkloads, hc.Spec.UninstallStrategy)
}
