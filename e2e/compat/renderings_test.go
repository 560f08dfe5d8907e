package compat

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/json"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/e2e/internal/harness"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// referenceSchedule is the dataImportSchedule that the renderings were made with.
const referenceSchedule = "7 3/12 * * *"

type rendering struct {
	Input *unstructured.Unstructured `json:"input"`
	Specs map[string]any             `json:"specs"`
}

func object(gvk schema.GroupVersionKind, namespace, name string) *unstructured.Unstructured {
	return harness.StandIn{GroupVersionKind: gvk}.Object(namespace, name)
}

func hyperConverged() *unstructured.Unstructured {
	return object(hcov1.GroupVersion.WithKind("HyperConverged"), harness.OperatorNamespace, hcov1.Name)
}

func components() map[string]*unstructured.Unstructured {
	return map[string]*unstructured.Unstructured{
		"CDI":                 object(cdiv1.GroupVersion.WithKind("CDI"), "", hcov1.CDIName),
		"SSP":                 object(sspv1.GroupVersion.WithKind("SSP"), harness.OperatorNamespace, hcov1.SSPName),
		"KubeVirt":            harness.KubeVirt.Object(harness.OperatorNamespace, hcov1.KubeVirtName),
		"NetworkAddonsConfig": harness.NetworkAddonsConfig.Object("", hcov1.NetworkAddonsName),
	}
}

// installUpstream installs upstream's CRDs, in place of ours where we have one.
func installUpstream(t *testing.T, c *harness.Cluster, plurals ...string) {
	t.Helper()
	for _, plural := range plurals {
		install(t, c, upstreamCRD(t, plural))
	}
}

func install(t *testing.T, c *harness.Cluster, theirs *crd) {
	t.Helper()
	stored := &crd{ObjectMeta: metav1.ObjectMeta{Name: theirs.Name}}
	if c.Client.Get(t.Context(), client.ObjectKeyFromObject(stored), stored) != nil {
		c.Create(theirs)
		return
	}
	before := stored.DeepCopy()
	stored.Spec = theirs.Spec
	require.NoError(t, c.Client.Patch(t.Context(), stored, client.MergeFrom(before))) // The status of a new CRD would break a lock.
}

// configure gives the HyperConverged the spec and annotations of the input.
// It takes no lock, which HCO's writes of the status would break again and again during an install.
func configure(t *testing.T, c *harness.Cluster, input *unstructured.Unstructured) {
	t.Helper()
	patch, err := json.Marshal([]map[string]any{
		{"op": "add", "path": "/spec", "value": input.Object["spec"]},
		{"op": "add", "path": "/metadata/annotations", "value": input.GetAnnotations()},
	})
	require.NoError(t, err)
	require.NoError(t, c.Client.Patch(t.Context(), hyperConverged(), client.RawPatch(types.JSONPatchType, patch)))
}

func checkRenderings(t *testing.T, c *harness.Cluster, after func()) {
	t.Helper()
	for _, path := range upstreamFiles(t, "renderings/*.yaml") {
		want := read[rendering](t, path)
		require.Len(t, want.Specs, 4, path)
		for _, kind := range []string{"KubeVirt", "CDI"} { // A deliberate difference: only an uninstall passes RemoveWorkloads on.
			require.NoError(t, unstructured.SetNestedField(want.Specs, "BlockUninstallIfWorkloadsExist", kind, "uninstallStrategy"))
		}
		dropStrictCheckUnderEmulation(t, want.Specs)
		configure(t, c, want.Input)
		for kind, obj := range components() {
			harness.WaitFor(c, obj, func(t *assert.CollectT, obj *unstructured.Unstructured) {
				assert.JSONEq(t, canonical(want.Specs[kind]), canonical(obj.Object["spec"]), "%s in %s", kind, filepath.Base(path))
			})
		}
		after()
	}
}

// dropStrictCheckUnderEmulation is another deliberate difference: a node without KVM has none of the labels that the gate selects.
func dropStrictCheckUnderEmulation(t *testing.T, specs map[string]any) {
	t.Helper()
	at := func(field string) []string {
		return []string{"KubeVirt", "configuration", "developerConfiguration", field}
	}
	if emulates, _, _ := unstructured.NestedBool(specs, at("useEmulation")...); emulates {
		gates, _, _ := unstructured.NestedStringSlice(specs, at("featureGates")...)
		gates = slices.DeleteFunc(gates, func(gate string) bool { return gate == "HypervStrictCheck" })
		require.NoError(t, unstructured.SetNestedStringSlice(specs, gates, at("featureGates")...))
	}
}

// create starts the stack, with the schedule of the renderings.
func create(c *harness.Cluster) {
	c.Serve(harness.OpenShiftNetwork) // Upstream asks for the IPAM controller everywhere.
	c.PeerOperator(harness.OperatorNamespace, "virt-operator", "v1.8.4", map[string]string{"kubevirt.io": "virt-operator"})
	c.Create(hyperConverged())
	c.PatchStatus(hyperConverged(), fmt.Sprintf(`{status: {dataImportSchedule: %q}}`, referenceSchedule))
}

func TestRenderingsWithOurCRDs(t *testing.T) {
	needsUpstream(t)
	c := harness.New(t, harness.Stopped(harness.HCO))
	installUpstream(t, c, "kubevirts", "networkaddonsconfigs")
	create(c)
	c.Start(harness.HCO)
	checkRenderings(t, c, func() {})
}

// The test plays CDI's operator, so that nothing of the stub is involved.
func TestHCOAndSSPAreQuietOnUpstreamsCRDs(t *testing.T) {
	needsUpstream(t)
	c := harness.New(t, harness.Only(harness.HCO, harness.SSP), harness.AllStopped())
	installUpstream(t, c, "hyperconvergeds", "ssps", "cdis", "datavolumes", "datasources", "dataimportcrons", "kubevirts", "networkaddonsconfigs")
	create(c)
	c.Start(harness.HCO)
	c.Start(harness.SSP)

	const available = `conditions: [{type: Available, status: "True"}]`
	c.WaitExists(components()["CDI"])
	c.Patch(components()["CDI"], `{status: {`+available+`}}`)

	watched := []client.Object{hyperConverged(), components()["SSP"]}
	checkRenderings(t, c, func() { c.AssertQuiet(watched...) })

	configure(t, c, c.Decode(`
apiVersion: hco.kubevirt.io/v1beta1
kind: HyperConverged
spec:
  certConfig: {server: {duration: 1440m, renewBefore: 1.5h}}
  workloadUpdateStrategy: {batchEvictionInterval: 90s}
  liveMigrationConfig: {bandwidthPerMigration: 1024Mi}
  liveUpdateConfiguration: {maxGuest: 2048Mi}
  resourceRequirements: {storageWorkloads: {limits: {cpu: "0.5", memory: 1024Mi}}}
  networkBinding: {sidecar: {computeResourceOverhead: {requests: {cpu: "0.10"}}}}
  dataImportCronTemplates:
    - metadata: {name: odd}
      spec:
        schedule: "0 3 * * *"
        managedDataSource: odd
        template: {metadata: {}, status: {}, spec: {source: {registry: {url: "docker://mirror.example/odd"}}, storage: {resources: {requests: {storage: 1024Mi}}}}}`)[0])
	// The real operator writes the whole object back, with the empty fields that its Go types have.
	c.Patch(components()["CDI"], `{spec: {infra: {}, workload: {}, customizeComponents: {}}}`)
	c.WaitExists(&cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Namespace: sspv1.GoldenImagesNamespace, Name: "odd"}})
	c.Settle()

	kubeVirt := components()["KubeVirt"]
	c.Get(kubeVirt)
	c.PatchStatus(kubeVirt, fmt.Sprintf(`{status: {observedGeneration: %d, %s}}`, kubeVirt.GetGeneration(), available))
	c.PatchStatus(components()["NetworkAddonsConfig"], `{status: {`+available+`}}`)
	harness.WaitFor(c, &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: harness.OperatorNamespace, Name: hcov1.Name}},
		func(t *assert.CollectT, hc *hcov1.HyperConverged) {
			assert.Equal(t, hcov1.SystemHealthHealthy, hc.Status.SystemHealthStatus, "%v", hc.Status.Conditions)
			assert.True(t, meta.IsStatusConditionFalse(hc.Status.Conditions, conditions.OwnershipContested))
		})
	c.AssertQuiet(watched...)

	mark := c.Mark()
	c.Restart(harness.HCO)
	c.Restart(harness.SSP)
	c.AssertQuietSince(mark, watched...)
}

// canonical encodes a spec without the differences that carry no meaning.
func canonical(spec any) string {
	encoded, _ := json.Marshal(normalize(spec))
	return string(encoded)
}

func normalize(value any) any {
	switch value := value.(type) {
	case []any:
		var items []any
		for _, item := range value {
			items = append(items, normalize(item))
		}
		return items
	case map[string]any:
		fields := map[string]any{}
		for key, child := range value {
			fields[key] = normalize(child)
		}
		if gates, ok := fields["featureGates"].([]any); ok {
			slices.SortFunc(gates, func(a, b any) int { return strings.Compare(fmt.Sprint(a), fmt.Sprint(b)) })
		}
		maps.DeleteFunc(fields, isMeaningless)
		return fields
	}
	return value
}

func isMeaningless(key string, value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case map[string]any:
		return len(value) == 0 && slices.Contains([]string{"customizeComponents", "metadata", "status", "infra", "workload", "tokenGenerationService"}, key)
	}
	return key == "productVersion"
}
