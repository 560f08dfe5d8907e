package plugin

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

type revision struct {
	Revision int
	Manager  string
	Current  bool
	Object   *unstructured.Unstructured
}

func revisionsOf(t require.TestingT, c *harness.Cluster) []revision {
	out := c.Plugin("", "history", "-o", "json")
	var report struct{ Revisions []revision }
	require.NoError(t, json.Unmarshal([]byte(out.Stdout), &report), out.Stderr)
	return report.Revisions
}

// awaitSaved returns the history once it has the current settings.
func awaitSaved(c *harness.Cluster) (all []revision) {
	c.Poll("the current settings to be saved", func() bool { return strings.Contains(c.Plugin("", "history").Stdout, "(current)") })
	c.Eventually(func(t *assert.CollectT) {
		all = revisionsOf(t, c)
		assert.True(t, all[len(all)-1].Current)
	})
	return all
}

func setScratchClass(c *harness.Cluster, class string, opts ...client.PatchOption) {
	c.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: `+class+`}}`, opts...)
}

func awaitScratchClass(c *harness.Cluster, class string) {
	harness.WaitFor(c, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
		text, _ := json.Marshal(cdi.Spec)
		assert.Contains(t, string(text), `"scratchSpaceStorageClass":"`+class+`"`)
	})
}

// conflictWithEdits fails that many edits of the HyperConverged, as the reports of a busy hco-operator do.
func conflictWithEdits(c *harness.Cluster, times int32) (stop func()) {
	var left atomic.Int32
	left.Store(math.MaxInt32)
	defer left.Store(times)
	judge := func(context.Context) metav1.Status {
		if left.Add(-1) < 0 {
			return metav1.Status{Status: metav1.StatusSuccess}
		}
		return metav1.Status{Code: http.StatusConflict, Reason: metav1.StatusReasonConflict}
	}
	const edits = `{apiGroups: [hco.kubevirt.io], apiVersions: ["*"], resources: [hyperconvergeds], operations: [UPDATE]}`
	return c.Sandbox("it serves a webhook on loopback").Webhook(edits, judge, func() error {
		return c.Client.Patch(c.Context(), the.HyperConverged(), c.MergePatch(`{metadata: {annotations: {probe: "1"}}}`), client.DryRunAll)
	})
}

func savedRevision(number int) *appsv1.ControllerRevision {
	return &appsv1.ControllerRevision{ObjectMeta: the.OperatorObject(fmt.Sprint("keelson-history-hyperconverged-", number))}
}

var nextCommand = regexp.MustCompile(`next: .*?(kubectl .*)`)

// followAdvice waits until status names the cause, and then runs the command of its first next step, saying yes to any question.
func followAdvice(t *testing.T, c *harness.Cluster, cause string) {
	t.Helper()
	var status string
	c.Eventually(func(t *assert.CollectT) {
		status = c.Plugin("", "status").Stdout
		assert.Contains(t, status, cause)
	})
	command := nextCommand.FindStringSubmatch(status)
	require.NotNil(t, command, status)
	shell(t, c, "echo y | "+command[1])
}

func TestHistory(t *testing.T) {
	harness.NeedsSandbox(t, "it runs kubectl")
	c := harness.New(t, harness.With(harness.HCO, harness.Args("--failure-grace=3s")))
	install(t, c)
	for _, each := range []struct {
		name string
		run  func(*testing.T, *harness.Cluster)
	}{
		{"edits and a rollback", testRollback},
		{"an edit by hand during a pause", testEditDuringAPause},
		{"a mistaken delete", testMistakenDelete},
		{"damage", testDamagedHistory},
		{"brief and large specs", testBriefSpecs},
		{"a history that cannot be written", testUnwritableHistory},
	} {
		if !t.Failed() { // Each case builds on the last.
			c.Case(each.name, func(t *testing.T) { each.run(t, c) })
		}
	}
}

func testRollback(t *testing.T, c *harness.Cluster) {
	const patch = `[{"op": "add", "path": "/spec/cloneStrategyOverride", "value": "copy"}]`
	c.Patch(the.HyperConverged(), `{metadata: {annotations: {`+hcov1.AnnotationCDIPatch+`: '`+patch+`'}}, spec: {scratchSpaceStorageClass: tank}}`, client.FieldOwner("alice"))
	c.Patch(the.HyperConverged(), `{metadata: {annotations: {note: no-setting}}}`, client.FieldOwner("mallory"))
	c.Patch(the.HyperConverged(), `{metadata: {annotations: {`+hcov1.AnnotationCDIPatch+`: null}}, spec: {scratchSpaceStorageClass: slip}}`, client.FieldOwner("bob"))
	require.Len(t, awaitSaved(c), 3)
	assert.Regexp(t, `\n2 +\S+Z +alice +scratchSpaceStorageClass.*jsonpatch\n3 \(current\) +\S+Z +bob `, expect(t, c, 0, "", "history"))
	assert.Contains(t, expect(t, c, 0, "", "history", "2", "3"), "-  scratchSpaceStorageClass: tank\n+  scratchSpaceStorageClass: slip\n")
	assert.Contains(t, expect(t, c, 1, expect(t, c, 0, "", "history", "2"), "diff", "-f", "-"), "cloneStrategyOverride: copy")
	assert.Contains(t, expect(t, c, 1, "", "history", "9"), "no revision 9")
	assert.Contains(t, expect(t, c, 3, "", "rollback", "latest"), "not the number")
	awaitScratchClass(c, "slip")

	t.Log("Neither a restart, a dry run nor a declined question writes.")
	c.Restart(harness.HCO)
	c.AssertQuiet(the.HyperConverged())
	assert.Regexp(t, `(?s)--- HyperConverged.*--- CDI.*\+  cloneStrategyOverride: copy`, expect(t, c, 0, "", "rollback", "--dry-run"))
	assert.Contains(t, expect(t, c, 1, "n\n", "rollback"), "nothing was changed")
	require.Len(t, awaitSaved(c), 3)

	t.Log("A rollback saves what it replaces, also if hco-operator has never seen that, and outlasts conflicts.")
	c.Stop(harness.HCO)
	setScratchClass(c, "unseen", client.FieldOwner("kustomize-controller"))
	stopConflicts := conflictWithEdits(c, 10)
	assert.Contains(t, expect(t, c, 0, "y\n", "rollback", "2"), "Flux applies the HyperConverged, and will undo this")
	stopConflicts()
	assert.Contains(t, expect(t, c, 0, "", "history", "4"), "unseen")
	c.Start(harness.HCO)
	awaitScratchClass(c, "tank")
	hc := the.HyperConverged()
	c.Get(hc)
	assert.Equal(t, patch, hc.Annotations[hcov1.AnnotationCDIPatch])
	assert.Contains(t, hc.Annotations, "note")
}

func testEditDuringAPause(t *testing.T, c *harness.Cluster) {
	expect(t, c, 0, "", "pause", "cdi")
	c.Patch(the.CDI(), `{spec: {config: {scratchSpaceStorageClass: by-hand}}}`)
	expect(t, c, 0, "", "resume", "--yes")
	awaitScratchClass(c, "tank")
	all := revisionsOf(t, c)
	assert.Contains(t, jsonOf(t, all[len(all)-1]), "by-hand")
	assert.Contains(t, expect(t, c, 1, "", "rollback", fmt.Sprint(all[len(all)-1].Revision)), "is the spec of a CDI")
}

func testMistakenDelete(t *testing.T, c *harness.Cluster) {
	before := the.HyperConverged()
	c.Get(before)
	expect(t, c, 0, "", "wait", "--timeout=1m")
	volume := c.CreateYAML(dataVolume("disk"))[0]
	c.Stop(harness.HCO) // Its webhook would refuse the deletion.
	c.Delete(the.HyperConverged())
	c.Start(harness.HCO)
	assert.Contains(t, expect(t, c, 1, "", "rollback", "--yes"), "call the uninstall off")

	followAdvice(t, c, "nothing has been deleted")
	followAdvice(t, c, "there is no HyperConverged")
	expect(t, c, 0, "", "wait", "--timeout=1m")
	after := the.HyperConverged()
	c.Get(after)
	assert.Equal(t, before.Spec, after.Spec)
	assert.Equal(t, before.Annotations[hcov1.AnnotationCDIPatch], after.Annotations[hcov1.AnnotationCDIPatch])
	c.AssertKept(volume)

	t.Log("The settings outlive an uninstall, and come back with the guard that it has lifted.")
	expect(t, c, 0, "", "uninstall", "--yes", "--remove-workloads")
	c.AssertNothingLeft()
	followAdvice(t, c, "there is no HyperConverged")
	c.Get(after)
	assert.Equal(t, before.Spec, after.Spec)
	expect(t, c, 0, "", "wait", "--timeout=1m")
}

func testDamagedHistory(t *testing.T, c *harness.Cluster) {
	all := awaitSaved(c)
	latest := all[len(all)-1].Revision
	c.Stop(harness.HCO)
	c.Discard(savedRevision(1), savedRevision(latest))
	c.CreateYAML(fmt.Sprintf(`{apiVersion: apps/v1, kind: ControllerRevision, revision: 1, data: {spec: 7},
  metadata: {name: %s, namespace: %s, labels: {keelson.dev/history: HyperConverged}}}`,
		savedRevision(latest).Name, harness.OperatorNamespace))
	c.Start(harness.HCO)

	assert.Len(t, awaitSaved(c), len(all))
	listing := expect(t, c, 0, "", "history")
	assert.Contains(t, listing, fmt.Sprintf("revision %d is damaged", latest))
	assert.Contains(t, listing, "someone has deleted 1 of the revisions")
	assert.Contains(t, expect(t, c, 1, "", "rollback", fmt.Sprint(latest), "--yes"), "damaged")
	c.Eventually(func(t *assert.CollectT) { assert.Contains(t, c.Plugin("", "events").Stdout, "HistoryDamaged") })

	t.Log("A revision that loses its label keeps its place.")
	unlabelled := savedRevision(latest + 1)
	c.Patch(unlabelled, `{metadata: {labels: null}}`)
	setScratchClass(c, "after-damage")
	assert.Len(t, awaitSaved(c), len(all)+1)
	c.Discard(unlabelled)
}

func testBriefSpecs(t *testing.T, c *harness.Cluster) {
	const edits = 19
	for i := range edits {
		setScratchClass(c, fmt.Sprint("brief-", i))
	}
	c.Patch(the.HyperConverged(), `{spec: {defaultCPUModel: `+strings.Repeat("x", 1100<<10)+`}}`)
	awaitSaved(c)
	c.Patch(the.HyperConverged(), `{spec: {defaultCPUModel: null}}`)
	c.Eventually(func(collect *assert.CollectT) {
		all := revisionsOf(collect, c)
		all = slices.DeleteFunc(all, func(r revision) bool { return r.Object != nil && r.Object.GetKind() == "CDI" })
		assert.Len(collect, all, 20)
		assert.True(collect, all[len(all)-1].Current)
		text := jsonOf(t, all)
		assert.Greater(collect, len(text), 1100<<10)
		for i := range edits {
			assert.True(collect, strings.Contains(text, fmt.Sprintf(`"brief-%d"`, i)), "edit %d is lost", i)
		}
	})
}

func testUnwritableHistory(t *testing.T, c *harness.Cluster) {
	setScratchClass(c, "saved")
	awaitScratchClass(c, "saved")
	refuse := func() client.Object {
		probe := &appsv1.ControllerRevision{ObjectMeta: the.OperatorObject("probe")}
		probe.Data.Raw = []byte(`{}`)
		return c.BrokenWebhook(`{apiGroups: [apps], apiVersions: [v1], resources: [controllerrevisions], operations: [CREATE]}`,
			func() error { return c.Client.Create(c.Context(), probe.DeepCopy(), client.DryRunAll) })
	}
	awaitHeld := func() {
		c.Eventually(func(t *assert.CollectT) {
			assert.Contains(t, c.Plugin("", "status").Stdout, "CDI is not reconciled: the settings cannot be saved")
		})
	}

	t.Log("An edit waits, and says why. Once the cause is mended, nothing is missing.")
	webhook := refuse()
	setScratchClass(c, "meanwhile")
	setScratchClass(c, "waiting")
	awaitHeld()
	awaitScratchClass(c, "saved")
	c.Discard(webhook)
	awaitScratchClass(c, "waiting")
	assert.Contains(t, jsonOf(t, awaitSaved(c)), "meanwhile")

	t.Log("The user can do without the history, and an uninstall does so by itself.")
	refuse()
	setScratchClass(c, "unsaved")
	awaitHeld()
	c.Patch(the.HyperConverged(), `{metadata: {annotations: {`+hcov1.AnnotationSkipHistory+`: "true"}}}`)
	awaitScratchClass(c, "unsaved")
	expect(t, c, 0, "", "wait", "--timeout=1m")
	hc := the.HyperConverged()
	c.Patch(hc, `{metadata: {annotations: {`+hcov1.AnnotationSkipHistory+`: null}}}`)
	assert.True(t, meta.IsStatusConditionFalse(hc.Status.Conditions, hcov1.ConditionHistoryReady))
	c.Delete(hc)
	c.WaitGone(hc)
	c.Eventually(func(t *assert.CollectT) { assert.Contains(t, c.Plugin("", "events").Stdout, "SettingsLost") })
}

func TestHistoryInBothVersions(t *testing.T) {
	harness.NeedsSandbox(t, whyStandIns)
	c := startWithV1(t)
	hc := hyperConvergedInV1()
	hc.Object["spec"] = c.Decode(`{apiVersion: v1, kind: Spec,
  spec: {deployment: {deployNetworkResourcesInjector: false}, featureGates: [{name: downwardMetrics, state: Enabled}]}}`)[0].Object["spec"]
	c.Create(hc)
	awaitSaved(c)
	c.Patch(hyperConvergedInV1(), `{spec: {featureGates: [], deployment: {deployNetworkResourcesInjector: true}}}`)
	setScratchClass(c, "tank", client.FieldOwner("old-script"))
	awaitScratchClass(c, "tank")
	c.AssertQuiet(hyperConvergedInV1())

	var written []string
	for _, each := range awaitSaved(c) {
		written = append(written, each.Object.GetAPIVersion())
	}
	assert.Equal(t, []string{"hco.kubevirt.io/v1", "hco.kubevirt.io/v1", "hco.kubevirt.io/v1beta1"}, written)
	expect(t, c, 0, "", "rollback", "1", "--yes")
	restored := hyperConvergedInV1()
	c.Get(restored)
	assert.Equal(t, hc.Object["spec"], restored.Object["spec"])

}
