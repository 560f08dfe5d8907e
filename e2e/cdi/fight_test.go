package cdi_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/conditions"
)

const managedBy = "app.kubernetes.io/managed-by"

func TestAFightOverALabelIsDampedAndNamed(t *testing.T) {
	c, cdi := installed(t)
	available := conditions.Find(cdi.Status.Conditions, "Available")
	c.DefaultStorageClass("standard")
	cron, source := newCron("fedora", cdiv1.RetainNone)
	c.Create(cron)
	waitServes(c, source, c.Import(cron, harness.Digest(1)))
	c.Settle()

	mark := c.Mark()
	stop := keepRelabelling(t, c, source.Name)
	for _, reporter := range []client.Object{cron, cdi} {
		waitCondition(c, reporter, "OwnershipContested", "True", "FieldContested", "outsider", managedBy, "DataSource default/fedora")
	}
	c.Consistently(8*time.Second, func(t require.TestingT) {
		writes := c.WritesSince(mark)
		assert.LessOrEqual(t, len(writes), 10, "%s", writes)
	})
	stop()

	waitCondition(c, cdi, "OwnershipContested", "False", "Uncontested")
	assert.Equal(t, available, conditions.Find(cdi.Status.Conditions, "Available"))
	c.AssertQuiet(cdi, cron, source)
	assert.Equal(t, "cdi-controller", source.Labels[managedBy])
}

// keepRelabelling takes the DataSource's label back after every change, until it is stopped.
func keepRelabelling(t *testing.T, c *harness.Cluster, name string) (stop func()) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	watcher, err := c.Client.Watch(ctx, &cdiv1.DataSourceList{}, client.InNamespace(namespace), client.MatchingFields{"metadata.name": name})
	require.NoError(t, err)

	relabel := client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"labels": {"`+managedBy+`": "outsider"}}}`))
	var running sync.WaitGroup
	running.Go(func() {
		for event := range watcher.ResultChan() {
			if source, ok := event.Object.(*cdiv1.DataSource); ok && source.Labels[managedBy] != "outsider" {
				_ = c.Client.Patch(ctx, source, relabel, client.FieldOwner("outsider")) // Fails when it is stopped.
			}
		}
	})
	return func() {
		cancel()
		running.Wait()
	}
}
