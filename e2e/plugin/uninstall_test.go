package plugin

import (
	"fmt"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
)

const usersData = `
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: own, namespace: kubevirt-os-images}
spec: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}
---
{apiVersion: v1, kind: Secret, metadata: {name: pull-secret, namespace: kubevirt-os-images}}`

func dataVolume(name string) string {
	return `{apiVersion: cdi.kubevirt.io/v1beta1, kind: DataVolume, metadata: {name: ` + name + `, namespace: kubevirt-os-images},
  spec: {source: {blank: {}}, pvc: {accessModes: [ReadWriteOnce], storageClassName: "", resources: {requests: {storage: 1Gi}}}}}`
}

func claim(name string) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: the.GoldenObject(name)}
}

func TestUninstall(t *testing.T) {
	harness.NeedsSandbox(t, "it deletes the operators' namespace")
	c := harness.New(t)
	install(t, c)
	kept := c.CreateYAML(usersData)
	addWorkloads := func() {
		for _, name := range []string{"own", "made"} {
			c.CreateYAML(dataVolume(name))
			harness.WaitFor(c, claim(name), func(t *assert.CollectT, pvc *corev1.PersistentVolumeClaim) { assert.NotEmpty(t, pvc.OwnerReferences) })
		}
	}
	assertOnlyUsersDataIsLeft := func() {
		c.AssertNothingLeft()
		c.WaitGone(claim("made"))
		for _, obj := range kept {
			c.Get(obj)
			assert.Nil(t, obj.GetDeletionTimestamp())
			assert.Empty(t, obj.GetOwnerReferences())
		}
	}

	t.Log("a dry run, no answer and a refusal change nothing")
	plan := expect(t, c, 0, "", "uninstall", "--dry-run")
	assert.Contains(t, plan, "delete HyperConverged")
	assert.Contains(t, plan, "It holds:\n  PersistentVolumeClaim kubevirt-os-images/own\n  Secret kubevirt-os-images/pull-secret\n")
	assert.Contains(t, expect(t, c, 1, "", "uninstall"), "nothing was changed")
	assert.Contains(t, expect(t, c, 1, "", "uninstall", "--yes", "-n", "default"), "give -n "+harness.OperatorNamespace)
	addWorkloads()
	assert.Contains(t, expect(t, c, 1, "", "uninstall", "--yes"), "workloads exist: DataVolume kubevirt-os-images/made")
	expect(t, c, 0, "", "status")

	t.Log("running operators do the work")
	assert.Contains(t, expect(t, c, 0, "yes\n", "uninstall", "--remove-workloads"), "DESTROYED")
	assertOnlyUsersDataIsLeft()

	t.Log("with hco-operator dead, the plugin takes its label off the namespace")
	c.Serve(harness.ServiceMonitor, harness.OpenShiftClusterVersion)
	install(t, c)
	const label = "openshift.io/cluster-monitoring"
	namespace := harness.WaitFor(c, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: harness.OperatorNamespace}},
		func(t *assert.CollectT, namespace *corev1.Namespace) { assert.Contains(t, namespace.Labels, label) })
	c.Stop(harness.HCO)
	expect(t, c, 0, "", "uninstall", "--yes")
	assertOnlyUsersDataIsLeft()
	c.Get(namespace)
	assert.NotContains(t, namespace.Labels, label)
	c.Start(harness.HCO)

	t.Log("with the operators dead, their namespace and a CRD terminating, only another's finalizer holds it up")
	install(t, c)
	c.Serve(harness.VirtualMachine)
	addWorkloads()
	ssp := the.SSP()
	c.Patch(ssp, `{metadata: {finalizers: [ssp.kubevirt.io/finalizer, example.com/hold]}}`)
	c.Settle()
	for _, op := range harness.Operators {
		c.Stop(op)
	}
	c.Delete(namespace)
	c.Delete(the.CRD(cdiv1.CDICRDName))
	throughProxy, lists := countLists(t, c)
	held := start(t, c, "uninstall", "--yes", "--remove-workloads", throughProxy)
	held.await(t, "waiting: SSP kubevirt-hyperconverged/"+hcov1.SSPName+" is still there, held by the finalizers example.com/hold")
	var listed int64
	var quietSince time.Time
	c.Poll("two seconds in which it only watches", func() bool {
		if now := lists.Load(); now != listed {
			listed, quietSince = now, time.Now()
		}
		return listed > 0 && time.Since(quietSince) > 2*time.Second
	})
	assert.Equal(t, 1, held.interrupt(t))
	assert.Contains(t, held.output(), "Still to do:\n  wait for SSP kubevirt-hyperconverged/"+hcov1.SSPName+", held by the finalizers example.com/hold\n")
	c.Get(ssp)
	assert.Equal(t, []string{"example.com/hold"}, ssp.Finalizers)
	c.Patch(ssp, `{metadata: {finalizers: null}}`)
	expect(t, c, 0, "", "uninstall", "--yes")
	c.WaitGone(namespace, harness.Webhooks(harness.HCO), harness.Webhooks(harness.SSP), harness.Webhooks(harness.CDI))
	assertOnlyUsersDataIsLeft()

	assert.Contains(t, expect(t, c, 0, "", "uninstall"), "Nothing of the stack is left")
	assert.Contains(t, expect(t, c, 0, "", "uninstall", "--yes", "--delete-golden-namespace"), "Secret kubevirt-os-images/pull-secret")
	c.WaitGone(kept[0], kept[1])
}

func TestUninstallLeavesAUsersOwnCDIUntilTheyDeleteIt(t *testing.T) {
	harness.NeedsSandbox(t, "it needs the other operators never to have been installed")
	c := harness.New(t, harness.Only(harness.CDI))
	cdi := &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: "theirs"}}
	volumes := the.CRD(cdiv1.DataVolumeCRDName)
	c.Create(cdi)
	c.WaitExists(volumes)
	assert.Contains(t, expect(t, c, 0, "", "uninstall", "--yes"), "left alone:\n  CDI theirs")
	c.Get(volumes)
	assert.Nil(t, volumes.DeletionTimestamp)

	c.Stop(harness.CDI)
	c.Delete(cdi)
	expect(t, c, 0, "", "uninstall", "--yes")
	c.AssertNothingLeft()
}

func TestUninstallInAnUntidyCluster(t *testing.T) {
	harness.NeedsSandbox(t, "it leaves APIs that do not answer")
	c := harness.New(t)
	install(t, c)
	instancetype := harness.StandIn{
		GroupVersionKind: schema.FromAPIVersionAndKind("instancetype.kubevirt.io/v1beta1", "VirtualMachineClusterInstancetype"),
		Scope:            apiextensionsv1.ClusterScoped,
	}
	c.Serve(harness.KubeVirt, harness.VirtualMachine, instancetype)
	validator := &admissionv1.ValidatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "virt-template-validator"}}
	deployment := &appsv1.Deployment{ObjectMeta: the.OperatorObject(validator.Name)}
	c.Create(harness.VirtualMachine.Object("default", "precious"), instancetype.Object("", "mine"))
	c.WaitExists(deployment, harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName))
	c.PatchStatus(deployment, `{status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2, availableReplicas: 2}}`)
	c.WaitExists(validator)
	const stock = `{metadata: {labels: {app.kubernetes.io/managed-by: virt-operator}}}`
	c.Patch(instancetype.CRD(), stock)
	for i := range 30 {
		obj := instancetype.Object("", fmt.Sprint("stock-", i))
		c.Create(obj)
		c.Patch(obj, stock)
	}

	t.Log("the plan begins with what is the user's, and counts the rest")
	plan := c.Plugin("", "uninstall", "--dry-run", "--remove-workloads").Stdout
	assert.Regexp(t, `^(?:[^ ].*\n)*.*DESTROYED.*\n  VirtualMachine default/precious\n  VirtualMachineClusterInstancetype mine\n[^ ]`, plan)
	assert.Contains(t, plan, "30 of kind VirtualMachineClusterInstancetype")
	assert.NotContains(t, plan, "stock-")
	assert.Less(t, strings.Count(plan, "\n"), 50, plan)
	assert.Contains(t, c.Plugin("", "uninstall", "--dry-run", "--remove-workloads", "--verbose").Stdout, "stock-29")

	t.Log("neither lost labels nor others' dead APIs keep it from finishing")
	for _, op := range harness.Operators {
		c.Stop(op)
	}
	unlabelled := []client.Object{validator, deployment, the.CRD(cdiv1.DataVolumeCRDName), the.DataSource("rhel9")}
	for _, obj := range unlabelled {
		c.Patch(obj, `{metadata: {labels: null}}`)
	}
	c.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: unseen}}`)
	c.BreakUnrelatedAPIs()
	expect(t, c, 0, "", "uninstall", "--yes", "--remove-workloads", "--timeout=30s")
	for _, obj := range unlabelled {
		assert.True(t, kube.IsAbsent(c.Client.Get(t.Context(), client.ObjectKeyFromObject(obj), obj)), "%s is left", obj.GetName())
	}
	var revisions appsv1.ControllerRevisionList
	c.List(&revisions)
	assert.True(t, slices.ContainsFunc(revisions.Items, func(r appsv1.ControllerRevision) bool {
		return strings.Contains(string(r.Data.Raw), "unseen")
	}), "an edit that no operator has seen is saved too")
}

// countLists returns a flag that leads the plugin through a proxy, and how many pages of objects it has asked that for.
func countLists(t *testing.T, c *harness.Cluster) (flag string, count *atomic.Int64) {
	t.Helper()
	target, err := url.Parse(c.Config.Host)
	require.NoError(t, err)
	transport, err := rest.TransportFor(c.Config)
	require.NoError(t, err)
	count = new(atomic.Int64)
	server := httptest.NewServer(&httputil.ReverseProxy{Transport: transport, Rewrite: func(r *httputil.ProxyRequest) {
		if r.In.URL.Query().Has("limit") {
			count.Add(1)
		}
		r.SetURL(target)
	}})
	t.Cleanup(server.Close)
	return "--server=" + server.URL, count
}
