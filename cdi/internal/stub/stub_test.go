package stub

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

func TestImageLabels(t *testing.T) {
	obj := &metav1.ObjectMeta{Labels: map[string]string{
		"kubevirt.io/os": "a", "instancetype.kubevirt.io/default-preference": "b",
		"notkubevirt.io/os": "c", "kubevirt.io": "d",
		cdiv1.LabelDataImportCron: "fedora", cdiv1.LabelDataImportCronCleanup: "true",
	}}
	assert.Equal(t, labels.Set{"kubevirt.io/os": "a", "instancetype.kubevirt.io/default-preference": "b"}, ImageLabels(obj))
}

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
