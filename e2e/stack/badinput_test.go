package stack

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

func TestNoValueBlindsAnOperator(t *testing.T) {
	s := newStack(t, harness.NoWebhooks())

	s.run("a bad spec stalls the stack, and the chart mends it", aBadSpecIsMended)
	s.run("a field has one owner after the value gitops has changed", theChartChangesItsWriter)

	// A quantity has the key maxGuest elsewhere in the spec, but an annotation is only text.
	for _, obj := range []client.Object{the.HyperConverged(), the.SSP()} {
		kind := s.Unstructured(obj).GetKind()
		s.run("the annotation maxGuest on the "+kind, func(t *testing.T, s stack) {
			s.annotate(obj, "maxGuest", "lots")
			t.Cleanup(func() { s.Patch(obj, `{metadata: {annotations: {maxGuest: null}}}`) })
			s.assertWorks(strings.ToLower(kind))
		})
	}

	s.run("the annotation maxGuest on a template", func(t *testing.T, s stack) {
		t.Cleanup(s.dropTemplates)
		s.edit(withTemplates(imageTemplate("annotated", "1Gi", "maxGuest: lots")))
		s.WaitExists(the.Cron("annotated-cron"))
		s.assertWorks("template")
	})

	s.run("a status that cannot be read is rebuilt", func(t *testing.T, s stack) {
		t.Cleanup(s.dropTemplates)
		s.PatchStatus(the.HyperConverged(), `{status: {dataImportCronTemplates: [`+imageTemplate("poison", "1e102", "")+`]}}`)
		s.Poll("the status to be rebuilt", func() bool { return !strings.Contains(s.statusText(the.HyperConverged()), "poison") })
		s.assertWorks("rebuilt")
	})

	s.run("a size of 1000e99", func(t *testing.T, s stack) {
		t.Cleanup(s.dropTemplates)
		s.Patch(the.HyperConverged(), withTemplates(imageTemplate("vast", "1000e99", "")))
		reported := func(t assert.TestingT, hc *hcov1.HyperConverged) {
			assert.Equal(t, hc.Generation, hc.Status.ObservedGeneration)
			failing := meta.IsStatusConditionFalse(hc.Status.Conditions, complete) || meta.IsStatusConditionTrue(hc.Status.Conditions, degraded)
			assert.True(t, failing, "no failure is reported: %+v", hc.Status.Conditions)
		}
		s.waitUntil(reported)
		s.waitEditArrives("later")
		s.waitUntil(reported)
		s.uninstall()
	})

	s.run("templates that would make the status too large", func(_ *testing.T, s stack) {
		var templates []string
		for i := range 40 {
			templates = append(templates, imageTemplate(fmt.Sprint("wordy", i), "1Gi", "example.com/notes: "+strings.Repeat("x", 20_000)))
		}
		s.Patch(the.HyperConverged(), withTemplates(templates...))
		s.waitUntil(func(t assert.TestingT, hc *hcov1.HyperConverged) {
			assert.Equal(t, hc.Generation, hc.Status.ObservedGeneration)
		})
	})
}

// waitEditArrives edits the HyperConverged, and waits until HCO has passed the edit on.
func (s stack) waitEditArrives(class string) {
	s.t.Helper()
	s.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: `+class+`}}`)
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
		require.NotNil(t, cdi.Spec.Config)
		assert.Equal(t, class, cdi.Spec.Config.ScratchSpaceStorageClass)
	})
}

// assertWorks expects HCO, SSP and the plugin each to do their work. Each call needs another class.
func (s stack) assertWorks(class string) {
	s.t.Helper()
	s.waitEditArrives(class)
	s.Delete(the.DataSource("rhel9"))
	s.WaitExists(the.DataSource("rhel9"))
	s.waitHealthy()
	s.Eventually(func(t *assert.CollectT) {
		for _, args := range [][]string{{"status"}, {"uninstall", "--dry-run"}} {
			output, err := s.PluginCommand(args...).CombinedOutput()
			assert.NoError(t, err, "%s", output)
		}
	})
}

// dropTemplates clears the status too, so that the next case does not depend on HCO being able to read it.
func (s stack) dropTemplates() {
	s.t.Helper()
	s.patchIfExists(the.HyperConverged(), `{"spec": {"dataImportCronTemplates": null}}`)
	err := s.Client.Status().Patch(s.Context(), the.HyperConverged(), mergePatch(`{"status": {"dataImportCronTemplates": null}}`))
	require.NoError(s.t, client.IgnoreNotFound(err))
}
