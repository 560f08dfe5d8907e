// Package ssp_test runs the SSP operator beside the CDI stub, with no HCO.
package ssp_test

import (
	"encoding/json"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const (
	golden = "kubevirt-os-images"

	ownerLabel     = "keelson.dev/owner"
	managedByLabel = "app.kubernetes.io/managed-by"
	cronLabel      = "cdi.kubevirt.io/dataImportCron"
	cleanupLabel   = "cdi.kubevirt.io/dataImportCron.cleanup"

	// The roles and their binding, the network policies, and the DataSources.
	objectsWithoutCrons = 3 + 6 + 14
)

type template = sspv1.DataImportCronTemplate

// newCluster returns a cluster on which CDI is deployed.
func newCluster(t *testing.T, options ...harness.Option) *harness.Cluster {
	t.Helper()
	c := harness.New(t, append(options, harness.Only(harness.SSP, harness.CDI))...)
	c.DefaultStorageClass("standard")
	installCDI(c)
	return c
}

func installCDI(c *harness.Cluster) {
	cdi := &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: "cdi"}}
	c.Create(cdi)
	harness.WaitFor(c, cdi, func(t *assert.CollectT, cdi *cdiv1.CDI) {
		assert.Equal(t, api.PhaseDeployed, cdi.Status.Phase)
	})
}

func newSSP(templates ...template) *sspv1.SSP {
	return &sspv1.SSP{
		ObjectMeta: metav1.ObjectMeta{Namespace: harness.OperatorNamespace, Name: "ssp"},
		Spec: sspv1.SSPSpec{
			CommonTemplates: sspv1.CommonTemplates{Namespace: harness.OperatorNamespace, DataImportCronTemplates: templates},
			Cluster:         &sspv1.Cluster{ControlPlaneArchitectures: []string{"amd64"}},
		},
	}
}

func deploy(c *harness.Cluster, templates ...template) *sspv1.SSP {
	ssp := newSSP(templates...)
	c.Create(ssp)
	waitHealthy(c, ssp)
	return ssp
}

// newTemplate asks for the cron <dataSource>-cron, under the retention policy that can lose data.
func newTemplate(dataSource string) template {
	return template{
		ObjectMeta: api.ObjectMeta{Name: dataSource + "-cron"},
		Spec: cdiv1.DataImportCronSpec{
			Schedule:          "0 0 * * *",
			ManagedDataSource: dataSource,
			RetentionPolicy:   cdiv1.RetainNone,
			Template: cdiv1.DataVolumeTemplate{Spec: cdiv1.DataVolumeSpec{
				Source: &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://registry.example/" + dataSource}},
				PVC:    &newPVC("").Spec,
			}},
		},
	}
}

func setTemplates(t *testing.T, c *harness.Cluster, ssp *sspv1.SSP, templates ...template) {
	t.Helper()
	encoded, err := json.Marshal(templates)
	require.NoError(t, err)
	c.Patch(ssp, fmt.Sprintf(`{"spec": {"commonTemplates": {"dataImportCronTemplates": %s}}}`, encoded))
}

func waitHealthy(c *harness.Cluster, ssp *sspv1.SSP) {
	harness.WaitFor(c, ssp, func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Equal(t, ssp.Generation, ssp.Status.ObservedGeneration)
		assert.Equal(t, api.PhaseDeployed, ssp.Status.Phase)
		assert.True(t, isAvailable(ssp), "%+v", ssp.Status)
		for _, trouble := range []string{conditions.Progressing, conditions.Degraded, conditions.OwnershipContested} {
			condition := conditions.Find(ssp.Status.Conditions, trouble)
			assert.Equal(t, metav1.ConditionFalse, condition.Status, "%+v", condition)
		}
	})
}

// waitReason waits until a condition about the current generation has the reason, and mentions all the words.
func waitReason(c *harness.Cluster, ssp *sspv1.SSP, conditionType, reason string, words ...string) {
	harness.WaitFor(c, ssp, func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Equal(t, ssp.Generation, ssp.Status.ObservedGeneration)
		condition := conditions.Find(ssp.Status.Conditions, conditionType)
		assert.Equal(t, reason, condition.Reason)
		for _, word := range words {
			assert.Contains(t, condition.Message, word)
		}
	})
}

func isAvailable(ssp *sspv1.SSP) bool {
	return conditions.IsTrue(ssp.Status.Conditions, conditions.Available)
}

func statusWrites(c *harness.Cluster, since harness.Mark) harness.Entries {
	return c.WritesSince(since).By(harness.SSP).Where(func(e harness.Entry) bool { return e.Subresource == "status" })
}

// owned lists what bears the operator's label, but for the namespace.
func owned(c *harness.Cluster) []metav1.PartialObjectMetadata {
	var all []metav1.PartialObjectMetadata
	for _, kind := range []metav1.TypeMeta{
		{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "Role"},
		{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "RoleBinding"},
		{APIVersion: "rbac.authorization.k8s.io/v1", Kind: "ClusterRole"},
		{APIVersion: "networking.k8s.io/v1", Kind: "NetworkPolicy"},
		{APIVersion: "cdi.kubevirt.io/v1beta1", Kind: "DataSource"},
		{APIVersion: "cdi.kubevirt.io/v1beta1", Kind: "DataImportCron"},
	} {
		list := &metav1.PartialObjectMetadataList{TypeMeta: metav1.TypeMeta{APIVersion: kind.APIVersion, Kind: kind.Kind + "List"}}
		c.List(list, client.MatchingLabels{ownerLabel: "ssp-operator"})
		for _, obj := range list.Items {
			obj.TypeMeta = kind
			all = append(all, obj)
		}
	}
	return all
}

func waitReplaced(c *harness.Cluster, obj client.Object) {
	uid := obj.GetUID()
	harness.WaitFor(c, obj, func(t *assert.CollectT, obj client.Object) { assert.NotEqual(t, uid, obj.GetUID()) })
}

func viewRole() *rbacv1.Role {
	return &rbacv1.Role{ObjectMeta: the.GoldenObject("os-images.kubevirt.io:view")}
}

func viewBinding() *rbacv1.RoleBinding { return &rbacv1.RoleBinding{ObjectMeta: viewRole().ObjectMeta} }

func metricsPolicy() *networkingv1.NetworkPolicy {
	return &networkingv1.NetworkPolicy{ObjectMeta: the.GoldenObject("ssp-operator-allow-ingress-to-importer-metrics")}
}

func newPVC(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: the.GoldenObject(name), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
		Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}},
	}}
}
