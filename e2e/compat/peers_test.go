package compat

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
)

// otherReleases are the supported ones besides those of upstream 1.18, whose CRDs lie in crds/ itself. Each has a folder there.
var otherReleases = []string{
	"kubevirt-1.7", "kubevirt-1.9", "cdi-1.64", "cdi-1.66", "network-addons-0.101", "migration-0.0.14", "aaq-1.6", "file-restore-0.0.6",
}

// releaseCRD skips the test if the data lack that release.
func releaseCRD(t *testing.T, release string) *crd {
	t.Helper()
	needsUpstream(t)
	folder := "crds/" + release
	if _, err := os.Stat(filepath.Join(os.Getenv("COMPAT_DIR"), folder)); err != nil {
		t.Skipf("needs the CRD of that release in $COMPAT_DIR/%s", folder)
	}
	return read[*crd](t, upstreamFiles(t, folder+"/*.yaml")[0])
}

// waitAccepted waits until HCO has written every component for the current spec. Its writes are strict, so none has lost a field.
func waitAccepted(c *harness.Cluster, input string) {
	harness.WaitFor(c, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
		assert.Equal(t, hc.Generation, hc.Status.ObservedGeneration)
		assert.True(t, meta.IsStatusConditionTrue(hc.Status.Conditions, hcov1.ConditionReconcileComplete), "%s: %v", input, hc.Status.Conditions)
	})
}

// acceptsAll tries each of upstream's inputs, with the quota on.
func acceptsAll(t *testing.T, c *harness.Cluster) {
	t.Helper()
	for _, path := range upstreamFiles(t, "renderings/*.yaml") {
		input := read[rendering](t, path).Input
		require.NoError(t, unstructured.SetNestedField(input.Object, true, "spec", "enableApplicationAwareQuota"))
		configure(t, c, input)
		waitAccepted(c, filepath.Base(path))
	}
}

func TestEachReleaseOfAPeerAcceptsWhatWeRender(t *testing.T) {
	for _, release := range otherReleases {
		t.Run(release, func(t *testing.T) {
			definition := releaseCRD(t, release)
			c := harness.New(t, harness.Only(harness.HCO), harness.AllStopped())
			installUpstream(t, c, "ssps", "cdis")
			install(t, c, definition)
			if minor, isKubeVirt := strings.CutPrefix(release, "kubevirt-"); isKubeVirt {
				c.PeerOperator(harness.OperatorNamespace, "virt-operator", "v"+minor+".0", map[string]string{"kubevirt.io": "virt-operator"})
			}
			c.Serve(harness.OpenShiftNetwork) // It adds the IPAM controller.
			c.Create(hyperConverged())
			c.Start(harness.HCO)

			acceptsAll(t, c)
			harness.WaitFor(c, the.HyperConverged(), func(t *assert.CollectT, hc *hcov1.HyperConverged) {
				var kinds []string
				for _, ref := range hc.Status.RelatedObjects {
					kinds = append(kinds, ref.Kind)
				}
				assert.Contains(t, kinds, definition.Spec.Names.Kind)
			})
			c.AssertQuiet(hyperConverged())
		})
	}
}

func TestTakeoverFrom117BesideItsOwnPeers(t *testing.T) {
	var definitions []*crd
	for _, release := range []string{"kubevirt-1.7", "network-addons-0.101", "migration-0.0.14", "aaq-1.6"} {
		definitions = append(definitions, releaseCRD(t, release))
	}
	u := newUpstream(t, "1.17.3", false, func(obj *unstructured.Unstructured) {
		switch obj.GetKind() {
		case "NetworkAddonsConfig":
			withoutOpenShift(obj)
		case "HyperConverged":
			require.NoError(t, unstructured.SetNestedField(obj.Object, true, "spec", "featureGates", "disableMDevConfiguration"))
		case "KubeVirt": // That is how KubeVirt 1.7 is told.
			addGate(obj, "DisableMDEVConfiguration")
		}
	}, definitions...)
	assert.NotContains(t, u.recorded("MigController", "migcontroller-kubevirt-hyperconverged").Object["spec"], "tlsSecurityProfile")

	u.mustTakeOver()
	u.assertPeersAreAsTheyWere()
	configure(t, u.Cluster, u.Decode(`{apiVersion: hco.kubevirt.io/v1beta1, kind: HyperConverged, spec: {enableApplicationAwareQuota: true}}`)[0])
	waitAccepted(u.Cluster, "the quota")
	u.WaitExists(harness.AAQ.Object("", "aaq-kubevirt-hyperconverged"))
}
