package stack

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestTheOperatorsSeeAgainAfterEtcdIsRestored(t *testing.T) {
	patient := harness.Args("--leader-elect-lease-duration=120s", "--leader-elect-renew-deadline=90s")
	s := newStack(t, harness.With(harness.HCO, patient), harness.With(harness.SSP, patient), harness.With(harness.CDI, patient))
	box := s.Sandbox("it restores etcd")
	standby := box.AddReplica(harness.HCO)
	s.install()
	s.Settle()
	restore := box.BackUpEtcd()

	t.Log("The watches move far beyond the backup, on every kind that is repaired below.")
	dataSource, config := the.DataSource("rhel9"), &cdiv1.CDIConfig{ObjectMeta: named("", cdiv1.CDIConfigName)}
	role := &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")}
	filler := &corev1.Namespace{ObjectMeta: named("", s.Namespace())}
	for i := range 300 {
		s.annotate(filler, "example.com/edit", fmt.Sprint(i))
	}
	for _, obj := range []client.Object{dataSource, config, role} {
		s.annotate(obj, "example.com/edit", "later")
	}
	s.edit(`{spec: {scratchSpaceStorageClass: later, higherWorkloadDensity: {memoryOvercommitPercentage: 150}}}`)
	s.waitConfigHas("later")
	s.Settle()
	restore()

	for _, obj := range []client.Object{dataSource, config, role} {
		s.Delete(obj)
		s.WaitExists(obj)
	}
	s.edit(`{spec: {scratchSpaceStorageClass: restored, higherWorkloadDensity: {memoryOvercommitPercentage: 120}}}`)
	s.waitConfigHas("restored")
	s.Poll("the standby to see the edit", func() bool { return box.Metric(standby, "kubevirt_hco_memory_overcommit_percentage") == 120 })
	s.waitHealthy()
	s.assertQuiet()
}

// waitConfigHas waits until a setting has come through HCO and the stub.
func (s stack) waitConfigHas(name string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, &cdiv1.CDIConfig{ObjectMeta: named("", cdiv1.CDIConfigName)}, func(t *assert.CollectT, config *cdiv1.CDIConfig) {
		assert.EqualValues(t, name, config.Spec.ScratchSpaceStorageClass)
	})
}

func TestALeaderThatWakesAfterItsLeaseWritesNothing(t *testing.T) {
	brief := harness.Args("--leader-elect-lease-duration=5s", "--leader-elect-renew-deadline=4s", "--leader-elect-retry-period=500ms")
	s := newStack(t, harness.With(harness.HCO, brief))
	box := s.Sandbox("it freezes a process")
	s.install()
	former, successor := box.Replicas(harness.HCO)[0], box.AddReplica(harness.HCO)
	s.Settle()

	thaw := former.Freeze()
	s.edit(`{spec: {scratchSpaceStorageClass: successor}}`)
	s.waitConfigHas("successor")

	t.Log("With its successor away too, it wakes to work that nobody else does.")
	successor.Kill()
	mark := s.Mark()
	s.Patch(the.CDI(), `{spec: {config: {scratchSpaceStorageClass: by-hand}}}`)
	writes := func() harness.Entries {
		return s.WritesSince(mark).Where(func(e harness.Entry) bool { return e.Replica == former.Name() })
	}
	thaw()
	s.Poll("the former leader to give up", func() bool { return former.Exited() || len(writes()) > 0 })
	assert.Empty(t, writes())

	s.Start(harness.HCO)
	s.waitConfigHas("successor")
}

func TestWorkGoesOnWhileTheConversionHangs(t *testing.T) {
	harness.NeedsSandbox(t, whyV1)
	s := newStack(t, harness.Converting(), harness.Stopped(harness.HCO))
	box := s.Sandbox(whyV1)
	conversion := box.Conversion()
	box.ApplyCRD(baseWithV1)
	s.Start(harness.HCO)
	s.waitStoredVersions("v1")
	s.Eventually(func(t *assert.CollectT) {
		assert.NoError(t, s.applyAs("git", "v1beta1", `{scratchSpaceStorageClass: mine}`))
	})
	s.waitHealthy()
	s.Settle()

	t.Log("Each repair comes while a conversion hangs, and so does the need to write a status.")
	conversion.Hang()
	mark := s.Mark()
	s.Restart(harness.HCO)
	for range 3 {
		s.Patch(the.CDI(), `{spec: {config: {scratchSpaceStorageClass: by-hand}}}`)
		harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
			assert.EqualValues(t, "mine", cdi.Spec.Config.ScratchSpaceStorageClass)
		})
	}
	deleted := the.SSP()
	s.Get(deleted)
	s.Delete(deleted)
	harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) { assert.NotEqual(t, deleted.UID, ssp.UID) })
	assert.Empty(t, s.RequestsSince(mark).By(harness.HCO).Where(func(e harness.Entry) bool {
		return e.Resource == "hyperconvergeds" && e.Code == http.StatusInternalServerError
	}), "the operator has not waited for the API server to give up")

	t.Log("The status follows once the conversion works, and the user still owns the field.")
	conversion.Cut(false)
	s.waitHealthy()
	assert.ErrorContains(t, s.applyAs("admin", "v1", `{storage: {scratchSpaceStorageClass: theirs}}`), `conflict with "git"`)
}
