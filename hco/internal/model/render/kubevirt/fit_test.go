package kubevirt_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
)

// onNodes returns the input for Nodes in YAML. existing holds the fields of the KubeVirt resource, or is "" if there is none.
func onNodes(t *testing.T, spec, nodes, existing string) settings.Input {
	t.Helper()
	in := rendertest.Input(t, spec)
	in.Cluster = topology.Describe(rendertest.Parse[[]corev1.Node](t, "["+nodes+"]"), in.Spec.Workloads.NodePlacement)
	if existing == "" {
		return in
	}
	return over(t, in, `{kind: KubeVirt, `+existing+`}`)
}

func gatesOf(t *testing.T, in settings.Input) []string {
	t.Helper()
	obj, err := kubeVirt.Render(in)
	require.NoError(t, err)
	gates, _, _ := unstructured.NestedStringSlice(obj.Object, "spec", "configuration", "developerConfiguration", "featureGates")
	return gates
}

func TestFittingTheNodes(t *testing.T) {
	server := func(taint string) string {
		return `{metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}, status: {nodeInfo: {architecture: amd64}},
  spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}, {key: ` + taint + `, effect: NoExecute}]}}, `
	}
	const (
		amd, arm      = `{status: {nodeInfo: {architecture: amd64}}}, `, `{status: {nodeInfo: {architecture: arm64}}}, `
		k0s, microK8s = `{status: {nodeInfo: {kubeletVersion: v1.34.3+k0s.0}}}, `, `{metadata: {labels: {microk8s.io/cluster: "true"}}}`
		available     = `status: {conditions: [{type: Available, status: "True"}]}`
		onArm         = `spec: {configuration: {architectureConfiguration: {defaultArchitecture: arm64}}}`

		placement, architecture = "infra.nodePlacement", "configuration.architectureConfiguration.defaultArchitecture"
		root                    = "customizeComponents.flags.handler.kubelet-root"
	)
	etcd := server("node-role.kubernetes.io/etcd")
	for name, tc := range map[string]struct{ nodes, existing, path, want string }{
		"Rancher's servers":                {etcd + amd, "", placement, `{}`},
		"a taint that KubeVirt tolerates":  {server("CriticalAddonsOnly") + amd, "", placement, `null`},
		"a server that is away":            {server("node.kubernetes.io/unreachable") + amd, "", placement, `null`},
		"one server that takes pods":       {etcd + server("CriticalAddonsOnly"), "", placement, `null`},
		"pods that work beside the taint":  {etcd + amd, available, placement, `null`},
		"an install that hangs on a taint": {etcd + amd, `status: {}`, placement, `{}`},

		"unlabelled workers":      {etcd + arm, "", architecture, `arm64`},
		"workers of both":         {etcd + arm + amd, "", architecture, `amd64`},
		"the one in use stays":    {etcd + arm + amd, onArm, architecture, `arm64`},
		"so does KubeVirt's own":  {arm + amd, `status: {defaultArchitecture: arm64}`, architecture, `arm64`},
		"the only worker is away": {etcd, onArm, architecture, `arm64`},
		"no host has it any more": {etcd + amd, onArm, architecture, `amd64`},

		"k0s":                    {k0s, "", root, `/var/lib/k0s/kubelet`},
		"MicroK8s":               {microK8s, "", root, `/var/snap/microk8s/common/var/lib/kubelet`},
		"nodes that differ":      {k0s + amd, "", root, `null`},
		"a KubeVirt that exists": {k0s, available, root, `null`},
	} {
		t.Run(name, func(t *testing.T) {
			rendertest.AssertRenders(t, kubeVirt, onNodes(t, `{}`, tc.nodes, tc.existing), tc.path, tc.want)
		})
	}
}

func TestKubeVirtIsToldOfPrometheusOnlyIfItMust(t *testing.T) {
	prometheus := func(account string, year int) settings.Prometheus {
		return settings.Prometheus{Account: types.NamespacedName{Namespace: "monitoring", Name: account}, Created: time.Date(year, 1, 1, 0, 0, 0, 0, time.UTC)}
	}
	const (
		made = `metadata: {creationTimestamp: "2020-01-01T00:00:00Z"}`
		told = `metadata: {annotations: {keelson.dev/discovered: '{"monitorNamespace": "monitoring", "monitorAccount": "old"}'}},
  spec: {monitorNamespace: monitoring, monitorAccount: old}`
	)
	type all = []settings.Prometheus
	for name, tc := range map[string]struct {
		prometheuses all
		existing     string
		hasMonitor   bool
		want         string
	}{
		"none":                        {want: `null`},
		"a chart's":                   {all{prometheus("chart", 2019)}, "", false, `chart`},
		"kube-prometheus":             {all{prometheus("chart", 2018), prometheus("prometheus-k8s", 2019)}, made, false, `null`},
		"kube-prometheus came later":  {all{prometheus("prometheus-k8s", 2021)}, made, false, `prometheus-k8s`},
		"KubeVirt has its monitor":    {all{prometheus("chart", 2021)}, made, true, `null`},
		"it is away":                  {nil, told, true, `old`},
		"an older one does not count": {all{prometheus("chart", 2018), prometheus("old", 2019)}, told, true, `old`},
		"it is replaced":              {all{prometheus("chart", 2021)}, told, true, `chart`},
	} {
		t.Run(name, func(t *testing.T) {
			in := onNodes(t, `{}`, "", tc.existing)
			in.Neighbours = settings.Neighbours{Prometheuses: tc.prometheuses, KubeVirtHasMonitor: tc.hasMonitor}
			rendertest.AssertRenders(t, kubeVirt, in, "monitorAccount", tc.want)
		})
	}
}

func TestFittingKubeVirtsVersion(t *testing.T) {
	for status, want := range map[string]struct {
		oldGates bool
		firmware string
	}{
		`{}`:                                {false, `/usr/share/OVMF`},
		`{observedKubeVirtVersion: v1.7.4}`: {true, `/usr/share/OVMF`},
		`{observedKubeVirtVersion: v1.7.4, targetKubeVirtVersion: v1.8.4}`: {true, `/usr/share/OVMF`},
		`{observedKubeVirtVersion: v1.8.4}`:                                {false, `/usr/share/OVMF`},
		`{observedKubeVirtVersion: v1.8.4, targetKubeVirtVersion: v1.9.0}`: {false, `null`},
	} {
		t.Run(status, func(t *testing.T) {
			in := onNodes(t, `featureGates: {disableMDevConfiguration: true}`, "", `status: `+status)
			rendertest.AssertRenders(t, kubeVirt, in, "configuration.architectureConfiguration.amd64.ovmfPath", want.firmware)
			mediated := map[bool]string{true: `null`, false: `{enabled: false}`}[want.oldGates]
			rendertest.AssertRenders(t, kubeVirt, in, "configuration.mediatedDevicesConfiguration", mediated)
			for _, gate := range []string{"MultiArchitecture", "DisableMDEVConfiguration"} {
				assert.Equal(t, want.oldGates, slices.Contains(gatesOf(t, in), gate), gate)
			}
		})
	}
}

func TestEmulationNeedsNoHyperVLabels(t *testing.T) {
	for developer, isOn := range map[string]bool{
		`useEmulation: false`: true,
		`useEmulation: true`:  false,
		`useEmulation: true, featureGates: {HypervStrictCheck: true}`: true,
	} {
		in := rendertest.Input(t, `overrides: {kubevirt: {configuration: {developerConfiguration: {`+developer+`}}}}`)
		assert.Equal(t, isOn, slices.Contains(gatesOf(t, in), "HypervStrictCheck"), developer)
	}
}

func TestPasst(t *testing.T) {
	at := func(version string) settings.Input {
		return onNodes(t, `{}`, "", `status: {observedKubeVirtVersion: `+version+`}`)
	}
	assert.NotContains(t, gatesOf(t, at("v1.9.0")), "PasstBinding")
	asked := rendertest.Annotated(at("v1.9.0"), hcov1.AnnotationDeployPasst, "true")
	assert.Contains(t, gatesOf(t, asked), "PasstBinding")
	assert.Empty(t, kubeVirt.ClusterWarnings(asked))
	assert.Len(t, kubeVirt.ClusterWarnings(rendertest.Annotated(at("v1.7.4"), hcov1.AnnotationDeployPasst, "true")), 1)
}

func TestOvercommitNeedsSwap(t *testing.T) {
	const (
		nodes = `{metadata: {name: bare}}, {metadata: {name: swaps}, status: {nodeInfo: {swap: {capacity: 1024}}}},
  {metadata: {name: reserved}, spec: {taints: [{key: other, effect: NoSchedule}]}}`
		density = `higherWorkloadDensity: {memoryOvercommitPercentage: `
	)
	assert.Empty(t, kubeVirt.ClusterWarnings(onNodes(t, density+`100}`, nodes, "")))
	assert.Equal(t, []string{"memory is overcommitted to 150%, and nodes report no swap (bare): a machine there is killed when its node runs out"},
		kubeVirt.ClusterWarnings(onNodes(t, density+`150}`, nodes, "")))
}
