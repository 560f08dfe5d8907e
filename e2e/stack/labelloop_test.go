package stack

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

const managedBy = "app.kubernetes.io/managed-by"

func TestLabelLoop(t *testing.T) {
	t.Parallel()

	t.Run("SSP and CDI share DataSources in peace", func(t *testing.T) {
		s := installed(t)
		for _, step := range []struct{ patch, owner string }{
			{`{spec: {enableCommonBootImageImport: true}}`, "cdi-controller"},
			{`{spec: {enableCommonBootImageImport: false}}`, "ssp-operator"},
			{`{spec: {enableCommonBootImageImport: true}}`, "cdi-controller"},
		} {
			s.edit(step.patch)
			harness.WaitFor(s.Cluster, the.DataSource("fedora"), func(t *assert.CollectT, ds *cdiv1.DataSource) {
				assert.Equal(t, step.owner, ds.Labels[managedBy])
			})
			s.AssertQuiet(the.SSP(), the.DataSource("fedora"))
			s.waitUntil(is(contested, no))
		}
	})

	for name, tc := range map[string]struct {
		object      client.Object
		name, owner string
	}{
		"an outsider fights SSP": {the.DataSource("rhel9"), "DataSource kubevirt-os-images/rhel9", "ssp-operator"},
		"an outsider fights CDI": {the.DataSource("fedora"), "DataSource kubevirt-os-images/fedora", "cdi-controller"},
		"an outsider fights HCO": {the.SSP(), "SSP kubevirt-hyperconverged/ssp-kubevirt-hyperconverged", "hco-operator"},
	} {
		t.Run(name, func(t *testing.T) {
			s := installed(t)
			s.Settle()
			before, mark := s.waitHealthy(), s.Mark()

			end := time.Now().Add(s.Scaled(30 * time.Second))
			fight, stop := context.WithCancel(t.Context())
			defer stop()
			over := make(chan error, 1)
			go func() { over <- s.TakeLabelBack(fight, tc.object) }()

			s.waitUntil(is(contested, yes, tc.name, "label "+managedBy, "field manager outsider"))
			s.waitDiagnosed(tc.name, "stop outsider from writing")
			time.Sleep(time.Until(end)) // This is the window in which writes are counted.
			writes := s.WritesSince(mark).Before(end)
			assert.LessOrEqual(t, len(writes), 15, "%s", writes)
			s.waitUntil(is(contested, yes))
			stop()
			require.NoError(t, <-over)

			harness.WaitFor(s.Cluster, tc.object, func(t *assert.CollectT, obj client.Object) {
				assert.Equal(t, tc.owner, obj.GetLabels()[managedBy])
			})
			after := s.waitUntil(is(contested, no))
			assert.Equal(t, meta.FindStatusCondition(before.Status.Conditions, available), meta.FindStatusCondition(after.Status.Conditions, available))
			s.assertQuiet()
		})
	}
}
