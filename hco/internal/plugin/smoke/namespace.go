package smoke

import (
	"cmp"
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

const (
	// label holds the name of the namespace itself, so that a copy under another name is never taken for a test's.
	label = "keelson.dev/test"
	// annotationExpiry is when the run that made the namespace is over at the latest.
	annotationExpiry = "keelson.dev/test-expires"
)

func newNamespace(expiry time.Time) *corev1.Namespace {
	name := "keelson-test-" + rand.String(5)
	return &corev1.Namespace{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: kube.Namespace.Kind}, ObjectMeta: metav1.ObjectMeta{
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
		if isAbandoned(&namespace, cluster.Now(ctx)) && namespace.DeletionTimestamp == nil {
			if err := c.Delete(ctx, &namespace, client.Preconditions{UID: &namespace.UID}); client.IgnoreNotFound(err) != nil {
				return err
			}
		}
	}
	return nil
}

// remove asks for the deletion also if ctx has ended.
func remove(ctx context.Context, runner plan.Runner, name string) error {
	namespace := plan.Named(kube.Namespace, "", name)
	query := cluster.Query{Parts: []cluster.Part{namespace.Read()}}
	deletion := func(s cluster.Snapshot) []plan.Step {
		step := plan.Deletion("", namespace.In(s).Where(func(obj *unstructured.Unstructured) bool { return obj.GetLabels()[label] == name }))
		step.IsFinal = apierrors.IsForbidden
		return []plan.Step{step}
	}
	err := runner.Run(ctx, query, deletion)
	if err == nil || ctx.Err() == nil {
		return err
	}
	lastChance, cancel := plan.ForCleanUp(ctx)
	defer cancel()
	s, err := query.Observe(lastChance, runner.Client)
	if step := deletion(s)[0]; err == nil && !step.IsFinished() {
		return cmp.Or(plan.Send(lastChance, runner.Client, step.Writes...), context.Cause(ctx))
	}
	return err
}
