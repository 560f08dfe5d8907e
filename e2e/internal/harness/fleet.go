package harness

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Fleet plays what runs machines, as that was recorded: KubeVirt's programs but for its operator, the scheduler, the kubelets and
// the collector of pods. So a dead node changes no machine's phase, and nothing restarts until its pods are gone.
type Fleet struct {
	c *Cluster
	// Namespace holds the machines.
	Namespace string
	// Flags have the plugin reach virt-api too.
	Flags    []string
	handlers *appsv1.DaemonSet
	webhook  client.Object

	mu     sync.Mutex
	guests map[string]*Guest
	// stalled and failing are the machines whose migrations never end, and whose migrations fail.
	stalled, failing map[string]bool
	// launcher is the image that a new pod gets. With updating, machines on another are migrated.
	launcher string
	updating bool
}

// ServeFleet needs KubeVirt's kinds, and takes the namespace of its pods.
func (s Sandbox) ServeFleet(home string) *Fleet {
	c := s.c
	c.t.Helper()
	f := &Fleet{
		c: c, Namespace: c.Namespace(), launcher: Launcher(KubeVirtVersion),
		guests: map[string]*Guest{}, stalled: map[string]bool{}, failing: map[string]bool{},
	}
	for _, namespace := range []string{home, f.Namespace} {
		c.WaitExists(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "default"}})
	}
	f.handlers = &appsv1.DaemonSet{ObjectMeta: metav1.ObjectMeta{Namespace: home, Name: "virt-handler"}}
	c.CreateYAML(ownWorkload("DaemonSet", home, "virt-handler", "kubevirt.io", "[]") + "\n---\n" +
		ownWorkload("Deployment", home, "virt-controller", "kubevirt.io", fmt.Sprintf("[--launcher-image, %q]", f.launcher)) + "\n---\n" +
		ownWorkload("Deployment", home, "virt-template", "app.kubernetes.io/name", "[]"))
	c.Get(f.handlers)
	f.serveAPI()

	ctx, stop := context.WithCancel(c.ctx)
	var playing sync.WaitGroup
	playing.Go(func() { wait.UntilWithContext(ctx, f.play, tick) })
	c.t.Cleanup(func() {
		stop()
		playing.Wait()
	})
	return f
}

func ownWorkload(kind, namespace, name, label, args string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: %s, metadata: {namespace: %s, name: %s, labels: {app.kubernetes.io/managed-by: virt-operator}},
  spec: {selector: {matchLabels: {%s: %[3]s}}, template: {metadata: {labels: {%[4]s: %[3]s}}, spec: {containers: [{name: main, image: none, args: %[5]s}]}}}}`,
		kind, namespace, name, label, args)
}

// AddNode adds one with virt-handler.
func (f *Fleet) AddNode(name string, memoryGiB int) {
	f.c.t.Helper()
	f.c.Create(Host(name, memoryGiB))
	f.c.Patch(nodeNamed(name), `{spec: {taints: null}}`) // The API server gives a new one the taint not-ready.
	f.StartHandler(name)
}

func nodeNamed(name string) *corev1.Node {
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

// Handler names virt-handler's pod on a node.
func (f *Fleet) Handler(node string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: f.handlers.Namespace, Name: "virt-handler-" + node}}
}

// StartHandler makes that pod, and has it ready.
func (f *Fleet) StartHandler(node string) {
	f.c.t.Helper()
	pod := f.Handler(node)
	pod.Labels, pod.Spec = f.handlers.Spec.Template.Labels, *f.handlers.Spec.Template.Spec.DeepCopy()
	pod.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(f.handlers, appsv1.SchemeGroupVersion.WithKind("DaemonSet"))}
	pod.Spec.NodeName = node
	f.c.Create(pod)
	f.c.PatchStatus(pod, `{status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`)
}

// PowerOff silences a node, and says so as Kubernetes does a minute later.
func (f *Fleet) PowerOff(node string) { f.setReady(node, corev1.ConditionUnknown) }

// PowerOn has it report again.
func (f *Fleet) PowerOn(node string) { f.setReady(node, corev1.ConditionTrue) }

func (f *Fleet) setReady(node string, status corev1.ConditionStatus) {
	f.c.t.Helper()
	since := time.Now().Add(-time.Minute).UTC().Format(time.RFC3339)
	f.c.PatchStatus(nodeNamed(node), fmt.Sprintf(`{status: {conditions: [{type: Ready, status: %q, lastTransitionTime: %q}]}}`, status, since))
}

// Start starts machines on the nodes that they name, and waits until they run.
func (f *Fleet) Start(guests ...Guest) {
	f.c.t.Helper()
	for _, g := range guests {
		g.Namespace = f.Namespace
		if g.Local {
			f.c.CreateYAML(fmt.Sprintf(`{apiVersion: v1, kind: PersistentVolume, metadata: {name: %[2]s},
  spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1Gi}, local: {path: /disk},
    nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [%[3]s]}]}]}}}}
---
{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {namespace: %[1]s, name: %[2]s},
  spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}, volumeName: %[2]s}}`, g.Namespace, g.Name, g.Node))
		}
		var definition *unstructured.Unstructured
		if g.RunStrategy != "-" {
			definition = g.Definition()
			f.c.Create(definition)
		}
		f.locked(func() {
			f.guests[g.Name] = &g
			require.NoError(f.c.t, f.createInstance(f.c.ctx, &g, definition))
		})
	}
	for _, g := range guests {
		if !g.Stuck {
			f.WaitRunning(g.Name, g.Node)
		}
	}
}

func (f *Fleet) locked(change func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	change()
}

// Stall keeps a machine's migrations from ending, or lets them.
func (f *Fleet) Stall(name string, stalled bool) { f.locked(func() { f.stalled[name] = stalled }) }

// Fail has the update of a machine fail. It needs the kind of migrations.
func (f *Fleet) Fail(name string) { f.locked(func() { f.failing[name] = true }) }

// Upgrade gives virt-controller the launcher of a version. It notices the outdated machines only when [Fleet.Update] is called.
func (f *Fleet) Upgrade(version string) {
	f.c.t.Helper()
	f.locked(func() { f.launcher, f.updating = Launcher(version), false })
	f.c.Patch(&appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: f.handlers.Namespace, Name: "virt-controller"}},
		fmt.Sprintf(`{spec: {template: {spec: {containers: [{name: main, image: none, args: [--launcher-image, %q]}]}}}}`, Launcher(version)))
}

// Update labels the outdated machines, and migrates those that can.
func (f *Fleet) Update() { f.locked(func() { f.updating = true }) }

// WaitRunning waits until a machine runs on a node, and returns the UID of its instance. That stands for the guest's boot ID.
func (f *Fleet) WaitRunning(name, node string) types.UID {
	f.c.t.Helper()
	var uid types.UID
	f.c.Eventually(func(t *assert.CollectT) {
		instance := VirtualMachineInstance.Object(f.Namespace, name)
		if assert.NoError(t, f.c.Client.Get(f.c.ctx, client.ObjectKeyFromObject(instance), instance)) {
			assert.Equal(t, [2]string{"Running", node}, [2]string{statusOf(instance, "phase"), statusOf(instance, "nodeName")}, name)
			uid = instance.GetUID()
		}
	})
	return uid
}

func statusOf(obj *unstructured.Unstructured, path ...string) string {
	value, _, _ := unstructured.NestedString(obj.Object, append([]string{"status"}, path...)...)
	return value
}
