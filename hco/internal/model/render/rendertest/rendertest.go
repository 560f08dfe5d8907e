// Package rendertest builds inputs for the tests of rendering.
package rendertest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
)

const builtInSchedule = "7 3/12 * * *"

// Parse decodes YAML strictly.
func Parse[T any](t *testing.T, document string) (value T) {
	t.Helper()
	require.NoError(t, utilyaml.UnmarshalStrict([]byte(document), &value))
	return value
}

// Object decodes a resource from YAML.
func Object(t *testing.T, document string) *unstructured.Unstructured {
	t.Helper()
	return &unstructured.Unstructured{Object: Parse[map[string]any](t, document)}
}

// Input returns the input for a spec in YAML.
func Input(t *testing.T, spec string) settings.Input {
	t.Helper()
	return settings.Input{OperatorVersion: "1.2.3", Schedule: builtInSchedule, HyperConverged: &hcov1.HyperConverged{
		ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: hcov1.Name, UID: "uid", Labels: map[string]string{"not": "inherited"}},
		Spec:       Parse[hcov1.HyperConvergedSpec](t, spec),
	}}
}

// AssertRenders compares one path of a rendered spec with YAML, in which null means absent.
func AssertRenders(t *testing.T, c Renderer, in settings.Input, path, want string) {
	t.Helper()
	obj, err := c.Render(in)
	require.NoError(t, err)
	value, _, _ := unstructured.NestedFieldNoCopy(obj.Object, strings.Split("spec."+path, ".")...)
	got, err := json.Marshal(value)
	require.NoError(t, err)
	wanted, err := yaml.YAMLToJSON([]byte(want))
	require.NoError(t, err)
	assert.JSONEq(t, string(wanted), string(got))
}

// Annotated sets an annotation of the HyperConverged.
func Annotated(in settings.Input, key, value string) settings.Input {
	metav1.SetMetaDataAnnotation(&in.ObjectMeta, key, value)
	return in
}

// DisabledTemplate returns the YAML of a cron template that is turned off.
func DisabledTemplate(name string) string {
	return `{metadata: {name: ` + name + `, annotations: {dataimportcrontemplate.kubevirt.io/enable: "False"}}}`
}

// OwnTemplate returns the YAML of a user's cron template.
func OwnTemplate(name, schedule string) string {
	return fmt.Sprintf(`{metadata: {name: %s}, spec: {managedDataSource: own, schedule: %q}}`, name, schedule)
}

// Renderer is a component.Component, which this package cannot import because that package's tests import this one.
type Renderer interface {
	Render(settings.Input) (*unstructured.Unstructured, error)
}
