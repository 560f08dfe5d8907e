package harness

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/sandbox"
)

func TestIsStray(t *testing.T) {
	const shippedCRD = `{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: shipped}}`
	install, err := sandbox.DecodeYAML([]byte(shippedCRD))
	require.NoError(t, err)

	for text, want := range map[string]bool{
		shippedCRD: false,
		`{kind: CustomResourceDefinition, metadata: {name: other}}`:                                    true,
		`{kind: CustomResourceDefinition, metadata: {name: shipped, managedFields: [{manager: e2e}]}}`: true,
		`{kind: Namespace, metadata: {name: kubevirt-os-images}}`:                                      true,
		`{kind: Namespace, metadata: {name: default, managedFields: [{manager: e2e}]}}`:                false,
		`{kind: Node, metadata: {managedFields: [{manager: e2e}]}}`:                                    false,
		`{kind: Pod, metadata: {namespace: kube-system, finalizers: [a]}}`:                             false,
		`{kind: ConfigMap, metadata: {namespace: e2e-a, finalizers: [a]}}`:                             true,
		`{kind: Lease, metadata: {namespace: kubevirt-hyperconverged}}`:                                false,
		`{kind: ClusterRole, metadata: {labels: {keelson.dev/owner: ssp-operator}}}`:                   true,
		`{apiVersion: cdi.kubevirt.io/v1beta1, kind: CDI}`:                                             true,
	} {
		obj := &metav1.PartialObjectMetadata{}
		require.NoError(t, yaml.Unmarshal([]byte(text), obj))
		assert.Equal(t, want, isStray(obj, install), text)
	}
}
