// Package cdi_test tests the CDI stub by itself.
package cdi_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/ownership"
)

const (
	namespace = "default"

	hold    = `{metadata: {finalizers: [e2e.keelson.dev/hold]}}`
	letGo   = `{metadata: {finalizers: null}}`
	noClean = `{metadata: {labels: {cdi.kubevirt.io/dataImportCron.cleanup: null}}}`
)

// installed starts a cluster on which the stub is deployed.
func installed(t *testing.T, options ...harness.Option) (*harness.Cluster, *cdiv1.CDI) {
	t.Helper()
	c := harness.New(t, append(options, harness.Only(harness.CDI))...)
	return c, install(c)
}

func install(c *harness.Cluster) *cdiv1.CDI {
	cdi := newCDI("cdi")
	c.Create(cdi)
	waitCondition(c, cdi, "Available", "True", "DeployCompleted")
	return cdi
}

func newCDI(name string) *cdiv1.CDI {
	return &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{"app.kubernetes.io/part-of": "e2e"}}}
}

func named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name}
}

func oneGi() corev1.VolumeResourceRequirements {
	return corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}}
}

func claim(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{
		ObjectMeta: named(name),
		Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, Resources: oneGi(),
		},
	}
}

func volume(name string) *cdiv1.DataVolume {
	return &cdiv1.DataVolume{
		ObjectMeta: named(name),
		Spec: cdiv1.DataVolumeSpec{
			Source: &cdiv1.DataVolumeSource{Blank: &cdiv1.BlankSource{}}, Storage: &cdiv1.StorageSpec{Resources: oneGi()},
		},
	}
}

func dataSource(name string, source cdiv1.DataSourceSource) *cdiv1.DataSource {
	return &cdiv1.DataSource{ObjectMeta: named(name), Spec: cdiv1.DataSourceSpec{Source: source}}
}

func ref(name string) *cdiv1.Reference {
	return &cdiv1.Reference{Namespace: namespace, Name: name}
}

// newCron returns a cron, and the DataSource of the same name that it will create.
func newCron(name string, retention cdiv1.RetentionPolicy) (*cdiv1.DataImportCron, *cdiv1.DataSource) {
	cron := &cdiv1.DataImportCron{
		ObjectMeta: named(name),
		Spec: cdiv1.DataImportCronSpec{
			Schedule: "0 */12 * * *", ManagedDataSource: name, RetentionPolicy: retention,
			Template: cdiv1.DataVolumeTemplate{Spec: cdiv1.DataVolumeSpec{
				Source:  &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://registry.example/" + name + ":latest"}},
				Storage: &cdiv1.StorageSpec{Resources: oneGi()},
			}},
		},
	}
	return cron, dataSource(name, cdiv1.DataSourceSource{})
}

// goldenCron returns a cron as SSP makes it, which blocks no uninstall.
func goldenCron(name string) (*cdiv1.DataImportCron, *cdiv1.DataSource) {
	cron, source := newCron(name, cdiv1.RetainNone)
	cron.Labels = map[string]string{ownership.OwnerLabel: "ssp-operator"}
	ownership.Stamp("DataImportCron", cron)
	return cron, source
}

// waitCondition waits for a condition with the given status and reason, whose message holds every fragment.
func waitCondition(c *harness.Cluster, obj client.Object, conditionType string, status metav1.ConditionStatus, reason string, fragments ...string) {
	harness.WaitFor(c, obj, func(t *assert.CollectT, obj client.Object) {
		got := conditions.Find(conditionsOf(obj), conditionType)
		assert.Equal(t, status, got.Status, "%+v", got)
		assert.Equal(t, reason, got.Reason, "%+v", got)
		for _, fragment := range fragments {
			assert.Contains(t, got.Message, fragment)
		}
	})
}

func conditionsOf(obj client.Object) []api.Condition {
	switch obj := obj.(type) {
	case *cdiv1.CDI:
		return obj.Status.Conditions
	case *cdiv1.DataVolume:
		return obj.Status.Conditions
	case *cdiv1.DataSource:
		return obj.Status.Conditions
	case *cdiv1.DataImportCron:
		return obj.Status.Conditions
	}
	return nil
}

func waitServes(c *harness.Cluster, source *cdiv1.DataSource, pvc *corev1.PersistentVolumeClaim) {
	harness.WaitFor(c, source, func(t *assert.CollectT, source *cdiv1.DataSource) {
		assert.Equal(t, &cdiv1.Reference{Namespace: pvc.Namespace, Name: pvc.Name}, source.Status.Source.PVC)
		assert.True(t, conditions.IsTrue(source.Status.Conditions, "Ready"))
	})
}
