package stack

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const paused = hcov1.ConditionPaused

func TestPause(t *testing.T) {
	s := newStack(t)
	// pauseCase ends whatever pause the case leaves behind.
	pauseCase := func(name string, run func(t *testing.T, s stack)) {
		s.run(name, func(t *testing.T, s stack) {
			t.Cleanup(func() { s.Plugin("", "resume", "--yes") })
			run(t, s)
		})
	}

	pauseCase("one component keeps a hand edit, and an edit that waits is not done", func(t *testing.T, s stack) {
		assert.Contains(t, s.plugin(0, "", "pause", "CDI", "--for=2h", "--reason=new \x1b[2Jstorage"), `Paused CDI until`)
		s.waitUntil(is(paused, yes, "CDI is paused until", "storage"), is(hcov1.ConditionReady, yes, "Paused"), is(upgradeable, no, "CDIPaused"),
			componentIs("CDI", hcov1.ComponentPaused), componentIs("SSP", hcov1.ComponentHealthy))
		s.waitDiagnosed("kubevirt-hyperconverged  Paused", `new \x1b[2Jstorage`, "kubectl hco resume cdi")

		s.Patch(the.CDI(), `{spec: {config: {scratchSpaceStorageClass: by-hand}}}`)
		s.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: fast, commonTemplatesNamespace: default}}`)
		s.waitUntil(is(progressing, yes, "CDIPaused", "config.scratchSpaceStorageClass"), is(hcov1.ConditionReconciling, yes), is(available, yes))
		harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
			assert.Equal(t, "default", ssp.Spec.CommonTemplates.Namespace)
		})
		s.assertQuiet()
		s.WaitReady(harness.HCO)
		assert.Contains(t, s.plugin(1, hyperConvergedYAML+"{}}", "diff", "-f", "-"), "note: CDI is paused until")

		var report struct{ Changes []struct{ Component string } }
		require.NoError(t, json.Unmarshal([]byte(s.Plugin("", "resume", "--dry-run", "-o", "json").Stdout), &report))
		assert.Equal(t, []struct{ Component string }{{"CDI"}}, report.Changes)
		declined := s.plugin(1, "n\n", "resume", "cdi")
		assert.Contains(t, declined, "\n-    scratchSpaceStorageClass: by-hand\n+    scratchSpaceStorageClass: fast\n")
		s.waitScratchClass("by-hand")

		s.plugin(0, "y\n", "resume", "cdi")
		s.waitScratchClass("fast")
		s.waitUntil(isNotPaused)
		s.edit(`{spec: {scratchSpaceStorageClass: null, commonTemplatesNamespace: null}}`)
	})

	pauseCase("SSP stops its own repairs, and names them", func(t *testing.T, s stack) {
		s.plugin(0, "", "pause")
		s.waitUntil(is(paused, yes, "the whole stack"), is(hcov1.ConditionReady, yes), componentIs("SSP", hcov1.ComponentPaused))
		assert.Contains(t, s.plugin(1, "", "resume", "ssp", "--yes"), "the whole stack is paused")

		role := &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")}
		s.Patch(role, `{rules: []}`)
		s.Delete(the.DataSource("rhel9"))
		unrepaired := []string{"Role kubevirt-os-images/os-images.kubevirt.io:view differs in rules", "DataSource kubevirt-os-images/rhel9 is missing"}
		s.waitUntil(is(progressing, yes, unrepaired...), is(available, yes), is(degraded, no))
		s.AssertQuiet(the.HyperConverged(), the.SSP())
		s.AssertUntouched(role)

		resumed := s.plugin(0, "", "resume", "--yes")
		assert.Contains(t, resumed, unrepaired[0])
		assert.NotContains(t, resumed, "@@")
		s.waitHealthy()
		s.WaitExists(the.DataSource("rhel9"))
	})

	pauseCase("a fault shows, and the end comes with no write by anyone", func(t *testing.T, s stack) {
		s.plugin(0, "", "pause", "ssp")
		s.Delete(the.SSP())
		s.waitUntil(is(available, no, "is not created while it is paused"), componentIs("SSP", hcov1.ComponentUnavailable))
		s.Settle() // After this, nothing but the time can start the pass that ends the pause.

		key, end := hcov1.AnnotationPausePrefix+"ssp", time.Now().Add(4*time.Second).Truncate(time.Second)
		s.annotate(the.HyperConverged(), key, end.Format(time.RFC3339))
		ssp := the.SSP()
		s.WaitExists(ssp)
		assert.False(t, ssp.CreationTimestamp.Time.Before(end))
		s.waitHealthy()
		assert.Equal(t, end.Format(time.RFC3339), s.waitUntil(isNotPaused).Annotations[key])
	})

	pauseCase("SSP's own annotation is the user's", func(t *testing.T, s stack) {
		s.annotate(the.SSP(), sspv1.AnnotationPaused, "true")
		t.Cleanup(func() { s.annotate(the.SSP(), sspv1.AnnotationPaused, "false") })
		s.plugin(0, "", "pause", "ssp")
		s.plugin(0, "", "resume", "--yes")
		s.waitUntil(is(paused, yes, "its own annotation"), is(contested, no))
		assert.Contains(t, s.plugin(0, "", "resume"), sspv1.AnnotationPaused+"-")
	})

	pauseCase("a mistake is refused, or else reported", func(t *testing.T, s stack) {
		const key = hcov1.AnnotationPausePrefix + "all"
		s.waitRefused(s.tryEdit(`{metadata: {annotations: {`+key+`: 2h}}}`), key, "must be the time at which the pause ends")
		s.waitRefused(s.tryEdit(`{metadata: {annotations: {`+key+`x: "2030-01-02T15:00:00Z"}}}`), "must be one of all, kubevirt")
		warned, err := s.warningsOf(func(c client.Client) error {
			return c.Patch(t.Context(), the.HyperConverged(), mergePatch(`{"metadata": {"annotations": {"`+key+`": "2020-01-02T15:00:00Z"}}}`), client.DryRunAll)
		})
		require.NoError(t, err)
		assert.Contains(t, warned, "has ended")
		assert.Contains(t, s.plugin(3, "", "pause", "banana"), "choose from all, kubevirt")
		assert.Contains(t, s.plugin(3, "", "pause", "--for=-1h"), "--for")

		s.Stop(harness.HCO)
		assert.Contains(t, s.plugin(1, "", "pause", "cdi", "--timeout=1s"), "did not pause in time")
		s.Patch(the.HyperConverged(), `{metadata: {annotations: {`+key+`: 2h, `+hcov1.AnnotationPausePrefix+`cdi: null}}}`)
		s.Start(harness.HCO)
		s.waitUntil(is(paused, no, "InvalidAnnotation", key), componentIs("CDI", hcov1.ComponentHealthy))
		s.waitDiagnosed(key, "correct that annotation")
	})

	pauseCase("an uninstall goes ahead", func(_ *testing.T, s stack) {
		s.plugin(0, "", "pause")
		s.uninstall()
	})
}

func isNotPaused(t assert.TestingT, hc *hcov1.HyperConverged) {
	assert.Nil(t, meta.FindStatusCondition(hc.Status.Conditions, paused))
}

// plugin runs kubectl-hco, requires an exit status, and returns all that it printed.
func (s stack) plugin(status int, stdin string, args ...string) string {
	s.t.Helper()
	output := s.Plugin(stdin, args...)
	require.Equal(s.t, status, output.Status, "kubectl hco %s:\n%s%s", strings.Join(args, " "), output.Stdout, output.Stderr)
	return output.Stdout + output.Stderr
}

func (s stack) waitScratchClass(class string) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
		assert.Equal(t, class, cdi.Spec.Config.ScratchSpaceStorageClass)
	})
}
