package topology_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/topology"
)

func TestWorkersWithoutTheRole(t *testing.T) {
	const (
		controlPlane = `{metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}, spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}}`
		reserved     = `{spec: {taints: [{key: vms, effect: NoSchedule}]}}`
	)
	for name, tc := range map[string]struct {
		nodes, spec string
		workers     int
	}{
		"kubeadm":               {controlPlane + `, {}, {}`, `{}`, 2},
		"cordoned or away":      {`{spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}}, {spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}}`, `{}`, 2},
		"only discouraged":      {`{spec: {taints: [{key: busy, effect: PreferNoSchedule}]}}`, `{}`, 1},
		"reserved for others":   {reserved + `, {}`, `{}`, 1},
		"reserved for us":       {reserved + `, {}`, `workloads: {nodePlacement: {tolerations: [{key: vms, operator: Exists}]}}`, 2},
		"not selected":          {`{metadata: {labels: {kvm: "true"}}}, {}`, `workloads: {nodePlacement: {nodeSelector: {kvm: "true"}}}`, 1},
		"the role has the word": {`{metadata: {labels: {node-role.kubernetes.io/worker: ""}}}, {}, {}`, `{}`, 1},
	} {
		cluster := topology.Describe(rendertest.Parse[[]corev1.Node](t, `[`+tc.nodes+`]`), rendertest.Input(t, tc.spec).Spec.Workloads.NodePlacement)
		assert.Equal(t, tc.workers, cluster.WorkerNodes, name)
	}
}
