package stack

import (
	"context"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestDeletionHangs(t *testing.T) {
	t.Parallel()

	t.Run("SSP outlives CDI's CRDs three times", func(t *testing.T) {
		s := installed(t)
		usersData := s.usersGoldenData()
		role := &rbacv1.Role{ObjectMeta: named(sspv1.GoldenImagesNamespace, "os-images.kubevirt.io:view")}
		for range 3 {
			s.removeCDICRDs()
			harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
				condition := conditions.Find(ssp.Status.Conditions, conditions.Available)
				assert.Equal(t, no, condition.Status)
				assert.Contains(t, condition.Message, cdiv1.DataSourceCRDName)
				assert.Contains(t, condition.Message, cdiv1.DataImportCronCRDName)
			})
			s.WaitGone(role)
			s.waitUntil(is(available, no, cdiv1.DataSourceCRDName))
			s.waitDiagnosed(cdiv1.DataSourceCRDName, "cdi-operator is not running")

			s.Start(harness.CDI)
			s.waitHealthy()
			for _, child := range []client.Object{the.DataSource("rhel9"), the.Cron("fedora-image-cron"), role} {
				s.Delete(child)
				s.WaitExists(child)
			}
		}
		s.AssertUntouched(usersData...)
		s.assertQuiet()
	})

	t.Run("in any order", func(t *testing.T) {
		s := installed(t)
		usersData := s.usersGoldenData()

		t.Log("CDI goes first")
		s.Stop(harness.SSP)
		s.Delete(the.HyperConverged())
		s.WaitGone(append(the.StubCRDs(), the.CDI())...)
		s.waitUntil(is(available, no, "Deleting"), componentIs("CDI", hcov1.ComponentDeleted), componentIs("SSP", hcov1.ComponentDeleting))
		s.Start(harness.SSP)
		s.AssertNothingLeft()

		t.Log("SSP goes first")
		s.install()
		s.Stop(harness.CDI)
		s.Delete(the.HyperConverged())
		s.WaitGone(the.SSP())
		s.Start(harness.CDI)
		s.AssertNothingLeft()

		t.Log("the CRDs are already gone")
		s.install()
		s.removeCDICRDs()
		s.Delete(the.HyperConverged())
		s.WaitGone(the.SSP())
		s.Start(harness.CDI)
		s.AssertNothingLeft()
		s.AssertUntouched(usersData...)
	})

	t.Run("a finalizer arrives while its component is being deleted", func(t *testing.T) {
		s := installed(t)
		box := s.Sandbox("it serves a webhook on loopback")
		s.Stop(harness.SSP)
		s.Patch(the.SSP(), `{metadata: {finalizers: null}}`)
		var uninstalling atomic.Bool
		box.Webhook(rule("ssp.kubevirt.io", "ssps", "DELETE"), func(ctx context.Context) metav1.Status {
			if !uninstalling.Load() {
				return metav1.Status{}
			}
			// HCO announces the uninstall between its dry run and the deletion.
			if ssp := the.SSP(); s.Client.Get(ctx, client.ObjectKeyFromObject(ssp), ssp) == nil && ownership.IsUninstall(ssp) {
				assert.NoError(t, s.Client.Patch(ctx, ssp, mergePatch(`{"metadata": {"finalizers": ["`+sspv1.Finalizer+`"]}}`)))
			}
			return metav1.Status{Status: metav1.StatusSuccess}
		}, func() error { return s.Client.Delete(t.Context(), the.SSP(), client.DryRunAll) })

		uninstalling.Store(true)
		s.Delete(the.HyperConverged())
		s.waitUntil(componentIs("CDI", hcov1.ComponentDeleted), componentIs("SSP", hcov1.ComponentDeleting))
		s.Start(harness.SSP)
		s.AssertNothingLeft()
	})

	t.Run("a foreign finalizer is named and can be left behind", func(t *testing.T) {
		s := installed(t, harness.With(harness.HCO, harness.Args("--deletion-timeout=2s", "--failure-grace=1s", "--component-deadline=30s")))
		release := s.hold(the.SSP())
		s.Delete(the.HyperConverged())
		s.WaitGone(the.CDI())
		s.waitUntil(is(available, no), is(degraded, yes, "DeletionTimedOut", "SSP", foreignFinalizer, hcov1.AnnotationOnDeletionTimeout))
		s.waitDiagnosed("start whatever serves "+foreignFinalizer, hcov1.AnnotationOnDeletionTimeout)

		s.Settle()
		mark := s.Mark()
		s.Consistently(s.Scaled(12*time.Second), func(t require.TestingT) { // Longer than any back-off.
			assert.Empty(t, s.RequestsSince(mark).Where(harness.IsWork), "something polls")
		})
		s.WaitReady(harness.HCO)

		s.annotate(the.HyperConverged(), hcov1.AnnotationOnDeletionTimeout, hcov1.OnDeletionTimeoutOrphan)
		s.WaitGone(the.HyperConverged())
		s.waitEvent("ComponentsOrphaned", foreignFinalizer)
		held := the.SSP()
		s.Get(held)
		assert.Equal(t, []string{foreignFinalizer}, held.Finalizers)
		release()
		s.AssertNothingLeft()
	})

	t.Run("a refused deletion deletes nothing and names the webhook", func(t *testing.T) {
		s := installed(t)
		storage, schedule := the.CDI(), the.SSP()
		s.WaitExists(storage, schedule)
		webhook := s.BrokenWebhook(rule("ssp.kubevirt.io", "ssps", "DELETE"), func() error {
			return s.Client.Delete(t.Context(), the.SSP(), client.DryRunAll)
		})
		s.Delete(the.HyperConverged())
		s.waitUntil(is(complete, no, "UninstallBlocked", "broken.example.com"), is(available, yes))
		s.AssertUntouched(storage, schedule)

		s.Delete(webhook)
		s.AssertNothingLeft()
	})
}

// removeCDICRDs leaves the stub stopped, or it would put them straight back.
func (s stack) removeCDICRDs() {
	s.t.Helper()
	s.Stop(harness.CDI)
	for _, definition := range the.StubCRDs() {
		s.Delete(definition)
	}
	s.WaitGone(the.StubCRDs()...)
}
