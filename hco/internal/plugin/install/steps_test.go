package install

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

func TestWhatAnInstallDoesNext(t *testing.T) {
	request := Request{Stub: true, Sources: Sources{Choices: map[*Peer]*Choice{KubeVirt: {}, CDI: {}, NetworkAddons: {}}}}
	theirKubeVirt := map[string]*cluster.PeerOperator{KubeVirt.Kind: {Operator: cluster.Operator{State: cluster.Running}, Deployment: client.ObjectKey{Name: "virt-operator"}}}
	p, err := NewPlan(cluster.Snapshot{Namespace: "home", Peers: theirKubeVirt, Objects: plan.Inventory{KubeVirt.crd()}}, "", request, nil)
	require.NoError(t, err)
	assert.Equal(t, []string{"/virt-operator was not installed by this command, and stays as it is"}, p.Notes)

	running := map[string]cluster.Operator{}
	var begun, rolledOut plan.Inventory
	for _, name := range cluster.OperatorNames() {
		running[name] = cluster.Operator{State: cluster.Running}
		d := plan.Identity(kube.Deployment, "home", name)
		begun = append(begun, d.DeepCopy())
		d.Object["status"] = map[string]any{"replicas": int64(1), "updatedReplicas": int64(1)}
		rolledOut = append(rolledOut, d)
	}
	for want, s := range map[string]cluster.Snapshot{
		"hco-operator is not running: no pod":  {Operators: map[string]cluster.Operator{cluster.HCO: {Why: "no pod"}}},
		"someone has deleted Deployment home/": {Operators: running},
		"is still replacing its pods":          {Operators: running, Objects: begun},
		"Create an empty HyperConverged":       {Operators: running, Objects: rolledOut},
	} {
		steps := p.Steps(s)
		assert.Contains(t, steps[0].What, "Install Keelson")
		next := plan.Remaining(steps[1:])[0]
		assert.Contains(t, fmt.Sprint(next.What, next.Awaits, next.Err), want)
	}
}
