package harness

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"keelson.dev/e2e/internal/the"
	"keelson.dev/tools/sandbox"
)

const (
	tick = 100 * time.Millisecond
	// pollInterval is longer, since a check makes several requests: those of many tests would starve what they wait for.
	pollInterval = 3 * tick
)

// Eventually repeats check until its assertions pass. On timeout it shows the last failures.
func (c *Cluster) Eventually(check func(t *assert.CollectT), msgAndArgs ...any) {
	c.t.Helper()
	require.EventuallyWithT(c.t, check, c.timeout, pollInterval, msgAndArgs...)
}

// Consistently repeats check throughout the window, and ends the test when an assertion fails.
func (c *Cluster) Consistently(window time.Duration, check func(t require.TestingT)) {
	c.t.Helper()
	for end := time.Now().Add(window); ; time.Sleep(tick) {
		last := time.Now().After(end)
		check(fatalT{c.t})
		if last {
			return
		}
	}
}

// WaitFor waits until the object exists and passes the check. It reads into obj, and returns it.
func WaitFor[T client.Object](c *Cluster, obj T, check func(t *assert.CollectT, obj T)) T {
	c.t.Helper()
	key := client.ObjectKeyFromObject(obj)
	c.onChange(func(t *assert.CollectT, follow func(client.Object)) {
		follow(obj)
		require.NoError(t, c.Client.Get(c.ctx, key, obj))
		check(t, obj)
	}, "waiting for %s", c.describe(obj))
	return obj
}

// onChange is Eventually for a check that names the object that it depends on. It is repeated when that changes.
func (c *Cluster) onChange(check func(t *assert.CollectT, follow func(client.Object)), msgAndArgs ...any) {
	c.t.Helper()
	var followed client.Object
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		if followed != nil {
			c.awaitChange(followed)
		}
		check(t, func(obj client.Object) { followed = obj })
	}, c.timeout, tick/2, msgAndArgs...)
}

// WaitExists waits until the objects exist, and reads into them.
func (c *Cluster) WaitExists(objects ...client.Object) {
	c.t.Helper()
	for _, obj := range objects {
		WaitFor(c, obj, func(*assert.CollectT, client.Object) {})
	}
}

// WaitGone waits until the objects, or their kinds, do not exist.
func (c *Cluster) WaitGone(objects ...client.Object) {
	c.t.Helper()
	c.onChange(func(t *assert.CollectT, follow func(client.Object)) {
		for _, obj := range objects {
			current := obj.DeepCopyObject().(client.Object)
			err := c.Client.Get(c.ctx, client.ObjectKeyFromObject(obj), current)
			if apierrors.IsNotFound(err) || meta.IsNoMatchError(err) {
				continue
			}
			follow(current)
			require.NoError(t, err)
			require.Fail(t, "not gone", "%s still exists, with finalizers %v", c.describe(obj), current.GetFinalizers())
		}
	})
}

// AssertUntouched is [Cluster.AssertKept], and also expects the objects to have the content that they were read with.
// Only their status and the API server's bookkeeping may differ.
func (c *Cluster) AssertUntouched(objects ...client.Object) {
	c.t.Helper()
	for _, obj := range objects {
		before := contentOf(c.t, obj)
		c.AssertKept(obj)
		assert.Equal(c.t, before, contentOf(c.t, obj), "%s was changed", c.describe(obj))
	}
}

// contentOf returns YAML, whose differences are easy to read.
func contentOf(t *testing.T, obj client.Object) string {
	t.Helper()
	obj = obj.DeepCopyObject().(client.Object)
	annotations := obj.GetAnnotations()
	delete(annotations, nudgeAnnotation) // AssertQuiet writes it.
	if len(annotations) == 0 {
		annotations = nil
	}
	obj.SetAnnotations(annotations)
	obj.SetResourceVersion("")
	obj.SetGeneration(0)
	obj.SetManagedFields(nil)

	content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
	require.NoError(t, err)
	for _, field := range []string{"apiVersion", "kind", "status"} { // A typed client fills in the first two only at times.
		delete(content, field)
	}
	text, err := yaml.Marshal(content)
	require.NoError(t, err)
	return string(text)
}

// AssertKept expects the objects to be the same ones as when they were read, and not on their way out. It reads into them.
func (c *Cluster) AssertKept(objects ...client.Object) {
	c.t.Helper()
	for _, obj := range objects {
		uid := obj.GetUID()
		require.NotEmpty(c.t, uid, "read %s first", c.describe(obj))
		c.Get(obj)
		assert.Equal(c.t, uid, obj.GetUID(), "%s was replaced", c.describe(obj))
		assert.Nil(c.t, obj.GetDeletionTimestamp(), "%s is being deleted", c.describe(obj))
	}
}

// AssertNothingLeft waits until all that an uninstall should remove is gone.
func (c *Cluster) AssertNothingLeft() {
	c.t.Helper()
	// The search lists every kind, so it begins when the components have gone.
	c.WaitGone(the.CDI(), the.SSP())
	require.EventuallyWithT(c.t, func(t *assert.CollectT) {
		leftovers, err := sandbox.Leftovers(c.ctx, c.Config)
		require.NoError(t, err)
		assert.Empty(t, leftovers)
	}, c.timeout, time.Second)
}

// Poll waits for a condition on the test's goroutine, where it may use helpers that fail the test.
func (c *Cluster) Poll(what string, done func() bool) {
	c.t.Helper()
	for deadline := time.Now().Add(c.timeout); !done(); time.Sleep(pollInterval) {
		if time.Now().After(deadline) {
			c.t.Fatal("timed out waiting for", what)
		}
	}
}

// fatalT makes the first failed assertion the last.
type fatalT struct{ *testing.T }

func (t fatalT) Errorf(format string, args ...any) {
	t.Helper()
	t.Fatalf(format, args...)
}
