package apitest

import (
	"fmt"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Kind is a namespaced kind whose plural ends in a plain s.
type Kind schema.GroupVersionKind

// ConfigMap stands for the built-in kinds.
var ConfigMap = Kind{Version: "v1", Kind: "ConfigMap"}

var lastName atomic.Int64

// Name returns a name that no other test uses.
func Name() string { return fmt.Sprintf("n%d", lastName.Add(1)) }

// NewKind returns a custom kind that no other test uses. It is not installed.
func NewKind() Kind { return Kind{Group: Name() + ".keelson.test", Version: "v1", Kind: "Widget"} }

// Resource returns the kind's resource.
func (k Kind) Resource() schema.GroupVersionResource {
	return schema.GroupVersionResource{Group: k.Group, Version: k.Version, Resource: strings.ToLower(k.Kind) + "s"}
}

// CRD returns the name of the kind's CRD.
func (k Kind) CRD() string { return k.Resource().GroupResource().String() }

// Object returns an object in the default namespace, with the content of a YAML document.
func (k Kind) Object(t *testing.T, name, document string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{Object: Parse(t, document)}
	obj.SetGroupVersionKind(schema.GroupVersionKind(k))
	obj.SetNamespace(metav1.NamespaceDefault)
	obj.SetName(name)
	return obj
}

// Parse returns a YAML document as a client would decode it.
func Parse(t *testing.T, document string) map[string]any {
	t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(document))
	require.NoError(t, err)
	var content map[string]any
	require.NoError(t, json.Unmarshal(encoded, &content))
	return content
}

// User is someone other than the code under test. A request that fails ends the test.
type User struct {
	client.Client
	t *testing.T
}

// NewUser returns a user who writes under the given field manager.
func NewUser(t *testing.T, fieldManager string) User {
	t.Helper()
	return User{client.WithFieldOwner(Client(t, Config(t)), fieldManager), t}
}

// Make creates the object. It applies, because a plain create is held for two seconds while a CRD is new.
func (u User) Make(obj *unstructured.Unstructured) *unstructured.Unstructured {
	u.t.Helper()
	require.NoError(u.t, u.Apply(u.t.Context(), client.ApplyConfigurationFromUnstructured(obj)))
	return obj
}

// Edit sends a merge patch, given as YAML. It leaves obj as it is.
func (u User) Edit(obj client.Object, patch string) {
	u.t.Helper()
	encoded, err := yaml.YAMLToJSON([]byte(patch))
	require.NoError(u.t, err)
	require.NoError(u.t, u.Patch(u.t.Context(), u.Fetch(obj), client.RawPatch(types.MergePatchType, encoded)))
}

// Fetch returns what the server holds under the object's name.
func (u User) Fetch(obj client.Object) *unstructured.Unstructured {
	u.t.Helper()
	gvk, err := u.GroupVersionKindFor(obj)
	require.NoError(u.t, err)
	live := &unstructured.Unstructured{}
	live.SetGroupVersionKind(gvk)
	require.NoError(u.t, u.Get(u.t.Context(), client.ObjectKeyFromObject(obj), live))
	return live
}

// Remove requests the object's deletion.
func (u User) Remove(obj client.Object) {
	u.t.Helper()
	require.NoError(u.t, u.Delete(u.t.Context(), obj))
}

// AwaitGone waits until the object does not exist.
func (u User) AwaitGone(obj *unstructured.Unstructured) {
	u.t.Helper()
	Eventually(u.t, obj.GetName()+" is gone", func() bool {
		return apierrors.IsNotFound(u.Get(u.t.Context(), client.ObjectKeyFromObject(obj), obj.DeepCopy()))
	})
}

// Install creates the kind's CRD, waits until it is served, and returns the CRD.
// Its objects may have any status and any spec, where mode defaults to auto, but no other field.
func (u User) Install(k Kind) *unstructured.Unstructured {
	u.t.Helper()
	crd := u.Make(&unstructured.Unstructured{Object: Parse(u.t, fmt.Sprintf(`
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: %s}
spec:
  group: %s
  scope: Namespaced
  names: {kind: %s, plural: %s}
  versions:
  - name: %s
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            x-kubernetes-preserve-unknown-fields: true
            properties: {mode: {type: string, default: auto}}
          status: {type: object, x-kubernetes-preserve-unknown-fields: true}
`, k.CRD(), k.Group, k.Kind, k.Resource().Resource, k.Version))})

	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(k.Resource().GroupVersion().WithKind(k.Kind + "List"))
	Eventually(u.t, k.CRD()+" is served", func() bool { return u.List(u.t.Context(), list) == nil })
	return crd
}
