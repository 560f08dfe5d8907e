package harness_test

import (
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
)

func TestHelpersOnABareCluster(t *testing.T) {
	c := harness.New(t, harness.Only())
	namespace := c.Namespace()
	c.CreateYAML(`{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: ` + namespace + `}, data: {key: old}}`)

	configMap := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "a", Namespace: namespace}}
	c.Patch(configMap, `data: {key: value}`, client.FieldOwner("outsider"))
	harness.WaitFor(c, configMap, func(t *assert.CollectT, got *corev1.ConfigMap) {
		assert.Equal(t, map[string]string{"key": "value"}, got.Data)
	})
	var managers []string
	for _, entry := range configMap.ManagedFields {
		managers = append(managers, entry.Manager)
	}
	assert.ElementsMatch(t, []string{harness.FieldManager, "outsider"}, managers)

	c.Patch(configMap, `{data: {key: null}}`)
	assert.Empty(t, configMap.Data, "a read leaves nothing stale in the object")

	c.AssertQuiet(configMap) // the test's own writes do not count

	c.Delete(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}})
	c.WaitGone(configMap)
	c.AssertNothingLeft()
}

func TestSettleWaitsForAnOperatorThatGetsNoCPU(t *testing.T) {
	harness.NeedsSandbox(t, "it freezes a process")
	c := harness.New(t, harness.Only(harness.CDI), harness.NoWebhooks(), harness.With(harness.CDI, harness.Args("--leader-elect=false")))
	c.Settle()
	pid := c.Sandbox("it freezes a process").Replicas(harness.CDI)[0].PID()
	require.NoError(t, syscall.Kill(pid, syscall.SIGSTOP))
	cdi := &cdiv1.CDI{ObjectMeta: metav1.ObjectMeta{Name: "cdi"}}
	c.Create(cdi)
	time.AfterFunc(3*time.Second, func() { _ = syscall.Kill(pid, syscall.SIGCONT) })

	c.Settle()
	c.Get(cdi)
	assert.EqualValues(t, "Deployed", cdi.Status.Phase)
}
