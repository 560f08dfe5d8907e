package controller

import (
	"errors"
	"testing"

	"github.com/prometheus/client_golang/prometheus/testutil"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/pass"
)

func TestOnlyTheServedResourceCountsForTheAlert(t *testing.T) {
	writer, err := pass.NewWriter(pass.Options{})
	require.NoError(t, err)
	served, ignored := writer.Begin(reconcile.Request{}), writer.Begin(reconcile.Request{})
	ignored.Ignore()
	failure := errors.New("a request has failed")

	countPass(served, failure)
	countPass(ignored, nil)
	assert.Zero(t, testutil.ToFloat64(reconcileSucceeded))

	countPass(served, nil)
	countPass(ignored, failure)
	assert.Positive(t, testutil.ToFloat64(reconcileSucceeded))
}
