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
	obj := Empty()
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

	hc, err := Decode(obj)
	require.NoError(t, err)
	assert.ErrorContains(t, hc.Undecodable.ToAggregate(), "spec.resourceRequirements: ")
	assert.ErrorContains(t, hc.Undecodable.ToAggregate(), "spec.scratchSpaceStorageClass: ")
	assert.Equal(t, hcov1.HyperConvergedSpec{UninstallStrategy: api.RemoveWorkloads}, hc.Spec)
	assert.Equal(t, []string{hcov1.Finalizer}, hc.Finalizers)
	assert.Equal(t, "1 2/12 * * *", hc.Status.DataImportSchedule)
	assert.Equal(t, before, hc.Raw, "a write through Raw must not drop the user's values")
}

func TestDecodeAccepts(t *testing.T) {
	for name, document := range map[string]string{"no spec": `metadata: {}`, "a field of a later version": `spec: {future: 1}`} {
		t.Run(name, func(t *testing.T) {
			hc, err := Decode(raw(t, document))
			require.NoError(t, err)
			assert.NoError(t, hc.Undecodable.ToAggregate())
			assert.Zero(t, hc.Spec)
		})
	}
}

func TestDecodeFailsOnAStatusThatItCannotRead(t *testing.T) {
	_, err := Decode(raw(t, `status: {conditions: broken}`))
	assert.ErrorContains(t, err, "decode the HyperConverged")
}

func TestIsStored(t *testing.T) {
	status := func(generation int64, states ...hcov1.ComponentState) hcov1.HyperConvergedStatus {
		s := hcov1.HyperConvergedStatus{ObservedGeneration: generation}
		for _, state := range states {
			s.Components = append(s.Components, hcov1.ComponentStatus{Name: "SSP", State: state})
		}
		return s
	}
	next := status(2, hcov1.ComponentHealthy)
	assert.True(t, isStored(status(2, hcov1.ComponentHealthy), next))
	assert.False(t, isStored(status(2, hcov1.ComponentDegraded), next), "a component changed")
	assert.True(t, isStored(status(2), next), "a CRD that drops the components causes no loop")
	assert.False(t, isStored(status(1), next), "but other changes are still written there")
}
