package smoke

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/plan"
)

func withStatus(t *testing.T, status string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{Object: map[string]any{}}
	if status != "" {
		require.NoError(t, yaml.Unmarshal([]byte(`{metadata: {uid: u}, status: `+status+`}`), &obj.Object))
	}
	return obj
}

func TestWhatARunWaitsFor(t *testing.T) {
	const moved = `{phase: Running, nodeName: b}`
	for _, tt := range []struct {
		name, machine, instance, volume, migration, want string
		final                                            bool
	}{
		{name: "nothing reported", want: "the machine is new"},
		{name: "running", instance: `{phase: Running}`},
		{name: "a clone under way", volume: `{phase: CloneInProgress, progress: 42%}`, want: "the disk is CloneInProgress 42%"},
		{name: "no storage", volume: `{progress: N/A, conditions: [{type: Bound, message: no class}]}`, want: "the disk is new: no class"},
		{
			name: "a disk that waits for a pod which has no node", volume: `{phase: WaitForFirstConsumer}`, want: "the machine is ErrorUnschedulable: no kvm",
			machine: `{printableStatus: ErrorUnschedulable, conditions: [{type: Ready, message: not running}, {type: PodScheduled, message: no kvm}]}`,
		},
		{
			name: "an image that is not shared", machine: `{conditions: [{type: Failure, message: "not authorized: insufficient permissions"}]}`,
			want: "the image's namespace does not let others clone it: not authorized: insufficient permissions", final: true,
		},
		{name: "paused", instance: `{phase: Running, conditions: [{type: Paused, status: "True", message: IO error}]}`, want: "the machine is paused: IO error"},
		{name: "crashed", instance: `{phase: Failed}`, want: "the machine has ended as Failed", final: true},
		{name: "migrating", instance: moved, migration: `{phase: Scheduling}`, want: "the migration is Scheduling"},
		{name: "migrated", instance: moved, migration: `{phase: Succeeded}`},
		{name: "not moved yet", instance: `{phase: Running, nodeName: a}`, migration: `{phase: Succeeded}`, want: "the machine is still on a"},
		{name: "failed to migrate", migration: `{phase: Failed, migrationState: {failureReason: too slow}}`, want: "the migration has failed: too slow", final: true},
	} {
		t.Run(tt.name, func(t *testing.T) {
			s := seen{withStatus(t, tt.machine), withStatus(t, tt.instance), withStatus(t, tt.volume), withStatus(t, tt.migration)}
			err := s.whyNotRunning()
			if tt.migration != "" {
				err = s.whyNotMigrated("a")
			}
			if tt.want == "" {
				assert.NoError(t, err)
			} else {
				assert.EqualError(t, err, tt.want)
			}
			assert.Equal(t, tt.final, plan.IsRefusal(err))
		})
	}
}

func TestOnlyAnExpiredNamespaceOfATestIsAbandoned(t *testing.T) {
	expiry := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	namespace := newNamespace(expiry)
	assert.False(t, isAbandoned(namespace, expiry.Add(-time.Second)))
	assert.True(t, isAbandoned(namespace, expiry.Add(time.Second)))
	namespace.Name = "a-copy"
	assert.False(t, isAbandoned(namespace, expiry.Add(time.Second)))
}
