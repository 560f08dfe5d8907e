package plugin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
)

var migration = harness.StandIn{GroupVersionKind: harness.KubeVirt.GroupVersion().WithKind("VirtualMachineInstanceMigration"), Scope: harness.KubeVirt.Scope}

func (s site) waitForImage(t *testing.T) {
	s.DefaultStorageClass("standard")
	assert.Contains(t, expect(t, s.Cluster, 1, "", "wait", "--image=fedroa"), `no golden image "fedroa"; those that are imported: centos-stream10; centos-stream9; fedora`)
	run := start(t, s.Cluster, "wait", "--image=fedora-image-cron")
	run.await(t, "waiting: fedora is not imported yet")
	s.Import(the.Cron("fedora-image-cron"), harness.Digest(1))
	require.Zero(t, run.status(), run.output())
	assert.Contains(t, shell(t, s.Cluster, documented(t, "first-vm.md", "2. Wait for the boot disk")), "DataSource kubevirt-os-images/fedora is ready")
	assert.Contains(t, expect(t, s.Cluster, 2, "", "wait", "--image=fedora", "--timeout=1s", "--server=https://127.0.0.1:1"), "cannot ask the cluster")
}

// machineOf waits for the machine that a run of 'test' creates.
func (s site) machineOf(t *testing.T, run *background) *unstructured.Unstructured {
	t.Helper()
	run.await(t, "Wait until it runs")
	machine := harness.VirtualMachine.Object(regexp.MustCompile(`keelson-test-\w+`).FindString(run.output()), "test")
	s.Get(machine)
	return machine
}

// What is printed on a serial console.
const (
	biosStarts   = "\x1bc\x1b[?7l\x1b[2J\x1b[0mSeaBIOS (version 1.16.3)\r\nBooting from Hard Disk...\r\n"
	biosGivesUp  = "Boot failed: not a bootable disk\r\n\r\nNo bootable device.\r\n"
	kernelStarts = "[    0.000000] Linux version 6.12.0\r\n[    3.685594] Freeing unused kernel image (initmem) memory: 3948K\r\n"
)

// hypervisor does KubeVirt's part, in a cluster that has switched the log of serial consoles off.
type hypervisor struct {
	site
	node *corev1.Node
	// consoles holds what each machine has printed, by its namespace.
	consoles *sync.Map
}

func (s site) hypervisor() hypervisor {
	h := hypervisor{site: s, consoles: &sync.Map{}}
	h.node = s.Sandbox(whyEmpty).Kubelet(func(w http.ResponseWriter, request *http.Request) {
		if text, found := h.consoles.Load(request.PathValue("namespace")); found && request.PathValue("container") == "guest-console-log" {
			_, _ = fmt.Fprint(w, text)
		}
	}).Node
	return h
}

func domainHas(machine *unstructured.Unstructured, path ...string) bool {
	isSet, _, _ := unstructured.NestedBool(machine.Object, append([]string{"spec", "template", "spec", "domain"}, path...)...)
	return isSet
}

// print replaces what is on a machine's console. A BIOS prints there only if it is asked to.
func (h hypervisor) print(machine *unstructured.Unstructured, bios, guest string) {
	if !domainHas(machine, "firmware", "bootloader", "bios", "useSerial") {
		bios = ""
	}
	h.consoles.Store(machine.GetNamespace(), bios+guest)
}

// start gives a machine its pod and a status, whatever is on its disk.
func (h hypervisor) start(machine *unstructured.Unstructured, status string) *unstructured.Unstructured {
	instance := harness.VirtualMachineInstance.Object(machine.GetNamespace(), machine.GetName())
	h.Create(instance)
	h.WaitExists(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: machine.GetNamespace(), Name: "default"}})
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: machine.GetNamespace(), Name: "virt-launcher-test", Labels: map[string]string{"kubevirt.io/created-by": string(instance.GetUID())},
		},
		Spec: corev1.PodSpec{
			NodeName: h.node.Name, TerminationGracePeriodSeconds: new(int64(0)), Containers: []corev1.Container{{Name: "compute", Image: "launcher"}},
		},
	}
	podStatus := `{status: {phase: Running}}`
	if domainHas(machine, "devices", "logSerialConsole") {
		pod.Spec.InitContainers = []corev1.Container{{Name: "guest-console-log", Image: "launcher", RestartPolicy: new(corev1.ContainerRestartPolicyAlways)}}
		podStatus = `{status: {phase: Running, initContainerStatuses: [{name: guest-console-log, state: {running: {}}}]}}`
	}
	h.Create(pod)
	h.PatchStatus(pod, podStatus)
	h.print(machine, biosStarts, "")
	h.PatchStatus(instance, `{status: `+status+`}`)
	return instance
}

// boot starts a machine whose disk holds a system.
func (h hypervisor) boot(machine *unstructured.Unstructured, status string) *unstructured.Unstructured {
	instance := h.start(machine, status)
	h.print(machine, biosStarts, kernelStarts)
	return instance
}

func (h hypervisor) onlyAGuestPasses(t *testing.T) {
	const running, awaited = `{phase: Running, nodeName: a}`, "waiting: the machine runs, but its serial console shows no operating system"
	h.Patch(hyperConvergedInV1(), `{spec: {deployment: {nodePlacements: {workload: {tolerations: [{key: pool, value: vms, effect: NoSchedule}]}}}}}`)
	h.PatchStatus(kubeVirt(), `{status: {defaultArchitecture: amd64}}`)
	zeros, slow, agent := start(t, h.Cluster, "test"), start(t, h.Cluster, "test", "-o", "json"), start(t, h.Cluster, "test")

	machine := h.machineOf(t, zeros)
	assert.Contains(t, jsonOf(t, machine), `"tolerations":[{"effect":"NoSchedule","key":"pool","value":"vms"}]`)
	h.start(machine, running)
	h.print(machine, biosStarts+biosGivesUp, "")

	machine = h.machineOf(t, slow)
	h.start(machine, running)
	slow.await(t, awaited)
	h.print(machine, biosStarts, kernelStarts)

	instance := h.start(h.machineOf(t, agent), running)
	agent.await(t, awaited)
	h.PatchStatus(instance, `{status: {conditions: [{type: AgentConnected, status: "True"}]}}`)

	assert.Equal(t, 1, zeros.status())
	assert.Contains(t, zeros.output(), "Failed: the machine runs, but its firmware finds nothing to boot on the disk: give --container-disk")
	assert.Zero(t, slow.status(), slow.output())
	assert.Regexp(t, `"signOfLife": "its serial console says .*Freeing unused kernel`, slow.output())
	assert.Zero(t, agent.status(), agent.output())
	assert.Contains(t, agent.output(), "the guest booted on a")
}

func (s site) smokeTest(t *testing.T) {
	assert.Contains(t, expect(t, s.Cluster, 1, "", "test"), "KubeVirt is not running")
	s.Serve(harness.VirtualMachine, harness.VirtualMachineInstance, migration)
	assert.Contains(t, expect(t, s.Cluster, 1, "", "test", "--image=fedora"), "the CDI stub moves no data")
	h := s.hypervisor()
	h.onlyAGuestPasses(t)

	abandoned := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: "keelson-test-old", Labels: map[string]string{"keelson.dev/test": "keelson-test-old"},
		Annotations: map[string]string{"keelson.dev/test-expires": "2020-01-01T00:00:00Z"},
	}}
	copied := abandoned.DeepCopy()
	copied.Name = "my-copy"
	s.Create(abandoned, copied)

	// Each run ends by waiting for its namespace to go, so they run side by side.
	passing, pinned, stuck := start(t, s.Cluster, "test", "--migrate", "-o", "json"), start(t, s.Cluster, "test", "--migrate"), start(t, s.Cluster, "test", "--container-disk=r.example/disk:1")

	machine := s.machineOf(t, passing)
	assert.Contains(t, jsonOf(t, machine), "cirros-container-disk-demo")
	instance := h.boot(machine, `{phase: Running, nodeName: a}`)
	moving := migration.Object(machine.GetNamespace(), machine.GetName())
	s.WaitExists(moving)
	s.PatchStatus(instance, `{status: {nodeName: b}}`)
	s.PatchStatus(moving, `{status: {phase: Succeeded}}`)

	h.boot(s.machineOf(t, pinned), `{phase: Running, nodeName: a, conditions: [{type: LiveMigratable, status: "False", message: "PVC is not shared"}]}`)

	s.PatchStatus(s.machineOf(t, stuck), `{status: {printableStatus: ErrorUnschedulable, conditions: [{type: PodScheduled, message: "\e[2Jno kvm"}]}}`)
	stuck.await(t, `waiting: the machine is ErrorUnschedulable: \x1b[2Jno kvm`)
	assert.Equal(t, 1, stuck.interrupt(t))
	assert.Regexp(t, "Failed: .*no kvm", stuck.output())
	assert.Equal(t, 1, pinned.status())
	assert.Contains(t, pinned.output(), "the machine cannot migrate: PVC is not shared")

	require.Zero(t, passing.status(), passing.output())
	var result struct {
		Passed           bool
		Node, MigratedTo string
	}
	require.NoError(t, json.Unmarshal([]byte(regexp.MustCompile(`(?ms)^\{.*`).FindString(passing.output())), &result))
	assert.Equal(t, []any{true, "a", "b"}, []any{result.Passed, result.Node, result.MigratedTo})

	s.WaitGone(abandoned)
	s.Poll("the namespace of the interrupted run to go", func() bool {
		var left corev1.NamespaceList
		s.List(&left, client.HasLabels{"keelson.dev/test"})
		return len(left.Items) == 1
	})
	s.AssertKept(copied)

	t.Log("A laptop whose clock is ahead takes no running test for an abandoned one.")
	const behind = -3 * time.Hour
	running := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: "keelson-test-now", Labels: map[string]string{"keelson.dev/test": "keelson-test-now"},
		Annotations: map[string]string{"keelson.dev/test-expires": time.Now().Add(behind + time.Hour).UTC().Format(time.RFC3339)},
	}}
	s.Create(running)
	defer s.Discard(running)
	run := start(t, s.Cluster, "test", "--timeout=15m", "--server="+serveWithClock(t, s.Cluster, behind))
	own := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.machineOf(t, run).GetNamespace()}}
	s.Get(own)
	assert.Equal(t, 1, run.interrupt(t))
	expiry, err := time.Parse(time.RFC3339, own.Annotations["keelson.dev/test-expires"])
	require.NoError(t, err)
	assert.WithinDuration(t, time.Now().Add(behind+15*time.Minute), expiry, time.Minute)
	s.AssertKept(running)
}
