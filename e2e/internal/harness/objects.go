package harness

import (
	"context"
	"fmt"
	"path"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/sandbox"
)

// Create creates the objects, and fills them with what was stored.
func (c *Cluster) Create(objects ...client.Object) {
	c.t.Helper()
	for _, obj := range objects {
		c.must("create "+c.describe(obj), func(ctx context.Context) error { return c.Client.Create(ctx, obj) })
	}
}

// CreateYAML creates the objects of a manifest, and returns them.
func (c *Cluster) CreateYAML(manifest string) []*unstructured.Unstructured {
	c.t.Helper()
	objects := c.Decode(manifest)
	for _, obj := range objects {
		c.Create(obj)
	}
	return objects
}

// Decode returns the objects of a manifest without creating them, for a test that expects a refusal.
func (c *Cluster) Decode(manifest string) []*unstructured.Unstructured {
	c.t.Helper()
	objects, err := sandbox.DecodeYAML([]byte(manifest))
	require.NoError(c.t, err)
	return objects
}

// Get fills obj, of which only the name and namespace need be set, with what is stored.
func (c *Cluster) Get(obj client.Object) {
	c.t.Helper()
	c.must("get "+c.describe(obj), func(ctx context.Context) error {
		return c.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj)
	})
}

// List fills the list.
func (c *Cluster) List(list client.ObjectList, opts ...client.ListOption) {
	c.t.Helper()
	c.must(fmt.Sprintf("list %T", list), func(ctx context.Context) error { return c.Client.List(ctx, list, opts...) })
}

// Patch sends a merge patch, written in JSON or YAML, and fills obj with the result.
// To write as another field manager, pass a [client.FieldOwner].
func (c *Cluster) Patch(obj client.Object, patch string, opts ...client.PatchOption) {
	c.t.Helper()
	merge := c.MergePatch(patch)
	c.must("patch "+c.describe(obj), func(ctx context.Context) error { return c.Client.Patch(ctx, obj, merge, opts...) })
}

// PatchStatus is Patch for the status subresource.
func (c *Cluster) PatchStatus(obj client.Object, patch string) {
	c.t.Helper()
	merge := c.MergePatch(patch)
	c.must("patch the status of "+c.describe(obj), func(ctx context.Context) error {
		return c.Client.Status().Patch(ctx, obj, merge)
	})
	c.staged.Store(revision(obj.GetResourceVersion()), true)
}

// MergePatch makes one of YAML, for a request that may fail.
func (c *Cluster) MergePatch(text string) client.Patch {
	c.t.Helper()
	data, err := yaml.YAMLToJSON([]byte(text))
	require.NoError(c.t, err, "parse the patch")
	return client.RawPatch(types.MergePatchType, data)
}

// Delete asks for the deletion of an object that exists. See [Cluster.WaitGone].
func (c *Cluster) Delete(obj client.Object, opts ...client.DeleteOption) {
	c.t.Helper()
	c.must("delete "+c.describe(obj), func(ctx context.Context) error { return c.Client.Delete(ctx, obj, opts...) })
}

// Namespace creates a namespace, and returns its fresh name.
func (c *Cluster) Namespace() string {
	c.t.Helper()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{GenerateName: "e2e-"}}
	c.Create(namespace)
	return namespace.Name
}

func (c *Cluster) describe(obj client.Object) string {
	gvk, _ := c.Client.GroupVersionKindFor(obj) // the request itself reports an unknown type
	return gvk.Kind + " " + path.Join(obj.GetNamespace(), obj.GetName())
}
