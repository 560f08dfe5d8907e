package ssp_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
)

func TestRepairsDoNotMoveTheStatus(t *testing.T) {
	c := newCluster(t)
	ssp := deploy(c, newTemplate("fedora"))
	c.Settle()
	mark := c.Mark()

	t.Log("Ours is put back, and what others added stays.")
	role, policy, win11 := viewRole(), metricsPolicy(), the.DataSource("win11")
	c.WaitExists(role, policy)
	rules, policySpec := role.DeepCopy().Rules, policy.DeepCopy().Spec
	const metadata = `metadata: {labels: {team: blue, app.kubernetes.io/managed-by: me}, annotations: {note: mine}}`
	c.Patch(role, `{`+metadata+`, rules: [{apiGroups: [""], resources: [secrets], verbs: [get]}]}`)
	c.Patch(policy, `{`+metadata+`, spec: {podSelector: {matchLabels: {extra: x}}}}`)
	c.Patch(win11, `{`+metadata+`, spec: {source: {pvc: null, snapshot: {namespace: a, name: b}}}}`)
	harness.WaitFor(c, role, func(t *assert.CollectT, role *rbacv1.Role) { assert.Equal(t, rules, role.Rules) })
	harness.WaitFor(c, policy, func(t *assert.CollectT, policy *networkingv1.NetworkPolicy) {
		assert.Equal(t, policySpec, policy.Spec)
	})
	waitTakenBack(c, win11)
	for _, obj := range []client.Object{role, policy, win11} {
		assert.Equal(t, "ssp-operator", obj.GetLabels()[managedByLabel])
		assert.Equal(t, "blue", obj.GetLabels()["team"])
		assert.Equal(t, "mine", obj.GetAnnotations()["note"])
	}

	t.Log("What is deleted comes back, whether SSP or CDI is quicker.")
	fedora := the.DataSource("fedora")
	c.Get(fedora)
	for _, obj := range []client.Object{policy, fedora} {
		c.Delete(obj)
		waitReplaced(c, obj)
	}
	waitHandedOver(c, fedora, "fedora-cron")

	t.Log("Stripped labels come back on the same objects.")
	for _, child := range owned(c) {
		uid := child.UID
		c.Patch(&child, `metadata: {labels: null}`)
		harness.WaitFor(c, &child, func(t *assert.CollectT, child *metav1.PartialObjectMetadata) {
			assert.Contains(t, child.Labels, ownerLabel)
			assert.Equal(t, uid, child.UID)
		})
	}

	t.Log("A binding to another role is replaced, since it cannot be edited.")
	binding := viewBinding()
	c.Get(binding)
	c.Stop(harness.SSP)
	c.Delete(binding)
	binding.ResourceVersion, binding.RoleRef.Name = "", "another"
	c.Create(binding)
	c.Start(harness.SSP)
	waitReplaced(c, binding)
	assert.Equal(t, role.Name, binding.RoleRef.Name)

	t.Log("Other people's annotations cause no write at all.")
	c.Settle()
	atRest := c.Mark()
	for i := range 20 {
		c.Patch(role, fmt.Sprintf(`metadata: {annotations: {count: "%d"}}`, i))
	}
	c.AssertQuietSince(atRest, ssp)
	assert.Empty(t, statusWrites(c, mark))
}

func TestObjectsOfOthersAreLeftAloneUntilAdopted(t *testing.T) {
	c := newCluster(t)
	namespace, theirSource, theirCron, upstreamRole := the.GoldenNamespace(), the.DataSource("fedora"), the.Cron("custom-cron"), viewRole()
	theirSource.Spec.Source.PVC = &cdiv1.Reference{Namespace: golden, Name: "mine"}
	theirCron.Spec = newTemplate("custom").Spec
	theirCron.Spec.Schedule = "@weekly"
	upstreamRole.Labels = map[string]string{managedByLabel: "ssp-operator"}
	kept := the.DataSource("win10")
	c.Create(namespace, theirSource, theirCron, upstreamRole, kept)

	ssp := newSSP(newTemplate("fedora"), newTemplate("custom"), newTemplate("ubuntu"))
	c.Create(ssp)
	waitReason(c, ssp, conditions.Degraded, "InTheWay",
		"DataSource kubevirt-os-images/fedora", "DataImportCron kubevirt-os-images/custom-cron", "keelson.dev/adopt")
	assert.True(t, isAvailable(ssp))
	c.WaitExists(the.Cron("ubuntu-cron"))
	c.AssertQuiet(ssp)

	var start harness.Mark
	for _, name := range []string{golden, "fedora", "fedora-cron", "custom-cron"} {
		assert.Empty(t, c.WritesSince(start).By(harness.SSP).Where(func(e harness.Entry) bool { return e.Name == name }))
	}
	c.AssertKept(upstreamRole)
	assert.NotEmpty(t, upstreamRole.Rules, "what the upstream operator made needs no annotation")

	t.Log("The annotation hands them over, once the user agrees to lose their specs.")
	for _, obj := range []client.Object{theirSource, theirCron} {
		c.Patch(obj, `metadata: {annotations: {keelson.dev/adopt: "true"}}`)
	}
	waitReason(c, ssp, conditions.Degraded, "InTheWay", "fedora is not taken over", "custom-cron is not taken over", "keelson.dev/drop-settings")
	c.AssertQuiet(ssp)
	c.AssertKept(theirSource, theirCron)
	assert.Equal(t, "mine", theirSource.Spec.Source.PVC.Name)
	for _, obj := range []client.Object{theirSource, theirCron} {
		c.Patch(obj, `metadata: {annotations: {keelson.dev/drop-settings: "true"}}`)
	}
	waitHandedOver(c, theirSource, "fedora-cron")
	waitReplaced(c, theirCron)
	assert.Equal(t, "0 0 * * *", theirCron.Spec.Schedule)

	t.Log("One that was never handed over outlives SSP.")
	c.Delete(ssp)
	c.WaitGone(ssp, theirSource, theirCron)
	c.AssertQuiet()
	c.AssertUntouched(kept, namespace)
}

func TestADataSourceThatOutlivesOurCronIsTakenBack(t *testing.T) {
	c := newCluster(t)
	ssp := deploy(c, newTemplate("fedora"))
	c.Settle()
	c.Stop(harness.SSP)
	lost, cron := the.DataSource("fedora"), the.Cron("fedora-cron")
	c.Get(lost)
	c.Delete(lost)
	harness.WaitFor(c, the.DataSource("fedora"), func(t *assert.CollectT, remade *cdiv1.DataSource) { assert.NotEqual(t, lost.UID, remade.UID) })
	c.Delete(cron)
	c.WaitGone(cron)
	setTemplates(t, c, ssp)

	c.Start(harness.SSP)
	waitHealthy(c, ssp)
	c.Get(lost)
	assert.Equal(t, "ssp-operator", lost.Labels[ownerLabel])
	assert.NotContains(t, lost.Labels, cronLabel)
}

func TestAUsersCopiesAreNeverDeleted(t *testing.T) {
	c := newCluster(t)
	ssp := deploy(c, newTemplate("fedora"))
	cron := the.Cron("fedora-cron")
	copies := []client.Object{cron, the.DataSource("win11"), viewRole(), metricsPolicy()}
	c.WaitExists(copies...)
	for _, obj := range copies {
		obj.SetName(obj.GetName() + "-copy")
		obj.SetResourceVersion("")
		obj.SetManagedFields(nil)
	}
	c.Create(copies...)
	c.AssertQuiet(ssp)
	c.AssertUntouched(copies...)

	c.Delete(ssp)
	c.WaitGone(ssp)
	c.AssertUntouched(copies...)
}
