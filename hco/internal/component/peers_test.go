package component

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/ownership"
)

// over returns the input for a cluster in which the resource exists already.
func over(t *testing.T, in Input, existing string) Input {
	t.Helper()
	return in.WithPreviousValues([]*unstructured.Unstructured{object(t, existing)})
}

func TestOurVersionNeverReachesAPeer(t *testing.T) {
	for _, c := range []Component{kubeVirt, cdi, networkAddons} {
		for existing, want := range map[string]string{
			`{kind: Another}`: fixedVersion,
			`{kind: ` + c.Kind + `, metadata: {labels: {app.kubernetes.io/version: 0.1.0}}, spec: {productVersion: 0.1.0}}`: "0.1.0",
			`{kind: ` + c.Kind + `, spec: {}}`: "",
		} {
			obj, err := c.Render(over(t, input(t, `{}`), existing))
			require.NoError(t, err)
			assert.Equal(t, want, obj.GetLabels()[ownership.VersionLabel], existing)
			if product, _, _ := unstructured.NestedString(obj.Object, "spec", "productVersion"); c.Kind == KubeVirtKind {
				assert.Equal(t, want, product, existing)
			}
		}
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
			in := over(t, input(t, tc.spec), `{kind: KubeVirt, status: `+tc.status+`}`)
			in.VirtOperator.Version = tc.tag
			if tc.patch != "" {
				in = annotated(in, hcov1.AnnotationKubeVirtPatch, `[{"op": "add", `+tc.patch+`}]`)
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

func TestClusterWarnings(t *testing.T) {
	for _, tc := range []struct {
		Component
		spec, status, want string
	}{
		{kubeVirt, `{}`, `{}`, ""},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.7.0}`, ""},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.9.12}`, ""},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.6.3}`, "KubeVirt v1.6.3 is outside the tested versions (1.7 to 1.9)"},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: v1.10.0}`, "KubeVirt v1.10.0 is outside the tested versions (1.7 to 1.9)"},
		{kubeVirt, `{}`, `{observedKubeVirtVersion: devel}`, "KubeVirt devel is outside the tested versions (1.7 to 1.9)"},
		{kubeVirt, `featureGates: {videoConfig: false}`, `{observedKubeVirtVersion: v1.8.4}`, ""},
		{kubeVirt, `featureGates: {videoConfig: false}`, `{observedKubeVirtVersion: v1.9.0}`,
			"spec.featureGates.videoConfig is false, but KubeVirt 1.9 and later always have that feature"},
		{cdi, `{}`, `{observedVersion: v1.65.1}`, ""},
		{cdi, `{}`, `{observedVersion: v1.60.0}`, "CDI v1.60.0 is outside the tested versions (1.65)"},
		{cdi, `{}`, `{observedVersion: 0.2.0, conditions: [{type: OwnershipContested}]}`, ""},
		{ssp, `{}`, `{observedVersion: 0.2.0}`, ""},
	} {
		in := over(t, input(t, tc.spec), `{kind: `+tc.Kind+`, status: `+tc.status+`}`)
		assert.Equal(t, tc.want, strings.Join(tc.ClusterWarnings(in), "; "), tc.status)
	}
}

func TestWorkersWithoutTheRole(t *testing.T) {
	const (
		controlPlane = `{metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}, spec: {taints: [{key: node-role.kubernetes.io/control-plane, effect: NoSchedule}]}}`
		reserved     = `{spec: {taints: [{key: vms, effect: NoSchedule}]}}`
	)
	for name, tc := range map[string]struct {
		nodes, spec string
		workers     int
	}{
		"kubeadm":               {controlPlane + `, {}, {}`, `{}`, 2},
		"cordoned or away":      {`{spec: {unschedulable: true, taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}}, {spec: {taints: [{key: node.kubernetes.io/unreachable, effect: NoExecute}]}}`, `{}`, 2},
		"only discouraged":      {`{spec: {taints: [{key: busy, effect: PreferNoSchedule}]}}`, `{}`, 1},
		"reserved for others":   {reserved + `, {}`, `{}`, 1},
		"reserved for us":       {reserved + `, {}`, `workloads: {nodePlacement: {tolerations: [{key: vms, operator: Exists}]}}`, 2},
		"not selected":          {`{metadata: {labels: {kvm: "true"}}}, {}`, `workloads: {nodePlacement: {nodeSelector: {kvm: "true"}}}`, 1},
		"the role has the word": {`{metadata: {labels: {node-role.kubernetes.io/worker: ""}}}, {}, {}`, `{}`, 1},
	} {
		cluster := DescribeCluster(parse[[]corev1.Node](t, `[`+tc.nodes+`]`), input(t, tc.spec).Spec.Workloads.NodePlacement)
		assert.Equal(t, tc.workers, cluster.WorkerNodes, name)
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
		in := over(t, input(t, `{}`), existing)
		if infra, found := in.Existing[KubeVirtKind].Object["spec"].(map[string]any)["infra"].(map[string]any); found && len(infra) > 0 {
			infra["replicas"] = int64(1) // As the API server gives it.
		}
		in.Cluster = Cluster{Nodes: 2, ControlPlaneNodes: 1, WorkerNodes: 1}
		assertRenders(t, kubeVirt, in, "infra", want.infra)
		assertRenders(t, kubeVirt, in, "configuration.evictionStrategy", want.eviction)
		assert.Contains(t, strings.Join(kubeVirt.ClusterWarnings(in), ""), want.warning, existing)

		in.Spec.EvictionStrategy = "None"
		assert.Empty(t, kubeVirt.ClusterWarnings(in), "a user's own choice needs no warning")
	}
}

func TestAPatchMayRemoveAnIPAMControllerThatIsLeftOut(t *testing.T) {
	in := annotated(input(t, `{}`), hcov1.AnnotationNetworkAddonsPatch, `[{"op": "remove", "path": "/spec/kubevirtIpamController"}]`)
	in.NoCertificateIssuer = true
	assertRenders(t, networkAddons, in, ipamField, `null`)
}

func TestMACRanges(t *testing.T) {
	for _, tc := range []struct{ start, end, problem string }{
		{"", "", ""},
		{"02:00:00:00:00:00", "02:ff:FF:FF:FF:FF", ""},
		{"02:00:00:00:00:FF", "02:00:00:00:01:00", ""},
		{"02:00:00:00:00:01", "02:00:00:00:00:01", "must come after rangeStart"},
		{"06:00:00:00:00:00", "02:00:00:00:00:00", "must come after rangeStart"},
		{"01:00:00:00:00:00", "02:00:00:00:00:00", `rangeStart: Invalid value: "01:00:00:00:00:00": must be a unicast`},
		{"02:00:00:00:00:00", "FF:FF:FF:FF:FF:FF", `rangeEnd: Invalid value: "FF:FF:FF:FF:FF:FF": must be a unicast`},
		{"02:00:00:00:00:00", "", "must be a MAC address"},
	} {
		err := Validate(input(t, fmt.Sprintf(`kubeMacPoolConfiguration: {rangeStart: %q, rangeEnd: %q}`, tc.start, tc.end))).ToAggregate()
		if tc.problem == "" {
			assert.NoError(t, err, tc)
		} else {
			assert.ErrorContains(t, err, tc.problem)
		}
	}
}

func TestNames(t *testing.T) {
	var names Names
	require.NoError(t, names.Set(" kubevirt, NetworkAddonsConfig,"))
	assert.Equal(t, "KubeVirt,NetworkAddonsConfig", names.String())
	assert.EqualError(t, names.Set("virt"), `there is no component "virt": choose from KubeVirt, CDI, NetworkAddonsConfig, SSP`)
}
