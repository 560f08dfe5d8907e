package harness

import (
	"strings"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Unstructured returns an empty object with the kind and name of obj, for fields that a Go type lacks or cannot decode.
func (c *Cluster) Unstructured(obj client.Object) *unstructured.Unstructured {
	c.t.Helper()
	gvk, err := c.Client.GroupVersionKindFor(obj)
	require.NoError(c.t, err)
	return StandIn{GroupVersionKind: gvk}.Object(obj.GetNamespace(), obj.GetName())
}

// Export returns what 'kubectl get -o yaml | sed' makes of an object, given pairs of old and new text.
// The labels and annotations stay, as they do when a user copies an object.
func (c *Cluster) Export(obj client.Object, oldnew ...string) *unstructured.Unstructured {
	c.t.Helper()
	original := c.Unstructured(obj)
	c.WaitExists(original)
	return c.Exported(original, oldnew...)
}

// Exported is [Cluster.Export] for an object that has been read.
func (c *Cluster) Exported(read *unstructured.Unstructured, oldnew ...string) *unstructured.Unstructured {
	c.t.Helper()
	original := read.DeepCopy()
	for _, field := range []string{"uid", "resourceVersion", "managedFields", "ownerReferences"} {
		unstructured.RemoveNestedField(original.Object, "metadata", field)
	}
	delete(original.Object, "status")
	text, err := original.MarshalJSON()
	require.NoError(c.t, err)
	return c.Decode(strings.NewReplacer(oldnew...).Replace(string(text)))[0]
}

// Copy creates what [Cluster.Export] returns.
func (c *Cluster) Copy(obj client.Object, oldnew ...string) *unstructured.Unstructured {
	c.t.Helper()
	copied := c.Export(obj, oldnew...)
	c.Create(copied)
	return copied
}

// AssertSurvive expects the objects to have the UIDs that they were read with, and not to be on their way out.
// Their content may have changed.
func (c *Cluster) AssertSurvive(objects ...client.Object) {
	c.t.Helper()
	for _, obj := range objects {
		require.NotEmpty(c.t, obj.GetUID(), "read %s first", c.describe(obj))
		current := c.Unstructured(obj)
		if assert.NoError(c.t, c.Client.Get(c.ctx, client.ObjectKeyFromObject(obj), current), "%s is lost", c.describe(obj)) {
			assert.Equal(c.t, obj.GetUID(), current.GetUID(), "%s was replaced", c.describe(obj))
			assert.Nil(c.t, current.GetDeletionTimestamp(), "%s is being deleted", c.describe(obj))
		}
	}
}

// Discard removes the objects that still exist, whatever finalizers they have.
func (c *Cluster) Discard(objects ...client.Object) {
	c.t.Helper()
	release := c.MergePatch(`{metadata: {finalizers: null}}`)
	for _, obj := range objects {
		current := c.Unstructured(obj)
		require.NoError(c.t, client.IgnoreNotFound(c.Client.Delete(c.ctx, current)))
		require.NoError(c.t, client.IgnoreNotFound(c.Client.Patch(c.ctx, current, release)))
	}
}
