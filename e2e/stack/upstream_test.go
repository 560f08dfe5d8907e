package stack

import (
	"testing"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/api/meta"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// The takeover itself is tested in e2e/compat, which has upstream's objects.
func TestWhatIsLeftOfUpstreamIsNoticed(t *testing.T) {
	harness.NeedsSandbox(t, "upstream's Deployment must run no pod")
	s := installed(t)
	hc := the.HyperConverged()

	t.Log("While upstream runs, HCO names it and changes nothing.")
	operator := s.PeerOperator(harness.OperatorNamespace, "hyperconverged-cluster-operator", "1.18.1", map[string]string{"name": "upstream"})
	s.waitUntil(is(hcov1.ConditionStandingBack, yes, "Deployment kubevirt-hyperconverged/hyperconverged-cluster-operator"))
	s.waitKstatus(kstatus.FailedStatus, "kubectl hco takeover")
	ready, why := s.Ready(harness.HCO)
	assert.False(t, ready)
	assert.Contains(t, why, "upstream's operator runs")
	cdi := the.CDI()
	s.Patch(cdi, `{spec: {config: {scratchSpaceStorageClass: upstreams}}}`)
	s.Settle()
	s.Get(cdi)
	assert.Equal(t, "upstreams", cdi.Spec.Config.ScratchSpaceStorageClass)

	t.Log("Its webhooks degrade the stack once it has stopped.")
	webhooks := s.CreateYAML(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: validate-hco.kubevirt.io}`)[0]
	s.PatchStatus(operator, `{status: {replicas: 0, readyReplicas: 0}}`)
	s.waitUntil(is(degraded, yes, "ValidatingWebhookConfiguration validate-hco.kubevirt.io"))
	s.waitKstatus(kstatus.InProgressStatus, "validate-hco.kubevirt.io")
	s.Get(hc)
	assert.Nil(t, meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionStandingBack))
	assert.Contains(t, s.Plugin("", "status").Stdout, "kubectl hco takeover --dry-run")
	s.Delete(webhooks)
	s.waitUntil(is(degraded, no, ""), is(available, yes, ""))
	s.waitKstatus(kstatus.CurrentStatus, "Ready")

	t.Log("Neither uninstall takes the class that virt-operator runs with.")
	s.Patch(s.ServeKubeVirt(harness.OperatorNamespace, tested), `{spec: {template: {spec: {priorityClassName: kubevirt-cluster-critical}}}}`)
	class := priorityClass()
	s.WaitExists(class, kubeVirt())
	s.Delete(hc)
	s.WaitGone(hc)
	assert.Contains(t, s.Plugin("", "uninstall", "--yes").Stdout, "Nothing of the stack is left")
	s.AssertKept(class)
}
