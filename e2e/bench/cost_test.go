package bench

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

func TestInstall(t *testing.T) {
	m := newMeter(t)
	m.Settle()
	mark := m.Mark()
	installs, uninstalls := []time.Duration{m.install(the.HyperConverged())}, []time.Duration{}
	m.report("Writes to install", "%s", m.writesSince(mark))

	mark = m.Mark()
	m.report("Memory at rest", "%s", m.memory())
	m.report("Writes at rest", "%s", m.writesSince(mark))
	m.restart()
	m.report("Writes after a restart", "%s", m.writesSince(mark))

	mark = m.Mark()
	m.Patch(the.CDI(), `{spec: {priorityClass: by-hand}}`)
	m.report("Writes to repair an edit of CDI's spec", "%s", m.writesSince(mark))
	mark = m.Mark()
	m.Patch(the.DataSource("rhel9"),
		`{metadata: {labels: {app.kubernetes.io/component: by-hand}}}`)
	m.report("Writes to repair a DataSource's label", "%s", m.writesSince(mark))

	for range 11 {
		uninstalls = append(uninstalls, m.uninstall())
		m.Settle()
		installs = append(installs, m.install(the.HyperConverged()))
		m.Settle()
	}
	m.report("Create to Available, the first time", "%s", installs[0])
	m.report("Create to Available again", "%s", spread(installs[1:]))
	m.report("Uninstall", "%s", spread(uninstalls))
}

func TestForeignObjects(t *testing.T) {
	m := newMeter(t)
	m.install(the.HyperConverged())
	m.restart()
	m.report("Memory after a restart", "%s", m.memory())
	namespace, made := m.Namespace(), 0
	for _, count := range []int{5_000, 50_000} {
		m.createMany(made, count, func(name string, i int) client.Object {
			named := metav1.ObjectMeta{Namespace: namespace, Name: name}
			return []client.Object{
				&rbacv1.Role{ObjectMeta: named}, &networkingv1.NetworkPolicy{ObjectMeta: named}, &corev1.Secret{ObjectMeta: named},
				&rbacv1.RoleBinding{ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name}},
				&corev1.PersistentVolumeClaim{ObjectMeta: named, Spec: corev1.PersistentVolumeClaimSpec{
					AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, Resources: oneGi,
				}},
			}[i%5]
		})
		made = count
		m.restart()
		m.report(fmt.Sprintf("The same with %d foreign objects", count), "%s", m.memory())
	}
}

func TestGoldenImages(t *testing.T) {
	m := newMeter(t)
	for _, count := range []int{100, 1000} {
		hc := the.HyperConverged()
		for i := range count {
			name := fmt.Sprint("image-", i)
			hc.Spec.DataImportCronTemplates = append(hc.Spec.DataImportCronTemplates, hcov1.DataImportCronTemplate{
				ObjectMeta: api.ObjectMeta{Name: name},
				Spec: &cdiv1.DataImportCronSpec{Schedule: "@daily", ManagedDataSource: name, Template: cdiv1.DataVolumeTemplate{
					Spec: volumeOf(cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://mirror.example/" + name}}),
				}},
			})
		}
		took := m.install(hc)
		m.waitIdle()
		m.Get(hc)
		status, err := json.Marshal(hc.Status)
		require.NoError(t, err)
		memory := m.memory()
		m.report(fmt.Sprintf("%d golden images", count), "Available in %s, uninstalled in %s; %s; a status of %d KiB", took, m.uninstall(), memory, len(status)>>10)
	}
}

func TestTheUninstallGuard(t *testing.T) {
	m := newMeter(t, harness.NoWebhooks())
	m.install(the.HyperConverged())
	m.Stop(harness.CDI) // Or the time would go into making their claims.
	namespace, made := m.Namespace(), 0
	for _, count := range []int{1_000, 10_000} {
		m.createMany(made, count, func(name string, _ int) client.Object {
			return &cdiv1.DataVolume{
				ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}, Spec: volumeOf(cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://mirror.example/a"}}),
			}
		})
		made = count
		took := m.timeUntil(func() { m.Delete(the.HyperConverged()) }, func(hc *hcov1.HyperConverged) bool {
			return hc != nil && meta.IsStatusConditionFalse(hc.Status.Conditions, hcov1.ConditionReconcileComplete)
		})
		m.report(fmt.Sprintf("%d DataVolumes", count), "the guard answers in %s; %s", took, m.memory(harness.HCO))
		m.Patch(the.HyperConverged(), `{metadata: {annotations: {`+hcov1.AnnotationAbandonUninstall+`: "true"}}}`)
		m.WaitGone(the.HyperConverged())
		m.install(the.HyperConverged())
	}
}

func TestNodes(t *testing.T) {
	m := newMeter(t, harness.Stopped(harness.HCO))
	made := 0
	for _, count := range []int{500, 5_000} {
		m.createMany(made, count, func(name string, _ int) client.Object {
			return &corev1.Node{
				ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
					"node-role.kubernetes.io/worker": "", corev1.LabelHostname: name, corev1.LabelArchStable: "amd64", corev1.LabelOSStable: "linux",
				}},
				Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: "amd64"}},
			}
		})
		made = count
		m.Start(harness.HCO)
		took := m.install(the.HyperConverged())
		m.report(fmt.Sprintf("%d Nodes", count), "Available in %s; %s", took, m.memory(harness.HCO))
		m.uninstall()
		m.Stop(harness.HCO)
	}
}

var oneGi = corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}}

func volumeOf(source cdiv1.DataVolumeSource) cdiv1.DataVolumeSpec {
	return cdiv1.DataVolumeSpec{Source: &source, Storage: &cdiv1.StorageSpec{Resources: oneGi}}
}
