package cdi_test

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
)

const (
	managedBy       = "app.kubernetes.io/managed-by"
	goldenNamespace = "kubevirt-os-images"
)

func TestAFightOverALabelIsDampedAndNamed(t *testing.T) {
	c, cdi := installed(t)
	available := conditions.Find(cdi.Status.Conditions, "Available")
	c.DefaultStorageClass("standard")
	cron, source := newCron("fedora", cdiv1.RetainNone)
	cron.Namespace, source.Namespace = goldenNamespace, goldenNamespace
	c.Create(the.GoldenNamespace(), cron)
	waitServes(c, source, c.Import(cron, harness.Digest(1)))
	c.Settle()

	mark := c.Mark()
	fight, stop := context.WithCancel(t.Context())
	over := make(chan error, 1)
	go func() { over <- c.TakeLabelBack(fight, source) }()
	for _, reporter := range []client.Object{cron, cdi} {
		waitCondition(c, reporter, "OwnershipContested", "True", "FieldContested", "outsider", managedBy, "DataSource "+goldenNamespace+"/fedora")
	}
	c.Consistently(c.Scaled(8*time.Second), func(t require.TestingT) {
		repairs := c.WritesSince(mark).Where(func(e harness.Entry) bool { return e.Resource == "datasources" && e.Code == http.StatusOK })
		assert.LessOrEqual(t, len(repairs), 10, "%s", repairs)
	})
	stop()
	require.NoError(t, <-over)

	waitCondition(c, cdi, "OwnershipContested", "False", "Uncontested")
	assert.Equal(t, available, conditions.Find(cdi.Status.Conditions, "Available"))
	c.AssertQuiet(cdi, cron, source)
	assert.Equal(t, "cdi-controller", source.Labels[managedBy])
}

func TestATenantsFightIsDampedAndStaysOnItsCron(t *testing.T) {
	c, cdi := installed(t)
	c.DefaultStorageClass("standard")
	cron, source := newCron("fedora", cdiv1.RetainNone)
	c.Create(cron)
	waitServes(c, source, c.Import(cron, harness.Digest(1)))
	c.Settle()

	mark := c.Mark()
	c.Consistently(c.Scaled(15*time.Second), func(t require.TestingT) {
		require.NoError(t, client.IgnoreNotFound(c.Client.Delete(c.Context(), source)))
	})
	waitCondition(c, cron, "OwnershipContested", "True", "FieldContested", "keeps deleting DataSource default/fedora")
	writes := c.WritesSince(mark).By(harness.CDI)
	assert.LessOrEqual(t, len(writes), 16, "%s", writes)
	assert.Empty(t, writes.Where(func(e harness.Entry) bool { return e.Resource == "cdis" }))
	waitCondition(c, cdi, "OwnershipContested", "False", "Uncontested")
}
