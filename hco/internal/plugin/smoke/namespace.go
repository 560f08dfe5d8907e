package smoke

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	// label holds the name of the namespace itself, so that a copy under another name is never taken for a test's.
	label = "keelson.dev/test"
	// annotationExpiry is when the run that made the namespace is over at the latest.
	annotationExpiry = "keelson.dev/test-expires"
)

func newNamespace(expiry time.Time) *corev1.Namespace {
	name := "keelson-test-" + rand.String(5)
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: name, Labels: map[string]string{label: name}, Annotations: map[string]string{annotationExpiry: expiry.UTC().Format(time.RFC3339)},
	}}
}

// isAbandoned reports whether a namespace is that of a run which was killed.
func isAbandoned(namespace *corev1.Namespace, now time.Time) bool {
	expiry, err := time.Parse(time.RFC3339, namespace.Annotations[annotationExpiry])
	return namespace.Labels[label] == namespace.Name && err == nil && expiry.Before(now)
}

func deleteAbandoned(ctx context.Context, c client.Client) error {
	var all corev1.NamespaceList
	if err := c.List(ctx, &all, client.HasLabels{label}); err != nil {
		return err
	}
	for _, namespace := range all.Items {
		if isAbandoned(&namespace, time.Now()) && namespace.DeletionTimestamp == nil {
			if err := c.Delete(ctx, &namespace, client.Preconditions{UID: &namespace.UID}); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

// remove is pending until the namespace is gone.
func remove(ctx context.Context, c client.Client, name string) error {
	var live corev1.Namespace
	if err := c.Get(ctx, client.ObjectKey{Name: name}, &live); err != nil || live.Labels[label] != name {
		return client.IgnoreNotFound(err)
	}
	if live.DeletionTimestamp == nil {
		if err := c.Delete(ctx, &live, client.Preconditions{UID: &live.UID}); err != nil {
			return client.IgnoreNotFound(err)
		}
	}
	return fmt.Errorf("the namespace %s is being deleted", name)
}
