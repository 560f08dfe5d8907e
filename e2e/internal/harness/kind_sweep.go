package harness

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// lastingNamespaces are those that tests use and that outlive them.
var lastingNamespaces = []string{metav1.NamespaceDefault, OperatorNamespace}

// sweep deletes whatever tests have caused. It uses force, so that a test that has broken an
// uninstall fails alone. Operators that still run may put something back, or refuse a deletion, until
// their resources are gone: so it repeats until it finds nothing, and they wrote nothing while it looked.
func (b *kindBackend) sweep() {
	c := b.c
	c.t.Helper()
	for deadline := time.Now().Add(Timeout); ; time.Sleep(tick) {
		mark := c.Mark()
		remains := b.deleteStrays()
		for _, write := range c.WritesSince(mark) {
			remains = append(remains, write.String())
		}
		if len(remains) == 0 {
			break
		}
		require.True(c.t, time.Now().Before(deadline), "the cluster cannot be reset:\n%s", strings.Join(remains, "\n"))
	}
	for _, namespace := range lastingNamespaces {
		c.must("delete events", func(ctx context.Context) error {
			return c.Client.DeleteAllOf(ctx, &corev1.Event{}, client.InNamespace(namespace))
		})
	}
}

// deleteStrays makes one pass over every kind, and describes what it found or could not look at.
func (b *kindBackend) deleteStrays() (remains []string) {
	c := b.c
	ctx, cancel := c.stepContext()
	defer cancel()
	groups, err := b.api.Discovery().ServerPreferredResources()
	if err != nil { // a CRD is on its way out
		return []string{err.Error()}
	}
	for _, group := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, groups) {
		for _, resource := range group.APIResources {
			if resource.Kind == "Event" {
				continue
			}
			list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: group.GroupVersion, Kind: resource.Kind + "List"}}
			if err := c.Client.List(ctx, list); err != nil && !apierrors.IsNotFound(err) && !meta.IsNoMatchError(err) {
				remains = append(remains, err.Error())
			}
			for _, obj := range list.Items {
				obj.TypeMeta = metav1.TypeMeta{APIVersion: group.GroupVersion, Kind: resource.Kind}
				if isStray(&obj, b.install) {
					remains = append(remains, fmt.Sprintf("%s, deleted with error %v", c.describe(&obj), c.forceDelete(ctx, &obj)))
				}
			}
		}
	}
	return remains
}

// isStray tells whether an object would not exist, or not like this, right after an install.
func isStray(obj *metav1.PartialObjectMetadata, install manifest) bool {
	switch {
	case obj.Kind == "Node", isSystemNamespace(obj.Namespace):
		return false
	case obj.Kind == namespaceKind:
		return !isSystemNamespace(obj.Name) && !slices.Contains(lastingNamespaces, obj.Name)
	case obj.Kind == crdKind && install.find(crdKind, obj.Name) == nil:
		return true
	case obj.Kind == "StorageClass", obj.Kind == "PersistentVolumeClaim": // kind's own class too: tests bring theirs
		return true
	case strings.HasSuffix(obj.GroupVersionKind().Group, "kubevirt.io"):
		return true
	case obj.Namespace != "" && !slices.Contains(lastingNamespaces, obj.Namespace):
		return len(obj.Finalizers) > 0 // the rest goes with the namespace
	default:
		return obj.Labels["keelson.dev/owner"] != "" || writtenByTest(obj)
	}
}

func isSystemNamespace(name string) bool {
	return strings.HasPrefix(name, "kube-") || name == "local-path-storage"
}

func writtenByTest(obj metav1.Object) bool {
	return slices.ContainsFunc(obj.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Manager == FieldManager })
}

// forceDelete deletes an object and takes off its finalizers, but for the one by which the API
// server deletes a CRD's objects: without it they would be back with the next CRD of that name.
func (c *Cluster) forceDelete(ctx context.Context, obj client.Object) error {
	if obj.GetDeletionTimestamp() == nil {
		if err := c.Client.Delete(ctx, obj); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	if err := c.Client.Get(ctx, client.ObjectKeyFromObject(obj), obj); err != nil {
		return client.IgnoreNotFound(err)
	}
	// Not yet deleted, it is a successor, and the next pass's business.
	if obj.GetDeletionTimestamp() == nil || len(obj.GetFinalizers()) == 0 || slices.Contains(obj.GetFinalizers(), apiextensionsv1.CustomResourceCleanupFinalizer) {
		return nil
	}
	return client.IgnoreNotFound(c.Client.Patch(ctx, obj, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`))))
}
