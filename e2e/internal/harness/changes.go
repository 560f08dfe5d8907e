package harness

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// lookAgain is the longest that a wait trusts its watch. A check may also depend on the time, or on other objects.
const lookAgain = time.Second

// awaitChange returns when the object is no longer as it was read, or after a while.
// Polling would either be slow to notice, or starve what the test waits for.
func (c *Cluster) awaitChange(obj client.Object) {
	ctx, cancel := context.WithTimeout(c.ctx, lookAgain)
	defer cancel()
	gvk, _ := c.Client.GroupVersionKindFor(obj) // The read has reported an unknown type.
	list := &metav1.PartialObjectMetadataList{}
	list.SetGroupVersionKind(gvk.GroupVersion().WithKind(gvk.Kind + "List"))
	// From version 0, a watch begins with what the API server has in its cache.
	watcher, err := c.Client.Watch(ctx, list, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: "0"}},
		client.InNamespace(obj.GetNamespace()), client.MatchingFields{"metadata.name": obj.GetName()})
	if err != nil {
		time.Sleep(pollInterval) // Its kind may not be served yet.
		return
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		now, isObject := event.Object.(client.Object)
		if !isObject || event.Type == watch.Deleted || revision(now.GetResourceVersion()) > revision(obj.GetResourceVersion()) {
			return
		}
	}
}
