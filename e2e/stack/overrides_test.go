package stack

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	"keelson.dev/e2e/internal/the"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

func TestOverrides(t *testing.T) {
	s := newStack(t)
	s.Serve(harness.NetworkAddonsConfig, harness.MigController)
	s.Patch(the.CRD("migcontrollers.migrations.kubevirt.io"), `{spec: {versions: [{name: v1alpha1, served: true, storage: true, subresources: {status: {}},
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true, properties: {spec: {type: object, properties: {imagePullPolicy: {type: string}}}}}}}]}}`)
	own := s.CreateYAML(`
{apiVersion: networkaddonsoperator.network.kubevirt.io/v1, kind: NetworkAddonsConfig, metadata: {name: cluster}, spec: {macvtap: {}}}
---
{apiVersion: migrations.kubevirt.io/v1alpha1, kind: MigController, metadata: {name: mine, namespace: kubevirt-hyperconverged}, spec: {imagePullPolicy: IfNotPresent}}`)
	addons, migration := own[0], own[1]
	s.Create(the.HyperConverged())

	t.Log("An optional component stays its user's.")
	s.waitHealthy()
	s.AssertUntouched(addons, migration)
	status := s.Plugin("", "status")
	assert.Zero(t, status.Status, status.Stdout)
	assert.Regexp(t, `NetworkAddonsConfig +Unmanaged`, status.Stdout)
	assert.Contains(t, s.Plugin("", "check").Stdout, "NetworkAddonsConfig cluster is yours, and is left alone")

	t.Log("An override is merged, and taints nothing.")
	s.Patch(the.HyperConverged(), `{spec: {overrides: {cdi: {certConfig: (unset), config: {uploadProxyURLOverride: "https://disks.example", featureGates: {A: true}}}}}}`)
	harness.WaitFor(s.Cluster, the.CDI(), func(t *assert.CollectT, cdi *cdiv1.CDI) {
		assert.Nil(t, cdi.Spec.CertConfig)
		assert.Subset(t, cdi.Spec.Config.FeatureGates, []string{"A", cdiv1.FeatureGateHonorWaitForFirstConsumer})
	})
	s.waitHealthy()
	hc := the.HyperConverged()
	s.Get(hc)
	assert.Nil(t, meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionTaintedConfiguration))
	s.AssertQuiet(the.HyperConverged())

	t.Log("The webhook holds it against the served CRD.")
	for fragment, want := range map[string]string{
		`{config: {uploadProxyURLOverrid: a}}`: "spec.overrides.cdi: Invalid value: CDI's spec.config.uploadProxyURLOverrid is not in its CRD; did you mean uploadProxyURLOverride?",
		`{imagePullPolicy: Sometimes}`:         "CDI's spec.imagePullPolicy should be one of",
	} {
		require.ErrorContains(t, s.Client.Patch(t.Context(), the.HyperConverged(), s.MergePatch(`{spec: {overrides: {cdi: `+fragment+`}}}`)), want)
	}

	t.Log("A peer gets only the fields that its CRD has, and the others once it is upgraded.")
	s.annotate(migration, ownership.AdoptAnnotation, "true")
	harness.WaitFor(s.Cluster, migration, func(t *assert.CollectT, obj *unstructured.Unstructured) {
		assert.Contains(t, obj.GetLabels(), ownership.OwnerLabel)
	})
	s.Patch(the.CRD("migcontrollers.migrations.kubevirt.io"), `{spec: {versions: [{name: v1alpha1, served: true, storage: true, subresources: {status: {}},
  schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}]}}`)
	harness.WaitFor(s.Cluster, migration, func(t *assert.CollectT, obj *unstructured.Unstructured) {
		assert.Contains(t, obj.Object["spec"], "tlsSecurityProfile")
	})
}
