package plugin

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// hosting is a stack with the nodes a and b. Its machines are on a until that dies.
type hosting struct {
	*harness.Cluster
	*harness.Fleet
	box harness.Sandbox
}

func TestNodesAndMachines(t *testing.T) {
	const why = "it plays the kubelets and KubeVirt"
	harness.NeedsSandbox(t, why)
	c := harness.New(t)
	h := hosting{Cluster: c, box: c.Sandbox(why)}
	h.box.ServeVirtualization(0)
	h.Fleet = h.box.ServeFleet(harness.OperatorNamespace)
	h.AddNode("a", 16)
	h.AddNode("b", 16)
	c.DefaultStorageClass("fast")
	c.CreateYAML(`{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: viewer},
 roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: keelson-viewer}, subjects: [{kind: User, name: viewer}]}`)
	install(t, c)
	h.Fleet.Start(
		harness.Guest{Name: "web", Node: "a", GiB: 4},
		harness.Guest{Name: "db", Node: "a", GiB: 2, Local: true},
		harness.Guest{Name: "manual", Node: "a", GiB: 1, RunStrategy: "Manual", Eviction: "None"})

	c.Case("at rest", h.atRest)
	c.Case("without virt-handler", h.withoutHandler)
	c.Case("an edit that strands", h.strandingEdit)
	c.Case("a drain", h.drain)
	c.Case("a dead node", h.deadNode)
	c.Case("a failover that is cut short", h.failoverCutShort)
	c.Case("a drain beside a broken KubeVirt", h.drainUnguarded)
	c.Case("an upgrade", h.upgrade)
}

func (h hosting) machine(name string) string { return h.Fleet.Namespace + "/" + name }

func (h hosting) nodeA() *corev1.Node {
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "a"}}
	h.Get(node)
	return node
}

func (h hosting) waitWarning(text string, isThere bool) {
	harness.WaitFor(h.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		var warnings string
		if c := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionClusterWarnings); c != nil {
			warnings = c.Message
		}
		if isThere {
			assert.Contains(t, warnings, text)
		} else {
			assert.NotContains(t, warnings, text)
		}
		assert.True(t, meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionReady), "nodes and machines are not the stack")
	})
}

func (h hosting) waitStatus(status int, text string) {
	h.Eventually(func(t *assert.CollectT) {
		out := h.Plugin("", "status")
		assert.Contains(t, out.Stdout, text)
		assert.Equal(t, status, out.Status)
	})
}

func (h hosting) metric(name string) float64 {
	return h.box.Metric(h.box.Replicas(harness.HCO)[0], name)
}

func (h hosting) atRest(t *testing.T) {
	broken := harness.Guest{Namespace: h.Fleet.Namespace, Name: "broken", Node: "b"}.Instance("")
	h.Create(broken)
	h.PatchStatus(broken, `{status: {phase: Failed, nodeName: b}}`)
	h.PatchStatus(harness.VirtualMachine.Object(h.Fleet.Namespace, "web"), `{status: {conditions: [{type: RestartRequired, status: "True"}]}}`)

	status := expect(t, h.Cluster, 0, "", "status", asViewer)
	assert.Contains(t, status, "nodes  2 ready\n")
	assert.Contains(t, status, "machines  3 running, 1 failed\n")
	assert.Contains(t, status, "unable to migrate: "+h.machine("db")+" (DisksNotLiveMigratable)")
	assert.Contains(t, status, "takes a restart: "+h.machine("web"))
	h.Discard(broken)

	report := runCheck(t, h.Cluster, 0, "", asViewer)
	assert.Contains(t, report.with("warning"), "would wait for ever for 1 machine: "+h.machine("db"))
	assert.NotContains(t, report.with("passed"), "drain:")

	nodes := expect(t, h.Cluster, 0, "", "nodes", asViewer)
	assert.Regexp(t, `a +Ready +yes +3 +9.0 GiB of 16.0 GiB\nb +Ready +yes +0 +16.0 GiB`, nodes)
	assert.Contains(t, nodes, "could not lose its fullest node, a: 1 of its 3 machines would stay down: "+h.machine("db"))
	assert.Contains(t, expect(t, h.Cluster, 1, "", "drain", "c", "--dry-run"), `there is no node "c"`)
}

func (h hosting) withoutHandler(t *testing.T) {
	t.Log("The label of the node lags five minutes behind a crash, and KubeVirt only ever says that it is progressing.")
	const crashing = `{status: {conditions: [{type: Ready, status: "False"}], containerStatuses: [{name: main, state: {waiting: {reason: CrashLoopBackOff}}}]}}`
	h.PatchStatus(h.Handler("b"), crashing)
	assert.Contains(t, runCheck(t, h.Cluster, 0, "").with("warning"), "virt-handler does not work on 1 of 2 nodes")
	h.PatchStatus(h.Handler("a"), crashing)
	assert.Regexp(t, "(?s)on 2 of 2 nodes.*CrashLoopBackOff.*without virt-handler on a.*"+h.machine("web"), runCheck(t, h.Cluster, 1, "").with("failed"))

	for _, node := range []string{"a", "b"} {
		h.Delete(h.Handler(node))
		h.WaitGone(h.Handler(node))
	}
	h.StartHandler("b")
	assert.Regexp(t, "0 running, 3 stranded\n.*cause: without virt-handler on a", expect(t, h.Cluster, 1, "", "status"))
	assert.Contains(t, expect(t, h.Cluster, 1, "", "drain", "a", "--stop", "--yes"), "even with --stop")
	h.StartHandler("a")
}

func (h hosting) strandingEdit(t *testing.T) {
	const onlyB = `{workloads: {nodePlacement: {nodeSelector: {kubernetes.io/hostname: b}}}}`
	edit := func(patch string) error {
		return h.Client.Patch(h.Context(), the.HyperConverged(), h.MergePatch(patch))
	}
	placement := func() map[string]string {
		resource := harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName)
		h.Get(resource)
		selector, _, _ := unstructured.NestedStringMap(resource.Object, "spec", "workloads", "nodePlacement", "nodeSelector")
		return selector
	}

	diff := expect(t, h.Cluster, 1, hyperConvergedWith(onlyB), "diff", "-f", "-")
	assert.Contains(t, diff, "This strands 3 machines without virt-handler: "+h.machine("db"))
	assert.Contains(t, diff, "This is refused: ")
	assert.Contains(t, runCheck(t, h.Cluster, 1, hyperConvergedWith(onlyB), "-f", "-").with("failed"), "takes virt-handler from a")
	assert.ErrorContains(t, edit(`{spec: `+onlyB+`}`), h.machine("web"))
	assert.ErrorContains(t, edit(fmt.Sprintf(`{metadata: {annotations: {%s: '[{"op": "add", "path": "/spec/workloads", "value": {"nodePlacement": {"nodeSelector": {"x": "y"}}}}]'}}}`,
		hcov1.AnnotationKubeVirtPatch)), hcov1.AnnotationStrandNodes+"=a'")
	assert.ErrorContains(t, edit(fmt.Sprintf(`{metadata: {annotations: {%s: b}}, spec: %s}`, hcov1.AnnotationStrandNodes, onlyB)), "from a", "the consent is for another node")

	t.Log("An edit that gets past the webhook is held back.")
	h.Stop(harness.HCO)
	require.NoError(t, edit(`{spec: `+onlyB+`}`))
	h.Cluster.Start(harness.HCO)
	harness.WaitFor(h.Cluster, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		complete := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionReconcileComplete)
		assert.Contains(t, complete.Message, h.machine("web"))
	})
	assert.Empty(t, placement())
	assert.Contains(t, expect(t, h.Cluster, 1, "", "status"), "kubectl hco drain a --dry-run")

	require.NoError(t, edit(fmt.Sprintf(`{metadata: {annotations: {%s: "b, a"}}}`, hcov1.AnnotationStrandNodes)))
	h.Poll("the edit", func() bool { return len(placement()) > 0 })
	require.NoError(t, edit(fmt.Sprintf(`{metadata: {annotations: {%s: null}}, spec: {workloads: {nodePlacement: {nodeSelector: {kubernetes.io/hostname: a}}}}}`,
		hcov1.AnnotationStrandNodes)), "b has no machine")
	require.NoError(t, edit(`{spec: {workloads: null}}`))
	h.Poll("the edit", func() bool { return len(placement()) == 0 })
	expect(t, h.Cluster, 0, "", "wait")
}

type nodeReport struct {
	Done     bool
	Machines []struct{ Name, Fate, RunsOn string }
}

// fates runs a node's command, and returns the fate and the node of each machine.
func (h hosting) fates(t *testing.T, status int, args ...string) map[string]string {
	t.Helper()
	out := h.Plugin("", slices.Concat(args, h.Flags, []string{"-o", "json", "--timeout=1m"})...)
	require.Equal(t, status, out.Status, "%s%s", out.Stdout, out.Stderr)
	var report nodeReport
	require.NoError(t, json.Unmarshal([]byte(out.Stdout), &report))
	fates := map[string]string{}
	for _, m := range report.Machines {
		fates[m.Name] = m.Fate + ":" + m.RunsOn
	}
	return fates
}

func (h hosting) boots() map[string]types.UID {
	return map[string]types.UID{"web": h.WaitRunning("web", "a"), "manual": h.WaitRunning("manual", "a"), "db": h.WaitRunning("db", "a")}
}

func (h hosting) drain(t *testing.T) {
	before := h.boots()
	definitions := []client.Object{harness.VirtualMachine.Object(h.Fleet.Namespace, "db"), harness.VirtualMachine.Object(h.Fleet.Namespace, "manual")}
	for _, definition := range definitions {
		h.Get(definition)
	}
	scratch := h.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: scratch},
  spec: {nodeName: a, containers: [{name: c, image: none}], volumes: [{name: v, emptyDir: {}}]}}`, h.Fleet.Namespace))[0]

	t.Log("Nothing is stopped unasked, and a drain that cannot end does not begin.")
	assert.Equal(t, map[string]string{"web": "moves:", "db": "blocks:", "manual": "stops:"}, h.fates(t, 1, "drain", "a", "--yes"))
	assert.Contains(t, expect(t, h.Cluster, 1, "", "drain", "a", "--stop", "--yes", "--force"), "--delete-emptydir-data")
	args := []string{"drain", "node/a", "--stop", "--force", "--delete-emptydir-data"}
	assert.Equal(t, map[string]string{"web": "moves:", "db": "stops:", "manual": "stops:"}, h.fates(t, 0, append(args, "--dry-run")...))
	assert.Contains(t, expect(t, h.Cluster, 1, "n\n", args...), "nothing was changed")
	assert.False(t, h.nodeA().Spec.Unschedulable)

	t.Log("A tenant's pod that poses as a launcher is evicted like any other.")
	elsewhere := harness.Guest{Namespace: h.Fleet.Namespace, Name: "elsewhere", Node: "a"}
	posed := elsewhere.Instance("")
	posed.SetLabels(nil)
	h.Create(posed)
	h.PatchStatus(posed, `{status: {phase: Running, nodeName: b}}`)
	h.Create(elsewhere.Pod(posed))

	t.Log("While one has yet to move, none is stopped.")
	h.Stall("web", true)
	run := start(t, h.Cluster, append(args, "--yes")...)
	run.await(t, h.machine("web")+" migrates to b")
	assert.Equal(t, 1, run.interrupt(t))
	assert.Equal(t, before, h.boots())
	h.AssertKept(scratch)

	h.Stall("web", false)
	assert.Equal(t, "stops:", h.fates(t, 0, append(args, "--yes")...)["db"])
	assert.Equal(t, before["web"], h.WaitRunning("web", "b"))
	assert.NotEqual(t, before["manual"], h.WaitRunning("manual", "b"))
	h.Discard(posed)
	var left corev1.PodList
	h.List(&left, client.MatchingFields{"spec.nodeName": "a"})
	require.Len(t, left.Items, 1)
	assert.Equal(t, h.Handler("a").Name, left.Items[0].Name)
	h.waitStatus(0, "maintenance is over: "+h.machine("db")+" (a)")

	assert.Equal(t, map[string]string{"db": "restarts:"}, h.fates(t, 0, "uncordon", "a", "--dry-run"))
	assert.Equal(t, map[string]string{"db": "restarts:a"}, h.fates(t, 0, "uncordon", "a"))
	assert.NotEqual(t, before["db"], h.WaitRunning("db", "a"))
	assert.Empty(t, h.nodeA().Annotations)
	h.AssertUntouched(definitions...)

	t.Log("A tenant's machine that never starts holds up no drain.")
	h.Fleet.Start(harness.Guest{Name: "stuck", Node: "b", GiB: 1, Stuck: true})
	h.Poll("its pod", func() bool { return h.fates(t, 0, "drain", "b", "--stop", "--dry-run")["stuck"] == "stops:" })
	h.fates(t, 0, "drain", "b", "--stop", "--yes")
	h.Delete(harness.VirtualMachine.Object(h.Fleet.Namespace, "stuck"))
	h.WaitGone(harness.VirtualMachineInstance.Object(h.Fleet.Namespace, "stuck"))
	h.fates(t, 0, "uncordon", "b")
	assert.Equal(t, before["web"], h.boots()["web"])
}

func (h hosting) deadNode(t *testing.T) {
	h.Fleet.Start(
		harness.Guest{Name: "rerun", Node: "a", GiB: 1, RunStrategy: "RerunOnFailure"},
		harness.Guest{Name: "bare", Node: "a", GiB: 1, RunStrategy: "-"})
	before := h.boots()
	failover := []string{"failover", "a", "--powered-off", "--yes"}
	assert.Contains(t, expect(t, h.Cluster, 1, "", failover...), "still reports")

	h.PowerOff("a")
	h.waitWarning("nodes are down, and no machine there restarts by itself (a)", true)
	assert.Equal(t, []float64{2, 1}, []float64{h.metric(`keelson_nodes\b`), h.metric("keelson_nodes_down")})
	assert.Regexp(t, "0 running, 5 down\n.*"+h.machine("web")+"\n.*kubectl hco failover a --dry-run\n", expect(t, h.Cluster, 1, "", "status"))
	assert.Contains(t, runCheck(t, h.Cluster, 1, "").with("failed"), "down with a")
	expect(t, h.Cluster, 0, "", "wait")
	assert.Contains(t, expect(t, h.Cluster, 1, "", "drain", "a", "--yes"), "a is down")
	assert.Contains(t, expect(t, h.Cluster, 3, "", "failover", "a", "--yes"), "--powered-off")

	t.Log("Only its kubelet may have died.")
	heartbeat := func(at time.Time) {
		h.Patch(h.nodeA(), fmt.Sprintf(`{metadata: {annotations: {kubevirt.io/heartbeat: %q}}}`, at.UTC().Format(time.RFC3339)))
	}
	heartbeat(time.Now())
	assert.Contains(t, expect(t, h.Cluster, 1, "", failover...), "has outlived the kubelet")
	heartbeat(time.Now().Add(-2 * time.Minute))
	assert.Equal(t, "is down:", h.fates(t, 0, "failover", "a", "--dry-run")["db"])
	assert.Empty(t, h.nodeA().Spec.Taints)
	assert.Equal(t, before, h.boots(), "nothing restarts by itself")

	run := start(t, h.Cluster, failover...)
	h.Poll("the taint", func() bool { return len(h.nodeA().Spec.Taints) > 0 })
	_ = run.cmd.Process.Kill() // It may have ended.
	after := map[string]string{"web": "restarts:b", "manual": "restarts:b", "rerun": "restarts:b", "db": "is down:", "bare": "is down:"}
	assert.Equal(t, after, h.fates(t, 1, failover...))
	assert.NotEqual(t, before["web"], h.WaitRunning("web", "b"))
	h.waitStatus(1, "back in service: "+h.machine("db")+" (a)")

	run = start(t, h.Cluster, "uncordon", "a", "--timeout=1m")
	run.await(t, "it is down")
	assert.Len(t, h.nodeA().Spec.Taints, 1, "the taint stays while the node is away")
	h.PowerOn("a")
	require.Zero(t, run.status(), run.output())
	assert.NotEqual(t, before["db"], h.WaitRunning("db", "a"))
	h.waitWarning("nodes are down", false)
}

func (h hosting) failoverCutShort(t *testing.T) {
	h.Fleet.Start(harness.Guest{Name: "forgotten", Node: "a", GiB: 1, RunStrategy: "Manual"})
	boot := h.WaitRunning("forgotten", "a")
	h.PowerOff("a")
	run := start(t, h.Cluster, "failover", "a", "--powered-off", "--yes") // It does not reach virt-api, and so restarts nothing.
	run.await(t, "restart VirtualMachine "+h.machine("forgotten"))
	assert.Equal(t, 1, run.interrupt(t))

	h.PowerOn("a")
	assert.Contains(t, []string{"restarts:a", "restarts:b"}, h.fates(t, 0, "uncordon", "a")["forgotten"])
	instance := harness.VirtualMachineInstance.Object(h.Fleet.Namespace, "forgotten")
	h.Get(instance)
	assert.NotEqual(t, boot, instance.GetUID())
	h.Delete(harness.VirtualMachine.Object(h.Fleet.Namespace, "forgotten"))
	h.WaitGone(instance)
}

func (h hosting) drainUnguarded(t *testing.T) {
	boot := h.WaitRunning("web", "b")
	h.LoseWebhook()
	assert.Contains(t, expect(t, h.Cluster, 1, "", "drain", "b", "--stop", "--yes", "--timeout=1m"), "would let that stop the machine")
	assert.Equal(t, boot, h.WaitRunning("web", "b"))
	h.fates(t, 0, "uncordon", "b")
}

func (h hosting) upgrade(t *testing.T) {
	report := runCheck(t, h.Cluster, 0, "", "--kubevirt-version=1.9.0", asViewer)
	assert.Contains(t, report.with("passed"), "KubeVirt v1.9.0 migrates 3 machines: ")
	assert.Contains(t, report.with("passed"), "registry.example/virt-launcher:v1.9.0")
	assert.Contains(t, report.with("warning"), "leaves 1 machine on the old launcher: "+h.machine("db"))
	assert.Contains(t, runCheck(t, h.Cluster, 1, "", "--kubevirt-version=v1.10.0").with("failed"), "one minor version at a time")
	const evicting = `{workloadUpdateStrategy: {workloadUpdateMethods: [LiveMigrate, Evict]}}`
	assert.NotContains(t, expect(t, h.Cluster, 1, hyperConvergedWith(evicting), "diff", "-f", "-"), "machine")

	t.Log("KubeVirt labels and counts the outdated machines only after it has called itself ready.")
	h.Upgrade("v1.9.0")
	assert.Contains(t, expect(t, h.Cluster, 0, "", "status"), "until they are restarted: "+h.machine("db")+" (DisksNotLiveMigratable); KubeVirt is updating 3 others")
	assert.Contains(t, expect(t, h.Cluster, 1, hyperConvergedWith(evicting), "diff", "-f", "-"), "This migrates 3 machines")
	resource := harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName)
	h.PatchStatus(resource, `{status: {outdatedVirtualMachineInstanceWorkloads: 4}}`)
	h.waitWarning("running machines are outdated (4)", true)
	assert.Contains(t, expect(t, h.Cluster, 0, "", "version"), "running machines are outdated (4)")
	assert.InDelta(t, 4, h.metric("keelson_outdated_machines"), 0)

	t.Log("The pods of KubeVirt's templates lack its label.")
	pod := h.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: Pod, metadata: {namespace: %s, name: templates, labels: {app.kubernetes.io/name: virt-template}},
  spec: {containers: [{name: c, image: none}]}}`, harness.OperatorNamespace))[0]
	h.PatchStatus(pod, `{status: {containerStatuses: [{name: c, state: {waiting: {reason: ImagePullBackOff}}}]}}`)
	h.Replay(resource, harness.KubeVirtUpdating, harness.KubeVirtVersion)
	h.waitStatus(1, "pod templates waits: ImagePullBackOff")
}
