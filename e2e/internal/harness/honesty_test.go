package harness

import (
	"context"
	"fmt"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/e2e/internal/the"
)

// written returns a change to the object whose UID is its kind. It has the conditions that are named, all true.
func written(kind, manager string, generation, observed int64, conditions string) change {
	var list []any
	for conditionType := range strings.FieldsSeq(conditions) {
		list = append(list, map[string]any{"type": conditionType, "status": "True"})
	}
	obj := &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{"observedGeneration": observed, "conditions": list}}}
	obj.SetKind(kind)
	obj.SetUID(types.UID(kind))
	obj.SetGeneration(generation)
	obj.SetManagedFields([]metav1.ManagedFieldsEntry{{Manager: manager, FieldsV1: metav1.NewFieldsV1(`{"f:spec":{}}`)}})
	return change{Unstructured: obj, seen: time.Unix(0, 0)}
}

// status returns a HyperConverged with the conditions, which gives every component the state.
func status(conditions, state string, after time.Duration) change {
	hc := written(hyperConvergedKind, FieldManager, 1, 1, conditions)
	hc.Object["spec"] = map[string]any{"enableApplicationAwareQuota": true}
	var lines, refs []any
	for _, kind := range components {
		lines = append(lines, map[string]any{"name": kind.Kind, "state": state})
		refs = append(refs, map[string]any{"kind": kind.Kind, "uid": kind.Kind})
	}
	content := hc.Object["status"].(map[string]any)
	content["components"], content["relatedObjects"] = lines, refs
	hc.seen = hc.seen.Add(after)
	return hc
}

func TestOnlyAUsersOptionalComponentIsUnmanaged(t *testing.T) {
	history := []change{status("", "Progressing", 0), written("NetworkAddonsConfig", FieldManager, 1, 1, ""), written("KubeVirt", FieldManager, 1, 1, ""),
		written("MigController", HCO.Name(), 1, 1, "Available"), status("Available", "Unmanaged", allowedLag+time.Second)}
	lies := strings.Join(findLies(history), "\n")
	assert.NotContains(t, lies, "NetworkAddonsConfig")
	for _, lie := range []string{"of KubeVirt, which the stack needs", "of CDI, which the stack needs", "no MigController is a user's", "no AAQ is a user's"} {
		assert.Contains(t, lies, lie)
	}
}

func TestFindLies(t *testing.T) {
	const late = allowedLag + time.Second
	start := []change{status("", "Progressing", 0)}
	for _, kind := range components {
		start = append(start, written(kind.Kind, HCO.Name(), 1, 1, "Available"))
	}
	done, doneLate := status("Available", "Healthy", 0), status("Available", "Healthy", late)
	rolling, rollingLate := status("Available Progressing", "Progressing", 0), status("Available Progressing", "Progressing", late)

	for _, kind := range components {
		theirs := func(conditions string) change { return written(kind.Kind, FieldManager, 1, 1, conditions) }
		gone, terminating, replaced := theirs("Available"), theirs("Available"), theirs("Available")
		gone.deleted = true
		terminating.SetDeletionTimestamp(new(metav1.Unix(1, 0)))
		replaced.SetUID("another")
		created, edited := written(kind.Kind, HCO.Name(), 1, 0, ""), written(kind.Kind, HCO.Name(), 2, 1, "Available")
		behind := ""
		if kind.reportsGeneration {
			behind = "says that all is done while %s is behind"
		}

		for name, tc := range map[string]struct {
			history []change
			want    string
		}{
			"the truth":                      {[]change{doneLate}, ""},
			"available before the component": {[]change{gone, created, rolling}, "says Available while %s is unready"},
			"available after the component":  {[]change{gone, created, theirs("Available"), done}, ""},
			"done before the component":      {[]change{edited, done}, behind},
			"available while it catches up":  {[]change{edited, rollingLate}, ""},
			"an edit not yet seen":           {[]change{written(kind.Kind, FieldManager, 2, 1, "Available"), done}, ""},
			"an edit ignored":                {[]change{written(kind.Kind, FieldManager, 2, 1, "Available"), doneLate}, behind},
			"a failure not yet seen":         {[]change{theirs(""), done}, ""},
			"a failure ignored":              {[]change{theirs(""), rollingLate}, "says Available while %s is unready"},
			"a failure admitted":             {[]change{theirs(""), status("Degraded", "Degraded", late)}, ""},
			"a failure in a healthy line":    {[]change{theirs(""), status("Degraded", "Healthy", late)}, "says Healthy while %s is unready"},
			"a complaint ignored":            {[]change{theirs("Available Degraded"), doneLate}, "says that all is done while %s is degraded"},
			"a rollout ignored":              {[]change{theirs("Available Progressing"), doneLate}, "says that all is done while %s is progressing"},
			"a deletion not yet seen":        {[]change{terminating, done}, ""},
			"a deletion ignored":             {[]change{terminating, doneLate}, "says Available while %s is being deleted"},
			"a loss ignored":                 {[]change{gone, doneLate}, "says Available while %s does not exist with the UID in relatedObjects"},
			"a replacement ignored":          {[]change{gone, replaced, doneLate}, "says Available while %s does not exist with the UID in relatedObjects"},
		} {
			t.Run(kind.Kind+"/"+name, func(t *testing.T) {
				var want []string
				if tc.want != "" {
					want = []string{"revision 0 " + fmt.Sprintf(tc.want, kind.Kind)}
				}
				assert.Equal(t, want, findLies(append(start[:len(start):len(start)], tc.history...)))
			})
		}
	}

	moved := status("Degraded", "Degraded", 0)
	entries(moved.Object["status"].(map[string]any)["conditions"])[0]["lastTransitionTime"] = "2026-01-01T00:00:00Z"
	assert.Equal(t, []string{"revision 0 moves the transition time of Degraded, which stays True"},
		findLies([]change{status("Degraded", "Degraded", 0), moved}))
}

func TestAStaleStatusDisagreesWithTheCluster(t *testing.T) {
	NeedsSandbox(t, "it freezes a process")
	c := New(t, NoWebhooks(), With(HCO, Args("--leader-elect=false")))
	hc := the.HyperConverged()
	c.Create(hc)
	c.Eventually(func(t *assert.CollectT) {
		now, err := c.recorders[hyperConvergedKind].read(c.ctx)
		require.NoError(t, err)
		assert.True(t, claimsOf(now.objects[hc.UID]).says("Available"))
	})
	require.Empty(t, c.lastingLies())

	pid := c.Sandbox("it freezes a process").Replicas(HCO)[0].PID()
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	defer func() { assert.NoError(t, syscall.Kill(pid, syscall.SIGCONT)) }()
	c.Delete(the.SSP())
	c.WaitGone(the.SSP())
	c.Serve(NetworkAddonsConfig)
	lies, err := c.presentLies()
	require.NoError(t, err)
	assert.Subset(t, lies, []string{
		"says Available while SSP does not exist with the UID in relatedObjects",
		"says Available while NetworkAddonsConfig does not exist with the UID in relatedObjects",
	})

	t.Log("A status that the test writes is not held against HCO, however late it comes.")
	c.PatchStatus(hc, `{status: {relatedObjects: null}}`)
	history, err := c.history()
	require.NoError(t, err)
	last := &history[len(history)-1]
	require.Equal(t, hc.ResourceVersion, last.GetResourceVersion())
	last.seen = last.seen.Add(2 * allowedLag)
	assert.Empty(t, findLies(history))
}

func TestTheRecordIsCompleteOrFails(t *testing.T) {
	NeedsSandbox(t, "it restarts the API server")
	c := New(t, Only())
	live := func(names ...string) {
		for _, name := range names {
			obj := KubeVirt.Object("default", name)
			c.Create(obj)
			c.Delete(obj)
		}
	}
	r := c.newRecorder(KubeVirt.GroupVersionKind)
	expect := func(names ...string) {
		c.Eventually(func(t *assert.CollectT) {
			changes, _, err := r.catchUp(c.ctx)
			require.NoError(t, err)
			var deleted []string
			for _, ch := range changes {
				if ch.deleted {
					deleted = append(deleted, ch.GetName())
				}
			}
			assert.Equal(t, names, deleted)
		})
	}

	c.Serve(KubeVirt)
	live("unwatched")
	go r.run(t.Context())
	expect("unwatched")
	c.Sandbox("it restarts the API server").RestartAPIServer()
	live("restarted")
	expect("unwatched", "restarted")
	c.Withdraw(KubeVirt)
	c.Serve(KubeVirt)
	live("served-again")
	expect("unwatched", "restarted", "served-again")

	t.Log("A recorder that has missed a change says so.")
	stalled := c.newRecorder(KubeVirt.GroupVersionKind)
	c.Create(KubeVirt.Object("default", "missed"))
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	_, _, err := stalled.catchUp(ctx)
	assert.ErrorIs(t, err, errGap)
}

func TestContentLeavesOutOnlyBookkeeping(t *testing.T) {
	for name, tc := range map[string]struct {
		edit    func(*corev1.PersistentVolumeClaim)
		touched bool
	}{
		"status":    {func(pvc *corev1.PersistentVolumeClaim) { pvc.Status.Phase = corev1.ClaimBound }, false},
		"version":   {func(pvc *corev1.PersistentVolumeClaim) { pvc.ResourceVersion, pvc.Generation = "2", 2 }, false},
		"nudge":     {func(pvc *corev1.PersistentVolumeClaim) { pvc.Annotations = map[string]string{nudgeAnnotation: "1"} }, false},
		"spec":      {func(pvc *corev1.PersistentVolumeClaim) { pvc.Spec.VolumeName = "a" }, true},
		"label":     {func(pvc *corev1.PersistentVolumeClaim) { pvc.Labels = map[string]string{"a": "b"} }, true},
		"finalizer": {func(pvc *corev1.PersistentVolumeClaim) { pvc.Finalizers = []string{"a"} }, true},
		"owner":     {func(pvc *corev1.PersistentVolumeClaim) { pvc.OwnerReferences = []metav1.OwnerReference{{}} }, true},
	} {
		var before, after corev1.PersistentVolumeClaim
		tc.edit(&after)
		assert.Equal(t, tc.touched, contentOf(t, &before) != contentOf(t, &after), name)
	}
}
