package harness

import (
	"cmp"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

// Guest describes a virtual machine. Its objects have the fields that KubeVirt was seen to give them.
type Guest struct {
	Namespace, Name, Node string
	GiB                   int
	// Local means that its disk is on its node alone, so that it cannot migrate.
	Local bool
	// Stuck means that its pod never starts, as with an image that cannot be pulled.
	Stuck bool
	// Eviction is LiveMigrate by default, and RunStrategy is Always. With the RunStrategy "-", it has no VirtualMachine.
	Eviction, RunStrategy string
}

// Launcher returns the image that a version of KubeVirt runs machines in.
func Launcher(version string) string { return "registry.example/virt-launcher:" + version }

func (g Guest) template() string {
	disk := `containerDisk: {image: "registry.example/disk:1", imagePullPolicy: IfNotPresent}`
	if g.Local {
		disk = `persistentVolumeClaim: {claimName: ` + g.Name + `}`
	}
	return fmt.Sprintf(`{architecture: amd64, evictionStrategy: %s, networks: [{name: default, pod: {}}], volumes: [{name: root, %s}],
  domain: {cpu: {cores: 1, maxSockets: 4, model: host-model, sockets: 1, threads: 1}, features: {acpi: {enabled: true}}, machine: {type: q35},
    devices: {disks: [{name: root, disk: {bus: virtio}}], interfaces: [{name: default, masquerade: {}}]}, memory: {guest: %dGi}, resources: {},
    firmware: {serial: 00000000-0000-4000-8000-000000000001, uuid: 00000000-0000-4000-8000-000000000002}}}`, cmp.Or(g.Eviction, "LiveMigrate"), disk, g.GiB)
}

// Definition returns its VirtualMachine.
func (g Guest) Definition() *unstructured.Unstructured {
	return withContent(VirtualMachine.Object(g.Namespace, g.Name), fmt.Sprintf(`{spec: {runStrategy: %s, template: {spec: %s}},
  status: {created: true, ready: true, printableStatus: Running, observedGeneration: 1, desiredGeneration: 1, conditions: %s}}`,
		cmp.Or(g.RunStrategy, "Always"), g.template(), g.conditions(true)))
}

// Instance returns its VirtualMachineInstance, running on a launcher.
func (g Guest) Instance(launcher string) *unstructured.Unstructured {
	instance := withContent(VirtualMachineInstance.Object(g.Namespace, g.Name), fmt.Sprintf(`{spec: %s, status: %s}`, g.template(), g.running(launcher, true)))
	instance.SetLabels(map[string]string{nodeNameLabel: g.Node})
	instance.SetAnnotations(map[string]string{"kubevirt.io/latest-observed-api-version": "v1", "kubevirt.io/nonroot": "true", "kubevirt.io/vm-generation": "1"})
	return instance
}

const nodeNameLabel = "kubevirt.io/nodeName"

func (g Guest) conditions(ready bool) string {
	migratable := `status: "True"`
	if g.Local {
		migratable = `status: "False", reason: DisksNotLiveMigratable, message: "cannot migrate VMI: PVC is not shared"`
	}
	return fmt.Sprintf(`[{type: Ready, status: %q, lastTransitionTime: "2027-01-01T00:00:00Z"}, {type: LiveMigratable, %s}, {type: StorageLiveMigratable, status: "True"}]`,
		map[bool]string{true: "True", false: "False"}[ready], migratable)
}

func (g Guest) running(launcher string, ready bool) string {
	return fmt.Sprintf(`{phase: Running, nodeName: %s, launcherContainerImageVersion: %q, conditions: %s,
  currentCPUTopology: {cores: 1, sockets: 1, threads: 1}, machine: {type: pc-q35-10.0}, memory: {guestAtBoot: 1Gi, guestCurrent: 1Gi, guestRequested: 1Gi},
  interfaces: [{name: default, infoSource: domain, ipAddress: 192.0.2.1, ipAddresses: [192.0.2.1], linkState: up, mac: "02:00:00:00:00:01", queueCount: 1}],
  phaseTransitionTimestamps: [{phase: Pending, phaseTransitionTimestamp: "2027-01-01T00:00:00Z"}, {phase: Scheduling, phaseTransitionTimestamp: "2027-01-01T00:00:00Z"},
    {phase: Scheduled, phaseTransitionTimestamp: "2027-01-01T00:00:00Z"}, {phase: Running, phaseTransitionTimestamp: "2027-01-01T00:00:00Z"}],
  migrationMethod: BlockMigration, migrationTransport: Unix, qosClass: Burstable, runtimeUser: 107, volumeStatus: [{name: root, target: vda}]}`,
		g.Node, launcher, g.conditions(ready))
}

func withContent(obj *unstructured.Unstructured, content string) *unstructured.Unstructured {
	var fields map[string]any
	if err := yaml.Unmarshal([]byte(content), &fields); err != nil {
		panic(err)
	}
	obj.Object["spec"], obj.Object["status"] = fields["spec"], fields["status"]
	return obj
}

// Pod returns the one that runs an instance of it.
func (g Guest) Pod(instance metav1.Object) *corev1.Pod {
	memory := corev1.ResourceList{corev1.ResourceMemory: resource.MustParse(fmt.Sprint(g.GiB, "Gi"))}
	pod := &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: g.Namespace, GenerateName: "virt-launcher-" + g.Name + "-", Labels: map[string]string{"kubevirt.io": "virt-launcher"},
			OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(instance, VirtualMachineInstance.GroupVersionKind)},
		},
		Spec: corev1.PodSpec{
			NodeName: g.Node, NodeSelector: map[string]string{schedulableLabel: "true"},
			Containers: []corev1.Container{{Name: "compute", Image: Launcher(KubeVirtVersion), Resources: corev1.ResourceRequirements{Requests: memory}}},
		},
	}
	for _, name := range []string{"private", "public", "sockets", "libvirt-runtime", "ephemeral-disks", "container-disks", "hotplug-disks"} {
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: name, VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}})
		pod.Spec.Containers[0].VolumeMounts = append(pod.Spec.Containers[0].VolumeMounts, corev1.VolumeMount{Name: name, MountPath: "/var/run/kubevirt/" + name})
	}
	if g.Local {
		claim := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: g.Name}
		pod.Spec.Volumes = append(pod.Spec.Volumes, corev1.Volume{Name: "root", VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: claim}})
	}
	return pod
}

const schedulableLabel = "kubevirt.io/schedulable"

// Host returns a Node that is ready, and on which virt-handler runs.
func Host(name string, memoryGiB int) *corev1.Node {
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
			"node-role.kubernetes.io/worker": "", corev1.LabelHostname: name, corev1.LabelArchStable: "amd64", schedulableLabel: "true",
		}},
		Status: corev1.NodeStatus{
			Conditions: []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue}},
			Allocatable: corev1.ResourceList{
				corev1.ResourceMemory: resource.MustParse(fmt.Sprint(memoryGiB, "Gi")), corev1.ResourcePods: resource.MustParse("250"),
				"devices.kubevirt.io/kvm": resource.MustParse("1k"),
			},
		},
	}
}
