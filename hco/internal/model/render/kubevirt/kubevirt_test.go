package kubevirt_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
)

var kubeVirt, ssp = component.Named(component.KubeVirtKind), component.Named("SSP")

// over returns the input for a cluster in which the resource exists already.
func over(t *testing.T, in settings.Input, existing string) settings.Input {
	t.Helper()
	return component.WithPreviousValues(in, []*unstructured.Unstructured{rendertest.Object(t, existing)})
}

func TestWhatFollowsFromTheNodes(t *testing.T) {
	node := func(role, architecture string) corev1.Node {
		return corev1.Node{
			ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"node-role.kubernetes.io/" + role: ""}},
			Status:     corev1.NodeStatus{NodeInfo: corev1.NodeSystemInfo{Architecture: architecture}},
		}
	}
	master, worker := node("control-plane", "arm64"), node("worker", "amd64")
	for _, tc := range []struct {
		name                                         string
		nodes                                        []corev1.Node
		spec, infra, eviction, architecture, cluster string
	}{
		{"no Nodes", nil, `{}`, `{nodePlacement: {}, replicas: 1}`, `null`, `null`, `null`},
		{"one Node", []corev1.Node{master}, `{}`, `{replicas: 1}`, `None`, `arm64`, `{controlPlaneArchitectures: [arm64]}`},
		{"a full cluster", []corev1.Node{master, node("master", "arm64"), worker, node("worker", "arm64")}, `{}`,
			`null`, `LiveMigrate`, `arm64`, `{controlPlaneArchitectures: [arm64], workloadArchitectures: [amd64, arm64]}`},
		{"a hosted control plane", []corev1.Node{worker, worker}, `evictionStrategy: External`, `{nodePlacement: {}}`, `External`, `amd64`, `{workloadArchitectures: [amd64]}`},
		{"a hosted control plane with a placement", []corev1.Node{worker, worker}, `infra: {nodePlacement: {nodeSelector: {k: v}}}`,
			`{nodePlacement: {nodeSelector: {k: v}}, replicas: 1}`, `LiveMigrate`, `amd64`, `{workloadArchitectures: [amd64]}`},
		{"workloads placed off the workers", []corev1.Node{worker, node("metal", "s390x")}, `workloads: {nodePlacement: {nodeSelector: {node-role.kubernetes.io/metal: ""}}}`,
			`{nodePlacement: {}, replicas: 1}`, `None`, `s390x`, `{workloadArchitectures: [s390x]}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			in := rendertest.Input(t, tc.spec)
			in.Cluster = topology.Describe(tc.nodes, in.Spec.Workloads.NodePlacement)
			rendertest.AssertRenders(t, kubeVirt, in, "infra", tc.infra)
			rendertest.AssertRenders(t, kubeVirt, in, "configuration.evictionStrategy", tc.eviction)
			rendertest.AssertRenders(t, kubeVirt, in, "configuration.architectureConfiguration.defaultArchitecture", tc.architecture)
			rendertest.AssertRenders(t, ssp, in, "cluster", tc.cluster)
		})
	}
}

func TestBetaGatesThatNobodyAskedFor(t *testing.T) {
	const path = "/spec/configuration/developerConfiguration/"
	for name, tc := range map[string]struct {
		status, tag, spec, patch string
		on, off                  []string
	}{
		"1.7 lacks the field":         {status: `{observedKubeVirtVersion: v1.7.4}`},
		"1.8 needs no list":           {status: `{observedKubeVirtVersion: v1.8.4}`},
		"the status beats the tag":    {status: `{observedKubeVirtVersion: v1.8.4}`, tag: "v1.9.0"},
		"a distribution's own tag":    {status: `{}`, tag: "v4.20.1"},
		"1.9 before it has a status":  {status: `{}`, tag: "v1.9.0", on: []string{"Snapshot"}, off: []string{"ExternalNetResourceInjection", "Template"}},
		"an update to 1.9":            {status: `{observedKubeVirtVersion: v1.8.4, targetKubeVirtVersion: v1.9.0-rc.1}`, off: []string{"Template"}},
		"1.10":                        {status: `{operatorVersion: v1.10.0}`, off: []string{"Template"}},
		"a gate set to false":         {status: `{operatorVersion: v1.9.0}`, spec: `featureGates: {declarativeHotplugVolumes: false}`, off: []string{"DeclarativeHotplugVolumes"}},
		"a gate set to true":          {status: `{operatorVersion: v1.9.0}`, spec: `featureGates: {declarativeHotplugVolumes: true}`, on: []string{"DeclarativeHotplugVolumes"}},
		"a gate that a patch enables": {status: `{operatorVersion: v1.9.0}`, patch: `"path": "` + path + `featureGates/-", "value": "ImageVolume"`, on: []string{"ImageVolume"}},
		"a gate that a patch disables": {
			status: `{operatorVersion: v1.9.0}`, patch: `"path": "` + path + `disabledFeatureGates", "value": ["Snapshot"]`, off: []string{"Snapshot", "Template"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			in := over(t, rendertest.Input(t, tc.spec), `{kind: KubeVirt, status: `+tc.status+`}`)
			in.VirtOperator.Version = tc.tag
			if tc.patch != "" {
				in = rendertest.Annotated(in, hcov1.AnnotationKubeVirtPatch, `[{"op": "add", `+tc.patch+`}]`)
			}
			obj, err := kubeVirt.Render(in)
			require.NoError(t, err)
			enabled, _, _ := unstructured.NestedStringSlice(obj.Object, "spec", "configuration", "developerConfiguration", "featureGates")
			disabled, listed, _ := unstructured.NestedStringSlice(obj.Object, "spec", "configuration", "developerConfiguration", "disabledFeatureGates")

			assert.Equal(t, len(tc.on)+len(tc.off) > 0, listed)
			assert.Subset(t, enabled, tc.on)
			assert.Subset(t, disabled, tc.off)
			for _, gate := range enabled {
				assert.NotContains(t, disabled, gate, "KubeVirt refuses a gate that is in both lists")
			}
		})
	}
}

func TestDefaultsDoNotDropWithANode(t *testing.T) {
	const (
		remembered = `{kind: KubeVirt, metadata: {annotations: {keelson.dev/spare-nodes: %q}}, spec: {}}`
		unmarked   = `{kind: KubeVirt, spec: {infra: %s, configuration: {evictionStrategy: %s}}}`
	)
	for existing, want := range map[string]struct{ infra, eviction, warning string }{
		fmt.Sprintf(remembered, "infra,workloads"):     {`null`, "LiveMigrate", "a drain waits"},
		fmt.Sprintf(remembered, "workloads"):           {`{replicas: 1}`, "LiveMigrate", "a drain waits"},
		fmt.Sprintf(remembered, ""):                    {`{replicas: 1}`, "None", "a drain stops virtual machines"},
		fmt.Sprintf(unmarked, `{}`, "LiveMigrate"):     {`null`, "LiveMigrate", "a drain waits"},
		fmt.Sprintf(unmarked, `{replicas: 1}`, "None"): {`{replicas: 1}`, "None", "a drain stops virtual machines"},
	} {
		in := over(t, rendertest.Input(t, `{}`), existing)
		if infra, found := in.Existing[component.KubeVirtKind].Object["spec"].(map[string]any)["infra"].(map[string]any); found && len(infra) > 0 {
			infra["replicas"] = int64(1) // As the API server gives it.
		}
		in.Cluster = topology.Cluster{Nodes: 2, ControlPlaneNodes: 1, ControlPlaneHosts: 1, WorkerNodes: 1}
		rendertest.AssertRenders(t, kubeVirt, in, "infra", want.infra)
		rendertest.AssertRenders(t, kubeVirt, in, "configuration.evictionStrategy", want.eviction)
		assert.Contains(t, strings.Join(kubeVirt.ClusterWarnings(in), ""), want.warning, existing)

		in.Spec.EvictionStrategy = "None"
		assert.Empty(t, kubeVirt.ClusterWarnings(in), "a user's own choice needs no warning")
	}
}
