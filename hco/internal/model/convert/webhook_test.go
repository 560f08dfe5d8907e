package convert

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

func TestAnAnswerAlwaysHasMetadata(t *testing.T) {
	converted, err := convertAll(&apiextensionsv1.ConversionRequest{
		DesiredAPIVersion: "hco.kubevirt.io/v1beta1",
		Objects:           []runtime.RawExtension{{Raw: []byte(`{"apiVersion": "hco.kubevirt.io/v1", "kind": "HyperConverged"}`)}},
	})
	require.NoError(t, err)
	answer, err := converted[0].MarshalJSON()
	require.NoError(t, err)
	assert.JSONEq(t, `{"apiVersion": "hco.kubevirt.io/v1beta1", "kind": "HyperConverged", "metadata": {}}`, string(answer))
}
