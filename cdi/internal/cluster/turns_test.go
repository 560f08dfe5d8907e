package cluster

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestNamespacesAreServedSideBySideAndTheirObjectsInTurn(t *testing.T) {
	request := func(namespace, name string) reconcile.Request {
		return reconcile.Request{NamespacedName: client.ObjectKey{Namespace: namespace, Name: name}}
	}
	var enqueued []reconcile.Request
	turns := &turns{
		busy: map[string]bool{}, waiting: map[string][]reconcile.Request{},
		enqueue: func(req reconcile.Request) { enqueued = append(enqueued, req) },
	}
	require.True(t, turns.take(request("slow", "a")))
	for _, name := range []string{"b", "c", "b"} {
		assert.False(t, turns.take(request("slow", name)))
	}
	assert.True(t, turns.take(request("other", "a")))
	turns.passOn("other")
	assert.Empty(t, enqueued)

	for i := range 2 {
		turns.passOn("slow")
		require.Len(t, enqueued, i+1)
		require.True(t, turns.take(enqueued[i]))
	}
	turns.passOn("slow")
	assert.Equal(t, []reconcile.Request{request("slow", "b"), request("slow", "c")}, enqueued)
	assert.Empty(t, turns.busy)
	assert.Empty(t, turns.waiting)
}
