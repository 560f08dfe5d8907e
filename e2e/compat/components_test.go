package compat

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/e2e/internal/harness"
)

func upstreamObject(t *testing.T, kind string) *unstructured.Unstructured {
	t.Helper()
	return read[*unstructured.Unstructured](t, upstreamFiles(t, "upstream-install/"+kind+".yaml")[0])
}

func waitSpec(c *harness.Cluster, obj *unstructured.Unstructured, want any) {
	harness.WaitFor(c, c.Unstructured(obj), func(t *assert.CollectT, obj *unstructured.Unstructured) {
		assert.JSONEq(t, canonical(want), canonical(obj.Object["spec"]), obj.GetKind())
	})
}

// The API server refuses a write of ours that has a field or a value which upstream's CRD lacks.
func TestMigControllerAAQAndOpenShiftOnUpstreamsCRDs(t *testing.T) {
	needsUpstream(t)
	c := harness.New(t, harness.Stopped(harness.HCO))
	installUpstream(t, c, "migcontrollers", "aaqs", "networkaddonsconfigs")
	c.Serve(harness.OpenShiftNetwork, harness.OpenShiftDNS, harness.OpenShiftClusterVersion)
	dns := harness.OpenShiftDNS.Object("", "cluster")
	dns.Object["spec"] = map[string]any{"baseDomain": "lab.invalid"}
	c.Create(dns, harness.OpenShiftClusterVersion.Object("", "version"))

	t.Log("upstream's input gives upstream's specs, and its MigController is adopted")
	theirs, migController := upstreamObject(t, "MigController"), upstreamObject(t, "MigController")
	migController.SetManagedFields(nil)
	c.Create(migController, hyperConverged())
	configure(t, c, upstreamObject(t, "HyperConverged"))
	c.Start(harness.HCO)
	harness.WaitFor(c, c.Unstructured(migController), func(t *assert.CollectT, obj *unstructured.Unstructured) {
		assert.Equal(t, migController.GetUID(), obj.GetUID())
		assert.Contains(t, obj.GetLabels(), "keelson.dev/owner")
		assert.Subset(t, obj.GetLabels(), theirs.GetLabels())
	})
	for _, want := range []*unstructured.Unstructured{theirs, upstreamObject(t, "NetworkAddonsConfig")} {
		waitSpec(c, want, want.Object["spec"])
	}

	aaq := harness.AAQ.Object("", "aaq-kubevirt-hyperconverged")
	acceptsAll(t, c)
	c.WaitExists(aaq)
	configure(t, c, c.Decode(`
apiVersion: hco.kubevirt.io/v1beta1
kind: HyperConverged
spec:
  enableApplicationAwareQuota: true
  tlsSecurityProfile: {type: Custom, custom: {minTLSVersion: VersionTLS13}}
  applicationAwareConfig:
    vmiCalcConfigName: GuestEffectiveResources
    allowApplicationAwareClusterResourceQuota: true
    namespaceSelector: {matchExpressions: [{key: quota, operator: Exists}]}
  infra: &placement
    nodePlacement:
      tolerations: [{key: infra, operator: Exists}]
      affinity:
        podAntiAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: zone, labelSelector: {}, namespaceSelector: {}, matchLabelKeys: [a], mismatchLabelKeys: [b]}
  workloads: *placement`)[0])
	waitAccepted(c, "every field of the quota")
	c.AssertQuiet(aaq, migController)
}
