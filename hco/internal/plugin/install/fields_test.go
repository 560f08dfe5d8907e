package install

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

func TestFieldsAreTakenOverOneVersionAtATime(t *testing.T) {
	owns := func(manager string, operation metav1.ManagedFieldsOperationType, version, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, Operation: operation, APIVersion: version, FieldsType: "FieldsV1", FieldsV1: metav1.NewFieldsV1(fields)}
	}
	const update, applied = metav1.ManagedFieldsOperationUpdate, metav1.ManagedFieldsOperationApply
	old, edit := owns("kubectl-client-side-apply", update, "v1beta1", `{"f:a":{}}`), owns("kubectl-edit", update, "v1", `{"f:b":{}}`)
	hc := &unstructured.Unstructured{}
	hc.SetManagedFields([]metav1.ManagedFieldsEntry{old, edit, owns("kubectl", applied, "v1", `{"f:c":{}}`), owns(FieldManager, applied, "v1", `{"f:d":{}}`)})
	assert.Equal(t, []string{"v1", "v1beta1"}, appliedVersions(hc))

	require.NoError(t, takeOverFields(hc, "v1"))
	assert.Equal(t, []metav1.ManagedFieldsEntry{old, edit, owns(FieldManager, applied, "v1", `{"f:c":{},"f:d":{}}`)}, hc.GetManagedFields())
	require.NoError(t, takeOverFields(hc, "v1beta1"))
	assert.Equal(t, []metav1.ManagedFieldsEntry{edit, owns(FieldManager, applied, "v1beta1", `{"f:a":{}}`)}, hc.GetManagedFields())
}
