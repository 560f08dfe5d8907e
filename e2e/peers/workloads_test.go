package peers

import (
	"fmt"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/conditions"
)

const imageName = "tiny"

// startRegistry runs e2e/cmd/disk-registry in the namespace, and returns its address.
func (s stack) startRegistry(namespace string) string {
	s.CreateYAML(fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: registry, namespace: %[1]s}
spec:
  selector: {matchLabels: {app: registry}}
  template:
    metadata: {labels: {app: registry}}
    spec:
      containers: [{name: registry, image: %[2]q, readinessProbe: {httpGet: {port: 5000, path: /v2/disk/manifests/latest}}}]
---
apiVersion: v1
kind: Service
metadata: {name: registry, namespace: %[1]s}
spec: {selector: {app: registry}, ports: [{port: 5000}]}`, namespace, s.DiskRegistryImage()))
	harness.WaitFor(s.Cluster, &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "registry"}},
		func(t *assert.CollectT, d *appsv1.Deployment) { assert.Positive(t, d.Status.ReadyReplicas) })
	return "registry." + namespace + ".svc:5000"
}

// withImage returns a patch that asks for the image, under the policy that can lose it. Its schedule comes
// once a year, so only the poll that follows the cron's creation can start an import.
func withImage(registry, cron string, minute int) string {
	return fmt.Sprintf(`{spec: {enableCommonBootImageImport: false, storageImport: {insecureRegistries: [%[1]q]},
  dataImportCronTemplates: [{metadata: {name: %[2]s}, spec: {schedule: "%[3]d 0 1 1 *", managedDataSource: %[4]s, retentionPolicy: None,
    template: {spec: {source: {registry: {url: "docker://%[1]s/disk:latest"}}, storage: %[5]s}}}}]}}`, registry, cron, minute, imageName, storage)
}

// storage names no modes, like the built-in images. CDI knows none for kind's provisioner, so they are those that HCO assumes.
const storage = `{resources: {requests: {storage: 64Mi}}}`

// claimSpec is for a plain claim, which must name its mode.
const claimSpec = `{accessModes: [ReadWriteOnce], resources: {requests: {storage: 64Mi}}}`

// waitImage waits until the cron has its import, and returns the PVC, the DataVolume and the DataSource.
func (s stack) waitImage(cronName string) []client.Object {
	cron := harness.WaitFor(s.Cluster, the.Cron(cronName), func(t *assert.CollectT, cron *cdiv1.DataImportCron) {
		assert.True(t, conditions.IsTrue(cron.Status.Conditions, cdiv1.ConditionUpToDate), "%+v", cron.Status)
	})
	source := harness.WaitFor(s.Cluster, the.DataSource(imageName), func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.Equal(t, cronName, source.Labels[cdiv1.LabelDataImportCron])
		assert.Equal(t, cron.Status.LastImportedPVC, source.Spec.Source.PVC)
		assert.True(t, conditions.IsTrue(source.Status.Conditions, cdiv1.ConditionReady))
	})
	imported := the.GoldenObject(cron.Status.LastImportedPVC.Name)
	parts := []client.Object{&corev1.PersistentVolumeClaim{ObjectMeta: imported}, &cdiv1.DataVolume{ObjectMeta: imported}, source}
	s.WaitExists(parts...)
	return parts
}

// cloneImage returns a finished DataVolume. It binds at once: KubeVirt would bind it with a pod that needs KVM.
func (s stack) cloneImage(namespace string) client.Object {
	volume := &cdiv1.DataVolume{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "root"}}
	s.CreateYAML(fmt.Sprintf(`
apiVersion: cdi.kubevirt.io/v1beta1
kind: DataVolume
metadata: {namespace: %s, name: %s, annotations: {%s: "true"}}
spec: {sourceRef: {kind: DataSource, namespace: %s, name: %s}, storage: %s}`,
		namespace, volume.Name, cdiv1.AnnotationImmediateBinding, the.GoldenNamespace().Name, imageName, storage))
	return harness.WaitFor(s.Cluster, volume, func(t *assert.CollectT, volume *cdiv1.DataVolume) {
		assert.Equal(t, cdiv1.DataVolumeSucceeded, volume.Status.Phase)
	})
}

// checkBytes compares the disk in a claim with the one that the registry serves.
func (s stack) checkBytes(t require.TestingT, claim client.Object) {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: claim.GetNamespace(), Name: "check-bytes"}}
	s.CreateYAML(fmt.Sprintf(`
apiVersion: v1
kind: Pod
metadata: {namespace: %s, name: %s}
spec:
  restartPolicy: Never
  containers: [{name: check, image: %q, args: [/volume/disk.img], volumeMounts: [{name: disk, mountPath: /volume}], terminationMessagePolicy: FallbackToLogsOnError}]
  volumes: [{name: disk, persistentVolumeClaim: {claimName: %s, readOnly: true}}]`, pod.Namespace, pod.Name, s.DiskRegistryImage(), claim.GetName()))
	harness.WaitFor(s.Cluster, pod, func(t *assert.CollectT, pod *corev1.Pod) {
		assert.Contains(t, []corev1.PodPhase{corev1.PodSucceeded, corev1.PodFailed}, pod.Status.Phase)
	})
	require.Equal(t, corev1.PodSucceeded, pod.Status.Phase, "%+v", pod.Status.ContainerStatuses)
	s.Delete(pod)
	s.WaitGone(pod)
}

// startVM creates a virtual machine with one volume, and waits for its launcher pod. Booting needs KVM, and is KubeVirt's job.
func (s stack) startVM(namespace, name, volume string) client.Object {
	vm := s.Decode(fmt.Sprintf(`
apiVersion: kubevirt.io/v1
kind: VirtualMachine
metadata: {namespace: %s, name: %s}
spec:
  runStrategy: Always
  template:
    spec:
      domain: {memory: {guest: 128Mi}, devices: {disks: [{name: root, disk: {bus: virtio}}]}}
      volumes: [{name: root, %s}]`, namespace, name, volume))[0]
	s.Create(vm)
	s.Eventually(func(t *assert.CollectT) {
		var pods corev1.PodList
		require.NoError(t, s.Client.List(s.Context(), &pods, client.InNamespace(namespace), client.MatchingLabels{"vm.kubevirt.io/name": name}))
		require.Len(t, pods.Items, 1)
		// KubeVirt also makes a pod whose only job is to have a volume bound.
		assert.NotContains(t, pods.Items[0].Annotations, "kubevirt.io/ephemeral-provisioning")
	})
	return vm
}
