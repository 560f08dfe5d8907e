package stack

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// noticeLimit is the 25 seconds in which a silent fault must show, with an allowance for a busy machine.
const noticeLimit = 40 * time.Second

// run runs a case on the shared cluster, which starts with a healthy stack whatever the last case did to it.
func (s stack) run(name string, run func(t *testing.T, s stack)) {
	s.Case(name, func(t *testing.T) {
		s := stack{Cluster: s.Cluster, t: t}
		s.reinstall()
		run(t, s)
	})
}

// reinstall calls off any uninstall, and installs the stack if it is not installed.
func (s stack) reinstall() {
	s.t.Helper()
	hc := the.HyperConverged()
	err := s.Client.Get(s.Context(), client.ObjectKeyFromObject(hc), hc)
	require.NoError(s.t, client.IgnoreNotFound(err))
	if hc.DeletionTimestamp != nil {
		s.patchIfExists(hc, `{"metadata": {"annotations": {"`+hcov1.AnnotationAbandonUninstall+`": "true"}}}`)
		s.WaitGone(hc)
	}
	if apierrors.IsNotFound(err) || hc.DeletionTimestamp != nil {
		s.Create(the.HyperConverged())
	}
	s.waitHealthy()
}

func (s stack) patchIfExists(obj client.Object, patch string) {
	s.t.Helper()
	require.NoError(s.t, client.IgnoreNotFound(s.Client.Patch(s.Context(), s.Unstructured(obj), mergePatch(patch))))
}

// waitComponent waits until the component's entry in status.components passes the check, and returns the entry.
func (s stack) waitComponent(name string, check func(t *assert.CollectT, entry map[string]any)) (found map[string]any) {
	s.t.Helper()
	harness.WaitFor(s.Cluster, s.Unstructured(the.HyperConverged()), func(t *assert.CollectT, hc *unstructured.Unstructured) {
		entries, _, _ := unstructured.NestedSlice(hc.Object, "status", "components")
		found = nil
		for _, entry := range entries {
			if entry, _ := entry.(map[string]any); entry["name"] == name {
				found = entry
			}
		}
		check(t, found)
	})
	return found
}

// statusText returns an object's whole status, for a test of what it says anywhere.
func (s stack) statusText(obj client.Object) string {
	s.t.Helper()
	current := s.Unstructured(obj)
	s.Get(current)
	text, err := json.Marshal(current.Object["status"])
	require.NoError(s.t, err)
	return string(text)
}

// imageTemplate asks for the cron <name>-cron, under the retention policy that can lose data.
func imageTemplate(name, size, annotations string) string {
	return fmt.Sprintf(`{metadata: {name: %[1]s-cron, annotations: {%[3]s}}, spec: {schedule: "0 0 * * *", managedDataSource: %[1]s, retentionPolicy: None,
  template: {spec: {source: {registry: {url: "docker://registry.example/%[1]s"}}, storage: {resources: {requests: {storage: %[2]q}}}}}}}`, name, size, annotations)
}

func withTemplates(templates ...string) string {
	return `{spec: {dataImportCronTemplates: [` + strings.Join(templates, ", ") + `]}}`
}
