package guests

import (
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/api"
)

// A whole fleet is decoded from JSON, and a few machines from unstructured objects.
func TestBothDecodersReadTheSameMachine(t *testing.T) {
	text, err := yaml.YAMLToJSON([]byte(`
metadata:
  {namespace: ns, name: m, uid: u, deletionTimestamp: "2027-01-01T00:00:00Z", labels: {kubevirt.io/outdatedLauncherImage: ""},
   ownerReferences: [{kind: Other}, {kind: VirtualMachine, controller: true}]}
spec:
  {evictionStrategy: LiveMigrate, nodeSelector: {zone: a}, tolerations: [{key: k}], volumes: [{dataVolume: {name: d}}, {emptyDisk: {capacity: "1e999999999"}}]}
status:
  phase: Running
  nodeName: a
  evacuationNodeName: a
  launcherContainerImageVersion: old
  conditions: [{type: LiveMigratable, status: "False", reason: Why, lastProbeTime: null}, {type: PodScheduled, status: "False", message: full}]
  migrationState: {migrationUid: v, targetNode: b, completed: true, failed: true}`))
	require.NoError(t, err)
	var direct, converted Instance
	var content map[string]any
	require.NoError(t, json.Unmarshal(text, &direct))
	require.NoError(t, json.Unmarshal(text, &content))
	require.NoError(t, runtime.DefaultUnstructuredConverter.FromUnstructured(content, &converted))

	want := machines.Machine{
		NamespacedName: types.NamespacedName{Namespace: "ns", Name: "m"}, UID: "u", Phase: machines.Running, Node: "a", Unscheduled: "full",
		Stopping: true, Owner: machines.VirtualMachineKind, WhyPinned: "Why", Eviction: machines.Migrate, Evicted: true,
		Migration: machines.Migration{Target: "b", Failure: "KubeVirt gives no reason"}, Launcher: "old", Outdated: true, Ephemeral: true,
		Needs: machines.Needs{Placement: api.NodePlacement{NodeSelector: map[string]string{"zone": "a"}, Tolerations: []corev1.Toleration{{Key: "k"}}}},
	}
	assert.Equal(t, want, direct.Machine())
	assert.Equal(t, want, converted.Machine())
}
