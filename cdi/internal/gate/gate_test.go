package gate

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestGateRunsAPassOnlyWithAllItsKinds(t *testing.T) {
	var gate Gate
	passes := 0
	guarded := gate.Guard(func(context.Context, reconcile.Request, Installation) (reconcile.Result, error) {
		passes++
		return reconcile.Result{}, nil
	}, "a", "b")

	for _, crds := range [][]string{nil, {"a"}, {"a", "b"}, nil} {
		gate.Set(Installation{CRDs: crds})
		_, err := guarded.Reconcile(t.Context(), reconcile.Request{})
		require.NoError(t, err)
	}
	assert.Equal(t, 1, passes)
}

func TestCloseWaitsForARunningPass(t *testing.T) {
	var gate Gate
	gate.Set(Installation{CRDs: []string{"a"}})
	closed := make(chan struct{})

	_, err := gate.Guard(func(context.Context, reconcile.Request, Installation) (reconcile.Result, error) {
		go func() {
			gate.Close()
			close(closed)
		}()
		select {
		case <-closed:
			t.Error("the gate closed under a pass")
		case <-time.After(50 * time.Millisecond):
		}
		return reconcile.Result{}, nil
	}, "a").Reconcile(t.Context(), reconcile.Request{})
	require.NoError(t, err)
	<-closed
}
