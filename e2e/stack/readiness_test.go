package stack

import (
	"context"
	"net/http"
	"testing"
	"time"

	"github.com/operator-framework/api/crds"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	corev1ac "k8s.io/client-go/applyconfigurations/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const shortGrace = "--failure-grace=2s"

func TestReadyWhileFailing(t *testing.T) {
	s := newStack(t, harness.Stopped(harness.HCO))
	toldOLM := s.installOperatorCondition("keelson.v1")
	s.Start(harness.HCO, harness.Args(shortGrace), harness.Env("OPERATOR_CONDITION_NAME", "keelson.v1"))
	toldOLM("True")

	webhook := s.BrokenWebhook(rule("ssp.kubevirt.io", "ssps", "CREATE, UPDATE"), func() error {
		probe := the.SSP()
		probe.Spec.CommonTemplates = sspv1.CommonTemplates{Namespace: "default"}
		return s.Client.Create(t.Context(), probe, client.DryRunAll)
	})
	s.Create(the.HyperConverged())
	s.waitUntil(
		is(complete, no, "ReconcileFailed", "broken.example.com", "x509"),
		is(available, no, "SSP", "x509"),
		is(upgradeable, no, hcov1.AnnotationAllowUpgrade),
		componentIs("CDI", hcov1.ComponentHealthy),
	)
	s.waitUnready("x509")
	toldOLM("False")
	s.waitDiagnosed("x509", "certificate of webhook broken.example.com")
	s.assertOLMsServiceKeepsAnUnreadyPod()

	s.annotate(the.HyperConverged(), hcov1.AnnotationAllowUpgrade, "true")
	s.WaitReady(harness.HCO)
	toldOLM("True")
	s.waitUntil(is(complete, no), is(upgradeable, no))

	s.annotate(the.HyperConverged(), hcov1.AnnotationAllowUpgrade, "false")
	s.waitUnready("x509")
	toldOLM("False")

	// From here on only HCO's own retry can notice, and by now its back-off is at the cap.
	attempts := func() harness.Entries {
		return s.WritesSince(0).By(harness.HCO).Where(func(e harness.Entry) bool { return e.Resource == "ssps" })
	}
	s.Poll("eight attempts", func() bool { return len(attempts()) >= 8 })
	s.Delete(webhook)
	removed := time.Now()
	s.waitHealthy()
	created := attempts().Where(func(e harness.Entry) bool { return e.Code == http.StatusCreated })
	require.Len(t, created, 1)
	assert.Less(t, created[0].Time.Sub(removed), 15*time.Second)
	s.WaitReady(harness.HCO)
	toldOLM("True")
	s.assertQuiet()
}

// installOperatorCondition does OLM's part. It returns a function that waits for a value of Upgradeable.
func (s stack) installOperatorCondition(name string) (waitFor func(status string)) {
	s.t.Helper()
	definition := crds.OperatorCondition()
	s.Create(definition)
	harness.WaitFor(s.Cluster, definition, func(t *assert.CollectT, definition *apiextensionsv1.CustomResourceDefinition) {
		assert.NotEmpty(t, definition.Status.AcceptedNames.Kind)
	})
	resource := s.Decode(`{apiVersion: operators.coreos.com/v2, kind: OperatorCondition, metadata: {name: ` + name + `, namespace: ` + harness.OperatorNamespace + `}, spec: {}}`)[0]
	s.Eventually(func(t *assert.CollectT) { assert.NoError(t, s.Client.Create(s.t.Context(), resource)) })

	return func(status string) {
		s.t.Helper()
		harness.WaitFor(s.Cluster, resource, func(t *assert.CollectT, resource *unstructured.Unstructured) {
			list, _, _ := unstructured.NestedSlice(resource.Object, "spec", "conditions")
			require.Len(t, list, 1)
			assert.Subset(t, list[0], map[string]any{"type": "Upgradeable", "status": status})
		})
	}
}

// assertOLMsServiceKeepsAnUnreadyPod applies the Service as OLM does, which is again each time that it finds the operator unready.
func (s stack) assertOLMsServiceKeepsAnUnreadyPod() {
	s.t.Helper()
	service := &corev1.Service{ObjectMeta: the.OperatorObject("hco-operator-service")}
	applyAsOLM := func() {
		spec := corev1ac.ServiceSpec().WithPorts(corev1ac.ServicePort().WithPort(443))
		require.NoError(s.t, s.Client.Apply(s.t.Context(), corev1ac.Service(service.Name, service.Namespace).WithSpec(spec),
			client.FieldOwner("olm.install"), client.ForceOwnership))
	}
	for range 2 {
		applyAsOLM()
		harness.WaitFor(s.Cluster, service, func(t *assert.CollectT, got *corev1.Service) { assert.True(t, got.Spec.PublishNotReadyAddresses) })
		s.Get(service)
		applyAsOLM()
		s.AssertUntouched(service)
		s.Delete(service)
	}
}

func TestAStatusThatCannotBeStoredFailsReadiness(t *testing.T) {
	s := installed(t, harness.With(harness.HCO, harness.Args(shortGrace)))
	lift := s.refuse(rule("hco.kubevirt.io", "hyperconvergeds/status", "UPDATE"), "true", "status is frozen", func() error {
		return s.Client.Status().Patch(t.Context(), the.HyperConverged(), mergePatch(`{"status": {"observedGeneration": 99}}`), client.DryRunAll)
	})
	s.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: fast}}`)
	s.waitUnready("status is frozen")
	lift()
	s.waitHealthy()
	s.WaitReady(harness.HCO)
}

func TestStuckInstalling(t *testing.T) {
	t.Parallel()

	t.Run("a deleted SSP comes back and readiness never fails", func(t *testing.T) {
		s := installed(t)
		s.WaitReady(harness.HCO)
		ctx, stop := context.WithCancel(t.Context())
		defer stop()
		failure := make(chan string, 1)
		go func() { failure <- s.firstUnreadiness(ctx) }()

		for range 20 {
			old := the.SSP()
			s.Get(old)
			s.Delete(old)
			harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) { assert.NotEqual(t, old.UID, ssp.UID) })
			s.waitHealthy()
		}
		stop()
		assert.Empty(t, <-failure)
		s.assertQuiet()
	})

	t.Run("a refused edit heals both ways", func(t *testing.T) {
		s := installed(t, harness.With(harness.HCO, harness.Args(shortGrace)))
		const edit = `{spec: {scratchSpaceStorageClass: forbidden}}`
		lift := s.refuse(rule("cdi.kubevirt.io", "cdis", "UPDATE"), "has(object.spec.config.scratchSpaceStorageClass)", "no such class", func() error {
			return s.Client.Patch(t.Context(), the.CDI(), mergePatch(`{"spec": {"config": {"scratchSpaceStorageClass": "x"}}}`), client.DryRunAll)
		})
		for _, heal := range []func(){
			func() { s.Patch(the.HyperConverged(), `{spec: {scratchSpaceStorageClass: null}}`) },
			lift,
		} {
			s.Patch(the.HyperConverged(), edit)
			s.waitUntil(is(complete, no, "CDI", "no such class"), is(available, yes))
			s.waitUnready("no such class")
			s.waitDiagnosed("no such class", "that policy refusal objects to")
			heal()
			s.waitHealthy()
			s.WaitReady(harness.HCO)
		}
		harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
			assert.Equal(t, "forbidden", cdi.Spec.Config.ScratchSpaceStorageClass)
		})
	})
}

// firstUnreadiness probes HCO until ctx ends, and returns the reason of the first failure.
func (s stack) firstUnreadiness(ctx context.Context) string {
	for ticks := time.Tick(50 * time.Millisecond); ; {
		select {
		case <-ctx.Done():
			return ""
		case <-ticks:
			if ready, reason := s.Ready(harness.HCO); !ready {
				return reason
			}
		}
	}
}

func mergePatch(json string) client.Patch {
	return client.RawPatch(types.MergePatchType, []byte(json))
}
