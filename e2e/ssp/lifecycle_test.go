package ssp_test

import (
	"net"
	"net/http"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestInstallAndCleanUp(t *testing.T) {
	c := harness.New(t, harness.Only(harness.SSP, harness.CDI))

	t.Log("Before CDI, SSP names what it waits for.")
	ssp := newSSP(newTemplate("fedora"), newTemplate("custom"))
	ssp.Finalizers = []string{"finalize.ssp.kubevirt.io"}
	c.Create(ssp)
	waitReason(c, ssp, conditions.Available, "CRDsMissing", "datasources.cdi.kubevirt.io", "dataimportcrons.cdi.kubevirt.io")
	assert.Equal(t, []string{"ssp.kubevirt.io/finalizer"}, ssp.Finalizers)
	assert.Empty(t, ssp.Status.ObservedVersion)

	t.Log("It installs with few writes, and makes none at rest or after a restart.")
	installCDI(c)
	waitHealthy(c, ssp)
	c.AssertQuiet(ssp)
	assert.NotEmpty(t, ssp.Status.ObservedVersion)
	assert.Equal(t, ssp.Status.OperatorVersion, ssp.Status.ObservedVersion)
	children := owned(c)
	assert.Len(t, children, objectsWithoutCrons+2)
	for _, child := range children {
		assert.Empty(t, child.OwnerReferences)
	}
	var start harness.Mark
	writes := c.WritesSince(start).By(harness.SSP).PastStartUp()
	// How often the status changes, and who loses a race for a DataSource, depend on the order of events.
	stored := writes.Where(func(e harness.Entry) bool {
		return e.Subresource != "status" && e.Resource != "events" && e.Code != http.StatusConflict
	})
	assert.Len(t, stored, len(children)+2, "one for each object, the namespace and the finalizer")
	assert.LessOrEqual(t, len(writes)-len(stored), 8, "%s", writes)

	mark := c.Mark()
	c.Restart(harness.SSP)
	c.AssertQuietSince(mark, ssp)

	t.Log("It waits out the deletion of its namespace.")
	namespace, holder := the.GoldenNamespace(), &corev1.ConfigMap{ObjectMeta: the.GoldenObject("holder")}
	holder.Finalizers = []string{"example.com/hold"}
	c.Create(holder)
	c.Delete(namespace)
	waitReason(c, ssp, conditions.Available, "Waiting", "Namespace kubevirt-os-images is being deleted")
	c.Patch(holder, `metadata: {finalizers: null}`)
	waitHealthy(c, ssp)

	t.Log("Its clean-up names what holds it, and spares the user's data.")
	pvc, secret := newPVC("win11"), &corev1.Secret{ObjectMeta: the.GoldenObject("pull-secret")}
	c.Create(pvc, secret)
	blocker := the.Cron("fedora-cron")
	c.Patch(blocker, `metadata: {finalizers: [example.com/hold]}`)
	c.Delete(ssp)
	waitReason(c, ssp, conditions.Available, "Deleting", "DataImportCron kubevirt-os-images/fedora-cron", "example.com/hold")
	assert.Equal(t, api.PhaseDeleting, ssp.Status.Phase)
	c.WaitGone(viewRole(), metricsPolicy())

	c.Patch(blocker, `metadata: {finalizers: null}`)
	c.WaitGone(ssp)
	assert.Empty(t, owned(c))
	c.AssertQuiet()
	c.AssertUntouched(pvc, secret)
}

func TestACRDThatDoesNotAnswerYetIsNoFault(t *testing.T) {
	c := harness.New(t, harness.Only(harness.SSP))
	early := harness.StandIn{GroupVersionKind: cdiv1.GroupVersion.WithKind("DataSource"), Scope: apiextensionsv1.NamespaceScoped}.CRD()
	early.Spec.Versions[0].Served = false
	c.Create(early)
	c.Restart(harness.SSP) // So it knows of the CRD in its first pass.

	ssp := newSSP()
	c.Create(ssp)
	waitReason(c, ssp, sspv1.ConditionOperandsOff, "NotApplicable", "datasources.cdi.kubevirt.io does not answer")
	assert.False(t, conditions.IsTrue(ssp.Status.Conditions, conditions.Degraded), "%+v", ssp.Status)
}

func TestPause(t *testing.T) {
	const pause, resume = `metadata: {annotations: {kubevirt.io/operator.paused: "true"}}`, `metadata: {annotations: null}`
	c := newCluster(t)

	t.Log("Paused from the start, it gets conditions and nothing else.")
	ssp := newSSP()
	ssp.Annotations = map[string]string{"kubevirt.io/operator.paused": "true"}
	c.Create(ssp)
	waitReason(c, ssp, conditions.Available, "Paused")
	assert.Empty(t, owned(c))
	c.Patch(ssp, resume)
	waitHealthy(c, ssp)
	assert.False(t, ssp.Status.Paused)

	t.Log("A pause with an end needs nobody to end it.")
	pauseUntil := func(end time.Time) {
		c.Patch(ssp, `metadata: {annotations: {`+sspv1.AnnotationPausedUntil+`: "`+end.Format(time.RFC3339)+`"}}`)
	}
	pauseUntil(time.Now().Add(time.Hour))
	harness.WaitFor(c, ssp, func(t *assert.CollectT, ssp *sspv1.SSP) { assert.True(t, ssp.Status.Paused) })
	policy := metricsPolicy()
	c.Delete(policy)
	waitReason(c, ssp, conditions.Progressing, "Paused", policy.GetName()+" is missing")
	end := time.Now().Add(3 * time.Second).Truncate(time.Second)
	pauseUntil(end)
	c.WaitExists(policy)
	assert.False(t, policy.GetCreationTimestamp().Time.Before(end))
	waitHealthy(c, ssp)

	t.Log("Paused later, it neither repairs nor claims to have seen an edit.")
	c.Patch(ssp, pause)
	harness.WaitFor(c, ssp, func(t *assert.CollectT, ssp *sspv1.SSP) { assert.True(t, ssp.Status.Paused) })
	c.Settle()
	mark := c.Mark()
	c.Delete(metricsPolicy())
	c.Patch(viewRole(), `metadata: {labels: null, annotations: null}`)
	setTemplates(t, c, ssp, newTemplate("fedora"))
	c.AssertQuiet(ssp)
	assert.Empty(t, c.WritesSince(mark).By(harness.SSP).Where(func(e harness.Entry) bool { return e.Resource != "ssps" }))
	assert.Less(t, ssp.Status.ObservedGeneration, ssp.Generation)

	t.Log("Its deletion goes ahead, and finds even what has lost its marks.")
	c.Delete(ssp)
	c.WaitGone(ssp, viewRole())
	assert.Empty(t, owned(c))
	c.AssertQuiet()
}

func TestOnlyTheOldestIsServed(t *testing.T) {
	c := newCluster(t, harness.NoWebhooks(), harness.With(harness.SSP, harness.Args("--ssp-namespaces=*")))
	first := deploy(c, newTemplate("fedora"))
	c.Settle()

	t.Log("A second one changes nothing, and removes nothing.")
	mark := c.Mark()
	second := newSSP(newTemplate("ubuntu"))
	second.Namespace, second.Finalizers = c.Namespace(), []string{"ssp.kubevirt.io/finalizer"}
	third := second.DeepCopy()
	c.Create(second)
	waitReason(c, second, conditions.Available, "Duplicate", "kubevirt-hyperconverged/ssp")
	c.Delete(second)
	c.WaitGone(second)
	assert.Empty(t, c.WritesSince(mark).Where(func(e harness.Entry) bool { return e.Resource != "ssps" }))

	t.Log("The next in line takes over.")
	c.Create(third)
	waitReason(c, third, conditions.Degraded, "Duplicate")
	c.Delete(first)
	waitHealthy(c, third)
	c.WaitGone(first, the.Cron("fedora-cron"))
	c.WaitExists(the.Cron("ubuntu-cron"))
	c.AssertQuiet(third)
}

func TestAnOperandThatHangsHoldsBackNoOther(t *testing.T) {
	c := newCluster(t)
	silent, err := net.Listen("tcp", c.Sandbox("it runs a server that never answers").ReserveAddress())
	require.NoError(t, err)
	defer silent.Close()
	c.CreateYAML(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata: {name: hanging}
webhooks:
  - name: hanging.example.com
    clientConfig: {url: "https://` + silent.Addr().String() + `"}
    rules: [{apiGroups: [networking.k8s.io], apiVersions: ["*"], resources: [networkpolicies], operations: [CREATE]}]
    timeoutSeconds: 30
    sideEffects: None
    admissionReviewVersions: [v1]`)
	var called atomic.Bool
	go func() {
		if conn, err := silent.Accept(); err == nil { // Later calls stay in the backlog.
			called.Store(true)
			conn.Close()
		}
	}()
	c.Poll("the API server to call the webhook", func() bool {
		_ = c.Client.Create(t.Context(), &networkingv1.NetworkPolicy{ObjectMeta: the.OperatorObject("probe")}, client.DryRunAll)
		return called.Load()
	})

	c.Create(newSSP())
	c.WaitExists(the.DataSource("win11"))
	answered := c.WritesSince(0).By(harness.SSP).Where(func(e harness.Entry) bool { return e.Resource == "networkpolicies" })
	assert.Less(t, len(answered), 6, "it waited for every network policy:%s", answered)
}
