package stack

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

func TestEveryStartOrderConverges(t *testing.T) {
	const a, b, c = harness.HCO, harness.SSP, harness.CDI
	s := newStack(t, harness.AllStopped())
	for _, order := range [][]harness.Operator{{a, b, c}, {a, c, b}, {b, a, c}, {b, c, a}, {c, a, b}, {c, b, a}} {
		t.Log(order)
		s.Create(the.HyperConverged())
		for _, op := range order {
			s.Start(op)
			if op == harness.HCO { // Those that start later then find their resource waiting.
				s.WaitExists(the.SSP(), the.CDI())
			}
		}
		s.waitHealthy()
		s.WaitExists(the.DataSource("win11"), the.Cron("fedora-image-cron"))
		s.uninstall()
		for _, op := range order {
			s.Stop(op)
		}
	}
}

func TestNoWritesAtRestOrAfterARestart(t *testing.T) {
	s := installed(t)
	s.assertQuiet()

	mark := s.Mark()
	for _, op := range harness.Operators {
		s.Restart(op)
	}
	s.AssertQuietSince(mark, the.HyperConverged(), the.SSP(), the.CDI(), the.DataSource("fedora"), the.Cron("fedora-image-cron"))
}

// Memory stays flat in a large cluster only if no operator lists or caches what tenants make. The kinds and
// the two namespaces that are left out here are the administrator's.
func TestBuiltInKindsAreCachedOnlyByLabel(t *testing.T) {
	s := newStack(t, harness.AllStopped()) // On kind, they could have filled their caches before the test.
	for _, op := range harness.Operators {
		s.Start(op)
	}
	s.install()
	s.Settle()
	opened := s.RequestsSince(0).Where(func(e harness.Entry) bool {
		uri, err := url.Parse(e.URI)
		require.NoError(t, err)
		loadsAll := e.Verb == "list" && uri.Query().Get("limit") != "1" || uri.Query().Has("sendInitialEvents")
		isAdministrators := slices.Contains([]string{"storageclasses", "nodes", "customresourcedefinitions"}, e.Resource) ||
			e.Resource == "deployments" && e.Namespace == harness.OperatorNamespace
		return loadsAll && !strings.HasSuffix(e.Group, "kubevirt.io") && !isAdministrators
	})
	require.NotEmpty(t, opened)
	assert.Empty(t, opened.Where(func(e harness.Entry) bool {
		return !strings.Contains(e.URI, "Selector=") && e.Namespace != sspv1.GoldenImagesNamespace
	}))
}

func TestSpecReachesTheComponents(t *testing.T) {
	s := installed(t)
	s.edit(`
spec:
  scratchSpaceStorageClass: fast
  certConfig: {server: {renewBefore: 90m}}
  resourceRequirements: {storageWorkloads: {limits: {memory: 1024Mi, cpu: "0.5"}}}
  infra: {nodePlacement: {nodeSelector: {role: infra}}}
  dataImportCronTemplates:
    - metadata: {name: centos-stream9-image-cron, annotations: {dataimportcrontemplate.kubevirt.io/enable: "false"}}
    - metadata: {name: debian}
      spec:
        schedule: "30 2 * * 1"
        managedDataSource: debian
        template: {spec: {source: {registry: {url: "docker://mirror.example/debian:13"}}, storage: {resources: {requests: {storage: 10240Mi}}}}}
    - metadata: {name: fedora-image-cron}
      spec:
        schedule: ""
        managedDataSource: fedora
        template: {spec: {source: {registry: {url: "docker://mirror.example/fedora:latest"}}, storage: {resources: {requests: {storage: 5Gi}}}}}`)

	storage, schedule := the.CDI(), the.SSP()
	s.Get(storage)
	s.Get(schedule)
	assert.Equal(t, "fast", storage.Spec.Config.ScratchSpaceStorageClass)
	assert.EqualValues(t, "1h30m0s", storage.Spec.CertConfig.Server.RenewBefore)
	assert.Equal(t, "500m", storage.Spec.Config.PodResourceRequirements.Limits.Cpu().String())
	assert.Equal(t, map[string]string{"role": "infra"}, storage.Spec.Infra.NodeSelector)
	assert.Equal(t, map[string]string{"role": "infra"}, schedule.Spec.TemplateValidator.Placement.NodeSelector)

	s.WaitGone(the.Cron("centos-stream9-image-cron"))
	s.WaitExists(the.Cron("debian"), the.DataSource("debian"))
	mirrored := the.Cron("fedora-image-cron")
	s.Get(mirrored)
	assert.Equal(t, "docker://mirror.example/fedora:latest", mirrored.Spec.Template.Spec.Source.Registry.URL)
	s.assertQuiet()
	s.uninstall() // The mirror never delivered an image, and that holds nothing up.
}

func TestDriftIsRepairedAndForeignMetadataSurvives(t *testing.T) {
	s := installed(t)
	s.Patch(the.CDI(), `
metadata: {labels: {team: storage, app.kubernetes.io/component: wrong}, annotations: {note: mine}}
spec: {priorityClass: by-hand, uninstallStrategy: RemoveWorkloads}`, client.FieldOwner("admin"))

	repaired := harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
		assert.Empty(t, cdi.Spec.PriorityClass)
		assert.EqualValues(t, "BlockUninstallIfWorkloadsExist", cdi.Spec.UninstallStrategy)
		assert.Equal(t, "storage", cdi.Labels["app.kubernetes.io/component"])
	})
	assert.Equal(t, "storage", repaired.Labels["team"])
	assert.Equal(t, "mine", repaired.Annotations["note"])
	s.waitEvent("Overwritten", "spec.priorityClass of CDI cdi-kubevirt-hyperconverged, which admin had set")

	hc := s.waitHealthy()
	s.Patch(the.SSP(), fmt.Sprintf(`
metadata:
  labels: null
  annotations: null
  ownerReferences: [{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, name: %s, uid: %s}]`, hc.Name, hc.UID))
	harness.WaitFor(s.Cluster, the.SSP(), func(t *assert.CollectT, ssp *sspv1.SSP) {
		assert.Equal(t, "hco-operator", ssp.Labels["app.kubernetes.io/managed-by"])
		assert.Empty(t, ssp.OwnerReferences)
	})
	s.assertQuiet()
}

func TestOnlyOneHyperConvergedIsServed(t *testing.T) {
	s := newStack(t)

	misnamed := the.HyperConverged()
	misnamed.Name += "-2"
	require.ErrorContains(t, s.Client.Create(t.Context(), misnamed), hcov1.Name)

	s.Settle()
	mark := s.Mark()
	misplaced := &hcov1.HyperConverged{ObjectMeta: named(s.Namespace(), hcov1.Name)}
	s.Create(misplaced)
	harness.WaitFor(s.Cluster, misplaced, func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		is(complete, no, "InvalidRequest", "namespace "+harness.OperatorNamespace)(t, hc)
		is(available, no)(t, hc)
	})
	s.AssertQuiet(misplaced)
	assert.Empty(t, s.WritesSince(mark).Where(func(e harness.Entry) bool { return e.Subresource != "status" }))
	s.WaitReady(harness.HCO)
	s.Delete(misplaced)
	s.AssertNothingLeft()
}

func TestAMissingCRDIsNamed(t *testing.T) {
	s := installed(t)
	definition := the.CRD(sspv1.CRDName)
	s.Get(definition)
	s.Stop(harness.SSP) // Its own CRD is part of its install.
	s.Patch(the.SSP(), `{metadata: {finalizers: null}}`)
	s.Delete(definition)
	s.waitUntil(is(available, no, sspv1.CRDName), is(complete, no), componentIs("CDI", hcov1.ComponentHealthy))

	s.WaitGone(definition)
	definition.ObjectMeta = metav1.ObjectMeta{Name: definition.Name}
	s.Create(definition)
	s.WaitExists(the.SSP())
	s.Start(harness.SSP)
	s.waitHealthy()
}

func TestARefusedOperandShowsTheRealErrorAndHeals(t *testing.T) {
	s := newStack(t)
	probe := s.Decode(`{apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: probe, namespace: default}, spec: {podSelector: {}}}`)[0]
	lift := s.refuse(rule("networking.k8s.io", "networkpolicies", "CREATE"), "true", "no policies here", func() error {
		return s.Client.Create(t.Context(), probe.DeepCopy(), client.DryRunAll)
	})
	s.Create(the.HyperConverged())
	s.waitUntil(is(available, no, "SSP", "no policies here"))
	s.WaitExists(the.DataSource("fedora"))

	lift()
	s.waitHealthy()
}
