package bench

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
)

func TestGoldenImages(t *testing.T) {
	tb := newTable(t)
	for _, count := range []int{30, 300, 1000} {
		for _, b := range builds {
			tb.onNewCluster(b, func(m meter) {
				m.start()
				with, before := fmt.Sprintf("%d images", count), m.cpu(harness.HCO)
				m.report(with+": seconds to Available", m.install(withImages(count, "@daily")))
				m.waitIdle()
				m.report(with+": CPU seconds of HCO", m.cpu(harness.HCO)-before)
				m.reportMemory(with, harness.Operators...)
				m.report(with+": seconds to repair a Role", m.repairRole())

				m.Settle()
				hc, first := the.HyperConverged(), the.Cron("image-0")
				m.Get(hc)
				m.timeUntil(first, func() {
					edited := hc.DeepCopy()
					edited.Spec.DataImportCronTemplates = withImages(count, "@weekly").Spec.DataImportCronTemplates
					require.NoError(m.t, m.Client.Patch(m.t.Context(), edited, client.MergeFrom(hc)))
				}, func(cron *unstructured.Unstructured) bool { return cron == nil })
				m.report(with+": the same while every cron is being replaced", m.repairRole())
			})
		}
	}
}

func withImages(count int, schedule string) *hcov1.HyperConverged {
	hc := the.HyperConverged()
	for i := range count {
		name := fmt.Sprint("image-", i)
		hc.Spec.DataImportCronTemplates = append(hc.Spec.DataImportCronTemplates, hcov1.DataImportCronTemplate{
			ObjectMeta: api.ObjectMeta{Name: name},
			Spec:       &cdiv1.DataImportCronSpec{Schedule: schedule, ManagedDataSource: name, Template: cdiv1.DataVolumeTemplate{Spec: importOf(name)}},
		})
	}
	return hc
}

// TestABusyCluster edits as many objects in each second at every size.
func TestABusyCluster(t *testing.T) {
	tb := newTable(t)
	for _, b := range builds {
		tb.onNewCluster(b, func(m meter) {
			m.start()
			m.install(the.HyperConverged())
			made := 0
			for _, nodes := range []int{50, 5_000} {
				m.createMany(made, nodes, node)
				m.createMany(2*made, 2*nodes, namespace)
				m.createMany(10*made, 10*nodes, machine)
				made, m.build = nodes, fmt.Sprintf("%s, %d Nodes", b.name, nodes)
				m.waitIdle()
				m.churn("Namespaces and VMs in change", func(i int) []client.Object {
					return []client.Object{namespace(numbered(i%(2*nodes)), 0), machine(numbered(i%(10*nodes)), 0)}
				})
				m.churn("Nodes too", func(i int) []client.Object {
					return []client.Object{namespace(numbered(i%(2*nodes)), 0), machine(numbered(i%(10*nodes)), 0), node(numbered(i%nodes), 0)}
				})
			}
		})
	}
}

// churn annotates the objects of 20 numbers each second, for half a minute.
func (m meter) churn(what string, objects func(i int) []client.Object) {
	m.Settle()
	before := m.cpu(measured...)
	requests := m.CostOf(func() {
		ticks := time.Tick(time.Second / 20)
		for i := range 600 {
			<-ticks
			for _, obj := range objects(i) {
				m.Patch(obj, fmt.Sprintf(`{metadata: {annotations: {example.com/heartbeat: "%d"}}}`, time.Now().UnixNano()))
			}
		}
		m.report(what+": CPU seconds", m.cpu(measured...)-before)
		for _, op := range measured {
			m.report(what+": MiB of "+op.Name(), m.memory(op))
		}
	})
	m.reportCount(what+": requests", requests.Where(harness.IsWork))
}

// node has as many labels as one that KubeVirt has described.
func node(name string, _ int) client.Object {
	all := map[string]string{"node-role.kubernetes.io/worker": "", corev1.LabelHostname: name, corev1.LabelArchStable: "amd64", corev1.LabelOSStable: "linux"}
	for i := range 100 {
		all[fmt.Sprint("cpu-feature.node.kubevirt.io/feature-", i)] = "true"
	}
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: all}, Status: corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: "amd64"}}}
}

func namespace(name string, _ int) client.Object {
	return &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

func machine(name string, _ int) client.Object {
	return harness.VirtualMachine.Object(metav1.NamespaceDefault, name)
}

func TestForeignObjects(t *testing.T) {
	newTable(t).onNewCluster(current, func(m meter) {
		m.start()
		m.install(the.HyperConverged())
		tenant, made := m.Namespace(), 0
		for _, count := range []int{0, 50_000} {
			m.createMany(made, count, func(name string, i int) client.Object {
				named := metav1.ObjectMeta{Namespace: tenant, Name: name}
				return []client.Object{
					&rbacv1.Role{ObjectMeta: named}, &networkingv1.NetworkPolicy{ObjectMeta: named}, &corev1.Secret{ObjectMeta: named},
					&rbacv1.RoleBinding{ObjectMeta: named, RoleRef: rbacv1.RoleRef{Kind: "Role", Name: name}},
					&corev1.PersistentVolumeClaim{ObjectMeta: named, Spec: corev1.PersistentVolumeClaimSpec{
						AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, Resources: oneGi,
					}},
				}[i%5]
			})
			made, m.build = count, fmt.Sprintf("%d foreign objects", count)
			m.restart()
			m.reportMemory("After a restart", harness.Operators...)
		}
	})
}

func TestTheUninstallGuard(t *testing.T) {
	newTable(t).onNewCluster(current, func(m meter) {
		m.start()
		m.install(the.HyperConverged())
		m.Stop(harness.CDI) // Or the time would go into making their claims.
		tenant := m.Namespace()
		m.createMany(0, 10_000, func(name string, _ int) client.Object {
			return &cdiv1.DataVolume{ObjectMeta: metav1.ObjectMeta{Namespace: tenant, Name: name}, Spec: importOf(name)}
		})
		start := time.Now()
		require.ErrorContains(m.t, m.Client.Delete(m.t.Context(), the.HyperConverged()), "DataVolume")
		m.report("10,000 DataVolumes: seconds until the uninstall is refused", time.Since(start).Seconds())
		m.reportMemory("10,000 DataVolumes", harness.HCO)
	})
}

var oneGi = corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}}

func importOf(image string) cdiv1.DataVolumeSpec {
	return cdiv1.DataVolumeSpec{
		Source:  &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://mirror.example/" + image}},
		Storage: &cdiv1.StorageSpec{Resources: oneGi},
	}
}
