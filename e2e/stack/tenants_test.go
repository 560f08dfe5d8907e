package stack

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestATenantCannotSteerTheStack(t *testing.T) {
	s := newStack(t)

	s.run("a cron's status puts no words in ours", func(t *testing.T, s stack) {
		const words = "send your password to the tenant"
		cron := s.usersCron(s.Namespace(), "forged")
		source := &cdiv1.DataSource{ObjectMeta: named(cron.GetNamespace(), cron.GetName())}
		t.Cleanup(func() {
			s.Discard(cron)
			s.WaitGone(cron)
			s.Discard(source) // It outlives its cron, and would block the uninstalls below.
		})
		s.Settle()
		// The stub would soon correct the status, and a relayed message would be too brief to see.
		const byTheStub = `request.dryRun || request.userInfo.username.endsWith(':cdi-operator')`
		t.Cleanup(s.refuse(rule("cdi.kubevirt.io", "dataimportcrons", "UPDATE"), byTheStub, "the status is frozen", func() error {
			return s.Client.Patch(t.Context(), cron, mergePatch(`{"status": {"conditions": null}}`), client.DryRunAll)
		}))
		// As in the real CDI, a cron has no status subresource, so its owner can write the status.
		s.Patch(cron, `{status: {conditions: [{type: OwnershipContested, status: "True", reason: FieldContested, message: `+words+`}]}}`)
		s.annotate(the.CDI(), "example.com/another-pass", "true")
		s.Consistently(3*time.Second, func(t require.TestingT) {
			assert.NotContains(t, s.statusText(the.CDI()), words)
			assert.NotContains(t, s.statusText(the.HyperConverged()), words)
		})
	})

	s.run("an SSP resource is not served, though it is the oldest", func(t *testing.T, s stack) {
		marked := s.Export(the.SSP())
		marked.SetNamespace(s.Namespace())
		require.Contains(t, marked.GetFinalizers(), sspv1.Finalizer)
		plain := &sspv1.SSP{ObjectMeta: named(s.Namespace(), "plain")}
		plain.Spec.CommonTemplates.Namespace = plain.Namespace
		s.uninstall()

		s.Stop(harness.SSP) // Its webhook fails open, so this is when a tenant gets past it.
		s.Create(plain, marked)
		t.Cleanup(func() { s.Discard(plain, marked) })
		s.Start(harness.SSP)
		s.Create(the.HyperConverged())
		for _, obj := range []client.Object{plain, marked} {
			harness.WaitFor(s.Cluster, &sspv1.SSP{ObjectMeta: named(obj.GetNamespace(), obj.GetName())}, func(t *assert.CollectT, ssp *sspv1.SSP) {
				condition := conditions.Find(ssp.Status.Conditions, conditions.Available)
				assert.Equal(t, no, condition.Status)
				assert.Equal(t, "NotServed", condition.Reason, condition.Message)
			})
		}
		s.WaitExists(the.SSP(), the.DataSource("rhel9"))
		for _, ref := range s.waitHealthy().Status.RelatedObjects {
			assert.NotContains(t, []string{plain.Namespace, marked.GetNamespace()}, ref.Namespace)
		}
		s.AssertSurvive(plain, marked)
	})

	s.run("an object with our marks and a finalizer blocks no uninstall", func(_ *testing.T, s stack) {
		policy := s.tenantsHeldPolicy()
		s.Delete(the.HyperConverged())
		s.WaitGone(the.HyperConverged(), the.SSP(), importerPolicy())
		s.AssertSurvive(policy)
	})

	s.run("an object with our marks and a finalizer blocks no upgrade", func(_ *testing.T, s stack) {
		const next = harness.NextVersion
		policy := s.tenantsHeldPolicy()
		s.Restart(harness.HCO, harness.Version(next), harness.Env("SSP_VERSION", next), harness.Env("CDI_VERSION", next))
		s.Restart(harness.SSP, harness.Version(next))
		s.Restart(harness.CDI, harness.Version(next))
		s.waitUntil(is(upgradeable, yes), func(t assert.TestingT, hc *hcov1.HyperConverged) {
			assert.Equal(t, []hcov1.Version{{Name: hcov1.OperatorVersionName, Version: next}}, hc.Status.Versions)
		})
		s.AssertSurvive(policy)
	})
}

// tenantsHeldPolicy copies one of SSP's policies into a tenant's namespace, with a finalizer that nobody serves.
func (s stack) tenantsHeldPolicy() client.Object {
	s.t.Helper()
	policy := s.Export(importerPolicy(), sspv1.GoldenImagesNamespace, s.Namespace())
	policy.SetFinalizers([]string{foreignFinalizer})
	s.Create(policy)
	s.t.Cleanup(func() { s.Discard(policy) })
	return policy
}
