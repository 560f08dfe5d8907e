package checks

import (
	"cmp"
	"errors"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/storage"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/terminal"
)

const (
	withKVM    = `{metadata: {name: good, labels: {kubevirt.io/schedulable: "true", disk: ssd}}, status: {allocatable: {devices.kubevirt.io/kvm: 1k}}}`
	withoutKVM = `{metadata: {name: bad, labels: {kubevirt.io/schedulable: "true"}}, status: {allocatable: {devices.kubevirt.io/kvm: "0"}}}`
	unreported = `{metadata: {name: fresh}}`
	tainted    = `{metadata: {name: tainted}, spec: {taints: [{key: team, effect: NoSchedule}]}}`
	cordoned   = `{metadata: {name: cordoned}, spec: {taints: [{key: node.kubernetes.io/unschedulable, effect: NoSchedule}]}}`

	privateImage = `{dataImportCronTemplates: [{metadata: {name: private}, spec: {schedule: "0 0 * * *", managedDataSource: private, template: {spec: {
  source: {registry: {url: "docker://registry.example/private", secretRef: login, pullMethod: PULL}}, storage: {resources: {requests: {storage: 1Gi}}}}}}}]}`
)

var forbidden = apierrors.NewForbidden(schema.GroupResource{}, "", errors.New("no"))

// scenario is how a cluster differs from a sound one, in which nothing that the spec names exists.
type scenario struct {
	pre         bool
	spec, patch string
	nodes       []string
	change      func(*Observation)
}

func parse[T any](t *testing.T, text string) (value T) {
	t.Helper()
	require.NoError(t, yaml.UnmarshalStrict([]byte(text), &value))
	return value
}

// admitted keeps the files by their specs, since reading one compiles the whole schema.
var admitted = map[string]manifest.File{}

func withDefaults(t *testing.T, spec string) manifest.File {
	t.Helper()
	file, known := admitted[spec]
	if !known {
		var err error
		file, err = manifest.Read(strings.NewReader("apiVersion: hco.kubevirt.io/v1beta1\nkind: HyperConverged\nmetadata: {name: kubevirt-hyperconverged}\nspec: " + spec))
		require.NoError(t, err)
		admitted[spec] = file
	}
	file.HyperConverged = file.DeepCopy()
	return file
}

func (s scenario) observation(t *testing.T) Observation {
	t.Helper()
	file := withDefaults(t, cmp.Or(s.spec, "{}"))
	if s.patch != "" {
		file.Annotations = map[string]string{hcov1.AnnotationKubeVirtPatch: s.patch}
	}
	if s.nodes == nil {
		s.nodes = []string{withKVM, withKVM}
	}
	running := cluster.Operator{State: cluster.Running}
	seen := Observation{pre: s.pre, kubernetes: "v1.34.3", skew: Skew{Plugin: "0.2.0", Installed: "0.2.0"}}
	seen.applied.value = file.Written
	seen.operators.value = map[string]cluster.Operator{cluster.HCO: running, cluster.SSP: running, cluster.CDI: {State: cluster.NotFound}}
	seen.virtOperator.value = settings.VirtOperator{Namespace: "kubevirt", Version: "v1.8.4"}
	seen.realCDI.value = &cluster.PeerOperator{Operator: running, Deployment: client.ObjectKey{Namespace: "cdi"}}
	seen.kubeVirtNamespace.value = &metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Labels: labels.Set{enforceLabel: "privileged"}}}
	seen.storageClasses.value = []storagev1.StorageClass{{ObjectMeta: metav1.ObjectMeta{Name: "fast", Annotations: labels.Set{storage.DefaultClass: "true"}}}}
	seen.nodes.value = parse[[]corev1.Node](t, "["+strings.Join(s.nodes, ",")+"]")

	seen.components = map[string]fact[componentState]{}
	var existing []*unstructured.Unstructured
	for kind, version := range map[string]string{component.KubeVirtKind: "v1.8.4", "CDI": "v1.65.0", "SSP": "0.2.0"} {
		state := componentState{installed: true}
		state.Ours = component.Named(kind).Empty()
		state.Ours.Object["status"] = map[string]any{component.Named(kind).VersionField: version}
		seen.components[kind], existing = fact[componentState]{value: state}, append(existing, state.Ours)
	}
	seen.input = component.WithPreviousValues(settings.Input{
		HyperConverged: file.HyperConverged, Cluster: topology.Describe(seen.nodes.value, file.Spec.Workloads.NodePlacement),
	}, existing)
	seen.rendered.value, seen.rendered.err = render(seen.input)
	seen.named = seen.wanted()
	if s.change != nil {
		s.change(&seen)
	}
	return seen
}

func TestASoundClusterPassesEveryCheck(t *testing.T) {
	report := judge(scenario{}.observation(t))
	assert.True(t, report.OK)
	for _, r := range report.Results {
		assert.Equal(t, Passed, r.Verdict, r)
	}
}

func TestVerdicts(t *testing.T) {
	without := func(kind string) func(*Observation) {
		return func(seen *Observation) {
			delete(seen.components, kind)
			delete(seen.input.Existing, kind)
		}
	}
	level := func(level string) func(*Observation) {
		return func(seen *Observation) { seen.kubeVirtNamespace.value.Labels[enforceLabel] = level }
	}
	hook := func(e effect, b backing) func(*Observation) {
		return func(seen *Observation) {
			seen.webhooks.value = []webhook{{owner: "ValidatingWebhookConfiguration policy", effect: e, backing: fact[backing]{value: b}}}
		}
	}
	hcoDown := func(seen *Observation) {
		seen.operators.value[cluster.HCO] = cluster.Operator{State: cluster.NotRunning}
	}
	noClass := func(seen *Observation) { seen.storageClasses.value[0].Annotations = nil }
	provisioner := func(name, profile string) func(*Observation) {
		return func(seen *Observation) {
			seen.storageClasses.value[0].Provisioner = name
			if profile != "" {
				seen.profiles.value = map[string]*cdiv1.StorageProfile{"fast": parse[*cdiv1.StorageProfile](t, profile)}
			}
		}
	}
	const (
		sharedBlock = `{status: {claimPropertySets: [{accessModes: [ReadWriteMany], volumeMode: Block}]}}`
		overcommit  = `{higherWorkloadDensity: {memoryOvercommitPercentage: 150}}`
		k3s         = `{metadata: {name: k3s}, status: {nodeInfo: {kubeletVersion: v1.34.3+k3s1}}}`
		microK8s    = `{metadata: {name: micro, labels: {microk8s.io/cluster: "true"}}}`
		server      = `{metadata: {labels: {node-role.kubernetes.io/control-plane: ""}}, spec: {taints: [{key: node-role.kubernetes.io/etcd, effect: NoExecute}]}}`
	)
	const emulate = `[{"op": "add", "path": "/spec/configuration/developerConfiguration/useEmulation", "value": true}]`

	for name, tc := range map[string]struct {
		scenario
		check   string
		verdict Verdict
		says    string
	}{
		"an old Kubernetes": {scenario{change: func(s *Observation) { s.kubernetes = "v1.29.1" }}, "kubernetes", Failed, "needs 1.30"},

		"nothing installed":                {scenario{change: func(s *Observation) { s.applied.value = nil }}, "keelson", Failed, "no HyperConverged"},
		"nothing installed yet":            {scenario{pre: true, change: func(s *Observation) { s.applied.value = nil }}, "keelson", Passed, "yet"},
		"a dead operator":                  {scenario{change: hcoDown}, "keelson", Failed, "hco-operator is not running"},
		"an upgrade may cure it":           {scenario{pre: true, change: hcoDown}, "keelson", Warning, "hco-operator is not running"},
		"an older plugin":                  {scenario{change: func(s *Observation) { s.skew.Installed = "0.3.0" }}, "keelson", Warning, "runs Keelson 0.3.0"},
		"upstream's operator":              {scenario{pre: true, change: func(s *Observation) { s.upstream.value.Running = "Deployment x" }}, "keelson", Failed, "upstream"},
		"no CDI":                           {scenario{change: without("CDI")}, "peers", Failed, "CDI is not installed"},
		"no CDI yet":                       {scenario{pre: true, change: without("CDI")}, "peers", Passed, "CDI is not installed yet"},
		"no KubeVirt":                      {scenario{change: without(component.KubeVirtKind)}, "peers", Warning, "no virtual machine can run"},
		"a second virt-operator, harmless": {scenario{change: func(s *Observation) { s.virtOperator.err = peeroperator.AmbiguousError{"a", "b"} }}, "peers", Warning, "several"},
		"an untested virt-operator": {scenario{pre: true, change: func(s *Observation) {
			delete(s.input.Existing, component.KubeVirtKind)
			s.virtOperator.value.Version = "v1.2.0"
		}}, "peers", Warning, "v1.2.0 is outside the tested"},

		"a deprecated field":     {scenario{spec: `{vddkInitImage: x}`}, "spec", Warning, "deprecated"},
		"an impossible selector": {scenario{spec: `{infra: {nodePlacement: {nodeSelector: {"a b": c}}}}`}, "spec", Failed, "nodeSelector"},
		"a stale patch":          {scenario{pre: true, patch: `[{"op": "replace", "path": "/spec/gone/field", "value": 1}]`}, "patches", Failed, "does not apply in Keelson 0.2.0"},
		"a patch with no CRD":    {scenario{pre: true, patch: emulate}, "patches", Unknown, "CRD is not at hand"},

		"no Nodes":               {scenario{pre: true, nodes: []string{}}, "placement", Unknown, "no Nodes"},
		"Nodes that are hidden":  {scenario{change: func(s *Observation) { s.nodes.err = forbidden }}, "placement", Unknown, "you may not read the Nodes"},
		"infra without a node":   {scenario{pre: true, spec: `{infra: {nodePlacement: {nodeSelector: {disk: tape}}}}`}, "placement", Failed, "spec.infra.nodePlacement matches no node"},
		"infra with a node":      {scenario{spec: `{infra: {nodePlacement: {nodeSelector: {disk: ssd}}}}`}, "placement", Passed, ""},
		"every node is tainted":  {scenario{pre: true, nodes: []string{tainted}}, "placement", Failed, "taints"},
		"the taint is tolerated": {scenario{nodes: []string{tainted}, spec: `{infra: &all {nodePlacement: {tolerations: [{operator: Exists}]}}, workloads: *all}`}, "placement", Passed, ""},
		"a cordon will pass":     {scenario{nodes: []string{cordoned}}, "placement", Passed, ""},
		"KSM on no node":         {scenario{spec: `{ksmConfiguration: {nodeLabelSelector: {matchLabels: {a: b}}}}`}, "placement", Warning, `"a=b" matches no node`},

		"no KVM":                   {scenario{nodes: []string{withoutKVM}}, "kvm", Failed, "no node has /dev/kvm"},
		"no KVM stops no upgrade":  {scenario{pre: true, nodes: []string{withoutKVM}}, "kvm", Warning, "no node has /dev/kvm"},
		"KVM on some":              {scenario{nodes: []string{withKVM, withoutKVM}}, "kvm", Warning, "missing on bad"},
		"KVM before KubeVirt":      {scenario{nodes: []string{unreported}}, "kvm", Unknown, "until KubeVirt runs"},
		"KVM after an uninstall":   {scenario{nodes: []string{withoutKVM}, change: without(component.KubeVirtKind)}, "kvm", Unknown, "until KubeVirt runs"},
		"emulation":                {scenario{nodes: []string{withoutKVM}, patch: emulate}, "kvm", Warning, "emulation is on"},
		"a drain of the only node": {scenario{nodes: []string{withKVM}}, "drain", Passed, "stops virtual machines"},
		"a drain that surprises":   {scenario{nodes: []string{withKVM, tainted}}, "drain", Warning, "stops virtual machines"},
		"a drain that hangs":       {scenario{nodes: []string{withKVM}, spec: `{evictionStrategy: LiveMigrate}`}, "drain", Warning, "never ends"},

		"a baseline namespace":    {scenario{pre: true, change: level("baseline")}, "pod-security", Failed, "refuses virt-handler"},
		"an unlabelled namespace": {scenario{change: level("")}, "pod-security", Unknown, "default level"},

		"no default class":                  {scenario{change: noClass}, "storage", Failed, "golden images"},
		"no default class stops no install": {scenario{pre: true, change: noClass}, "storage", Warning, "golden images"},
		"no default class and no image":     {scenario{spec: `{enableCommonBootImageImport: false}`, change: noClass}, "storage", Warning, "each disk"},

		"a profile with no modes":         {scenario{change: provisioner("rancher.io/local-path", `{}`)}, "storage", Failed, "no access mode for the class fast"},
		"an upgrade will complete it":     {scenario{pre: true, change: provisioner("rancher.io/local-path", `{}`)}, "storage", Passed, "Keelson makes"},
		"static volumes that are missing": {scenario{pre: true, change: provisioner("kubernetes.io/no-provisioner", `{}`)}, "storage", Warning, "no access mode"},
		"block storage before CDI":        {scenario{pre: true, change: provisioner("driver.longhorn.io", "")}, "storage", Warning, "device_ownership"},
		"block storage by its profile":    {scenario{change: provisioner("san.example", sharedBlock)}, "storage", Warning, "device_ownership"},
		"local disks before CDI":          {scenario{pre: true, change: provisioner("rancher.io/local-path", "")}, "drain", Warning, "blocks every"},
		"shared disks":                    {scenario{change: provisioner("san.example", sharedBlock)}, "drain", Passed, "migrates"},
		"local disks on one node":         {scenario{nodes: []string{withKVM}, change: provisioner("rancher.io/local-path", "")}, "drain", Passed, "stops"},

		"only dedicated servers": {scenario{pre: true, nodes: []string{server}}, "placement", Failed, "spec.infra.nodePlacement tolerates the taints of no node"},
		"servers and an agent":   {scenario{pre: true, nodes: []string{server, withKVM}}, "placement", Passed, ""},
		"a virt-operator that demands a server": {scenario{pre: true, nodes: []string{server, withKVM}, change: func(s *Observation) {
			s.virtOperatorDeployment.Spec.Template.Spec = parse[corev1.PodSpec](t, `affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution:
  {nodeSelectorTerms: [{matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]}]}}}`)
		}}, "placement", Failed, "virt-operator"},
		"MicroK8s, not fitted":       {scenario{nodes: []string{microK8s}}, "kubelet", Warning, "/var/snap/microk8s/common/var/lib/kubelet"},
		"overcommit with no swap":    {scenario{pre: true, spec: overcommit}, "memory", Warning, "150%"},
		"the add-ons' Multus on k3s": {scenario{pre: true, nodes: []string{k3s}, change: func(s *Observation) { s.addsNetworkAddons = true }}, "network", Warning, "k3s does not read"},

		"a missing class":                   {scenario{spec: `{vmStateStorageClass: gone}`}, "references", Failed, "StorageClass gone"},
		"a missing Secret stops no install": {scenario{pre: true, spec: strings.Replace(privateImage, "PULL", "node", 1)}, "references", Warning, "Secret kubevirt-os-images/login"},
		"the poller's Secret":               {scenario{spec: strings.Replace(privateImage, "PULL", "pod", 1)}, "references", Failed, "Secret cdi/login"},
		"a missing migration network":       {scenario{pre: true, spec: `{liveMigrationConfig: {network: fast}}`}, "references", Failed, "NetworkAttachmentDefinition kubevirt/fast"},
		"a Secret that is hidden": {scenario{spec: strings.Replace(privateImage, "PULL", "node", 1), change: func(s *Observation) { s.named[0].exists.err = forbidden }},
			"references", Unknown, "you may not read Secret"},

		"a dead webhook in the way": {scenario{pre: true, change: hook(blocksTheStack, noPod)}, "webhooks", Failed, "no ready pod"},
		"a dead webhook elsewhere":  {scenario{change: hook(blocksOthers, noService)}, "webhooks", Warning, "does not exist"},
		"a dead webhook that the install may cure": {scenario{pre: true, change: func(s *Observation) {
			hook(blocksTheStack, noPod)(s)
			s.webhooks.value[0].service.Namespace = s.virtOperator.value.Namespace
		}}, "webhooks", Warning, "no ready pod"},
		"a webhook behind a URL": {scenario{change: hook(blocksTheStack, outside)}, "webhooks", Unknown, "policy"},

		"an upgrade that restarts pods": {scenario{change: func(s *Observation) {
			s.skew.Installed, s.upgrade.value = "0.1.0", preview.Report{Changes: []preview.Outcome{{Component: "KubeVirt", RestartsPodsFor: []string{"spec.infra"}}}}
		}}, "upgrade", Warning, "restarts KubeVirt's own pods"},
		"an upgrade that moves a peer": {scenario{change: func(s *Observation) {
			older := componentState{definition: &metav1.ObjectMeta{Labels: map[string]string{install.Label: "kubevirt"}}}
			older.Ours = &unstructured.Unstructured{Object: map[string]any{"status": map[string]any{"observedKubeVirtVersion": "v1.7.4"}}}
			s.skew.Installed, s.components["KubeVirt"] = "0.1.0", fact[componentState]{value: older}
		}}, "upgrade", Warning, "also moves KubeVirt from v1.7.4"},
	} {
		t.Run(name, func(t *testing.T) {
			report := judge(tc.observation(t))
			var found bool
			for _, r := range report.Results {
				found = found || r.Check == tc.check && r.Verdict == tc.verdict && strings.Contains(r.Message, tc.says)
				assert.False(t, r.Verdict == Failed && r.Fix == "", "%q has no fix", r.Message)
			}
			assert.True(t, found, report.Text(terminal.Plain))
			assert.Equal(t, tc.verdict != Failed, report.OK, report.Text(terminal.Plain))
		})
	}
}

func TestAnImportedImageProvesThatBlockVolumesWork(t *testing.T) {
	seen := scenario{}.observation(t)
	seen.storageClasses.value[0].Provisioner = "ebs.csi.aws.com"
	assert.Contains(t, judge(seen).Text(terminal.Plain), "device_ownership")
	seen.input.Status = parse[hcov1.HyperConvergedStatus](t,
		`dataImportCronTemplates: [{spec: {template: {spec: {storage: {}}}}, status: {conditions: [{type: UpToDate, status: "True"}]}}]`)
	assert.NotContains(t, judge(seen).Text(terminal.Plain), "device_ownership")
}

func TestOnlyAWebhookThatIsSureToBeAskedBlocksTheStack(t *testing.T) {
	const pods = `rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]`
	for text, want := range map[string]effect{
		pods: blocksTheStack,
		`rules: [{operations: ["*"], apiGroups: ["*"], resources: ["*/*"]}]`:                      blocksTheStack,
		`rules: [{operations: [UPDATE], apiGroups: [kubevirt.io], resources: [kubevirts]}]`:       blocksTheStack,
		`rules: [{operations: [DELETE], apiGroups: [kubevirt.io], resources: [kubevirts]}]`:       blocksOthers,
		`rules: [{operations: [CREATE], apiGroups: [kubevirt.io], resources: [virtualmachines]}]`: blocksOthers,
		`rules: [{operations: [CREATE], apiGroups: [""], resources: [pods/eviction]}]`:            blocksOthers,
		pods + `, failurePolicy: Ignore`:                                                          failsOpen,
		pods + `, namespaceSelector: {matchLabels: {mesh: "yes"}}`:                                blocksTheStack,
		pods + `, namespaceSelector: {matchLabels: {mesh: "no"}}`:                                 blocksOthers,
		pods + `, objectSelector: {matchLabels: {inject: "yes"}}`:                                 blocksOthers,
		pods + `, matchConditions: [{name: a, expression: b}]`:                                    blocksOthers,
	} {
		assert.Equal(t, want, effectOf(parse[admissionv1.ValidatingWebhook](t, "{"+text+"}"), labels.Set{"mesh": "yes"}), text)
	}
}

func TestTheClustersTextStaysText(t *testing.T) {
	seen := scenario{change: func(s *Observation) { s.kubernetes = "\x1b[2J" }}.observation(t)
	assert.NotContains(t, judge(seen).Text(terminal.Plain), "\x1b")
}
