package convert

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"keelson.dev/hco/api/v1beta1"
)

func object(t *testing.T, version, spec string) *unstructured.Unstructured {
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: hco.kubevirt.io/"+version+", kind: HyperConverged, metadata: {name: a}, spec: "+spec+"}"), &obj.Object))
	return obj
}

func other(obj *unstructured.Unstructured) *unstructured.Unstructured {
	if IsV1(obj) {
		return ToV1beta1(obj)
	}
	return ToV1(obj)
}

func TestAnEditWinsOverWhatWasKept(t *testing.T) {
	const mediated = "virtualization.mediatedDevicesConfiguration"
	for name, c := range map[string]struct {
		version, spec string
		// edit is made in the other version.
		edit       func(tree)
		path, want string
	}{
		"a tuning policy":    {"v1beta1", `{tuningPolicy: highBurst}`, func(s tree) { s.set(tuningPolicy.v1, "annotation") }, "tuningPolicy", `annotation`},
		"the old spelling":   {"v1beta1", `{mediatedDevicesConfiguration: {mediatedDevicesTypes: [a]}}`, func(s tree) { s.set(mediated+".mediatedDeviceTypes", []any{"b"}) }, "mediatedDevicesConfiguration", `{mediatedDeviceTypes: [b]}`},
		"beside it":          {"v1beta1", `{mediatedDevicesConfiguration: {mediatedDevicesTypes: [a]}}`, func(s tree) { s.set(mediated+".enabled", false) }, "mediatedDevicesConfiguration", `{mediatedDevicesTypes: [a]}`},
		"another level":      {"v1beta1", `{mediatedDevicesConfiguration: {mediatedDevicesTypes: [a]}}`, func(s tree) { s.set(mediated+"."+byNodeField, []any{}) }, "mediatedDevicesConfiguration", `{mediatedDevicesTypes: [a], nodeMediatedDeviceTypes: []}`},
		"a listed gate":      {"v1", `{featureGates: [{name: ALIGNCPUS}, {name: other}]}`, func(s tree) { s.set("featureGates.alignCPUs", false) }, "featureGates", `[{name: ALIGNCPUS, state: Disabled}, {name: other, state: Enabled}]`},
		"1.18's gate":        {"v1", `{featureGates: [{name: videoConfig}]}`, func(s tree) { s.set("featureGates.videoConfig", false) }, "featureGates", `[{name: videoConfig, state: Disabled}]`},
		"1.18's gate, in v1": {"v1beta1", `{featureGates: {videoConfig: true}}`, func(s tree) { s.set("featureGates", []any{map[string]any{"name": "videoConfig", "state": "Disabled"}}) }, "featureGates.videoConfig", `false`},
		"a gate, unset":      {"v1", `{featureGates: [{name: alignCPUs}]}`, func(s tree) { s.take("featureGates.alignCPUs") }, "featureGates", `null`},
		"a gate's field":     {"v1", `{virtualization: {mediatedDevicesConfiguration: {enabled: true}}}`, func(s tree) { s.set("featureGates.disableMDevConfiguration", true) }, mediated, `{enabled: false}`},
		"a default is none":  {"v1", `{featureGates: [{name: persistentReservation}]}`, func(s tree) { s.set("featureGates.persistentReservation", false) }, "featureGates", `[{name: persistentReservation, state: Enabled}]`},
	} {
		view := other(object(t, c.version, c.spec))
		spec, _ := view.Object["spec"].(map[string]any)
		c.edit(spec)
		spec, _ = other(view).Object["spec"].(map[string]any)
		got, _ := tree(spec).get(c.path)
		assert.Equal(t, object(t, c.version, c.want).Object["spec"], got, name)
	}
}

func TestAnUnreadableAnnotationStopsNothing(t *testing.T) {
	obj := object(t, "v1beta1", `{uninstallStrategy: RemoveWorkloads}`)
	obj.SetAnnotations(map[string]string{v1beta1.AnnotationV1OnlyFields: `{"featureGates": 7}`})
	converted := ToV1(obj)
	assert.Equal(t, obj.GetAnnotations(), converted.GetAnnotations())
	assert.Equal(t, object(t, "v1", `{deployment: {uninstallStrategy: RemoveWorkloads}}`).Object["spec"], converted.Object["spec"])
	assert.ErrorContains(t, Problems(obj).ToAggregate(), v1beta1.AnnotationV1OnlyFields)
}

func TestWarnings(t *testing.T) {
	const quiet = `{name: Template}, {name: alignCPUs}, {name: videoConfig}`
	assert.Empty(t, Warnings(ToV1beta1(object(t, "v1",
		`{deployment: {deployNetworkResourcesInjector: true}, observability: {}, featureGates: [`+quiet+`, {name: deployObservabilityController, state: Disabled}]}`))))
	assert.Equal(t, []string{
		`spec.featureGates: "banana" is unknown, and has no effect`,
		`spec.featureGates: "persistentReservation" is deprecated: use spec.storage.persistentReservationConfiguration.enabled`,
		`spec.featureGates: "deployObservabilityController" has no effect: Keelson does not deploy the observability controller`,
		"spec.observability has no effect: Keelson does not deploy the observability controller",
	}, Warnings(ToV1beta1(object(t, "v1",
		`{observability: {allowedAlerts: [none]}, featureGates: [{name: banana}, {name: persistentReservation}, {name: deployObservabilityController}]}`))))
}

func TestV1Text(t *testing.T) {
	for text, want := range map[string]string{
		"spec.dataImportCronTemplates[2].spec.schedule": "spec.workloadSources.dataImportCronTemplates[2].spec.schedule",
		"CDI's spec.infra":                                     "CDI's spec.infra",
		"set spec.uninstallStrategy.":                          "set spec.deployment.uninstallStrategy.",
		"correct spec.infra or spec.workloads":                 "correct spec.deployment.nodePlacements.infra or spec.deployment.nodePlacements.workload",
		"spec.workloads.nodePlacement.affinity":                "spec.deployment.nodePlacements.workload.affinity",
		"spec.featureGates.enableMultiArchBootImageImport":     "spec.workloadSources.enableMultiArchBootImageImport",
		`"/spec/certConfig", template.spec.certConfig, spec.x`: `"/spec/certConfig", template.spec.certConfig, spec.x`,
	} {
		assert.Equal(t, want, V1Text(text))
		assert.Equal(t, want, V1Text(want), "a stored message is reworded again in each pass")
	}
}

func TestOwnersInV1beta1(t *testing.T) {
	entry := func(manager, version, spec string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{Manager: manager, APIVersion: "hco.kubevirt.io/" + version, FieldsV1: metav1.NewFieldsV1(`{"f:spec":` + spec + `}`)}
	}
	obj := ToV1beta1(object(t, "v1", `{featureGates: [{name: alignCPUs}, {name: template}]}`))
	obj.SetManagedFields([]metav1.ManagedFieldsEntry{
		entry("git", "v1", `{"f:featureGates":{},"f:observability":{},"f:storage":{".":{},"f:persistentReservationConfiguration":{"f:enabled":{}}}}`),
		entry("both", "v1beta1", `{"f:tuningPolicy":{}}`),
		entry("both", "v1", `{"f:deployment":{"f:nodePlacements":{"f:infra":{"f:nodeSelector":{"f:a.b/c":{}}}}}}`),
	})
	assert.Equal(t, []metav1.ManagedFieldsEntry{
		entry("git", "v1beta1", `{"f:featureGates":{"f:alignCPUs":{},"f:persistentReservation":{}}}`),
		entry("both", "v1beta1", `{"f:infra":{"f:nodePlacement":{"f:nodeSelector":{"f:a.b/c":{}}}},"f:tuningPolicy":{}}`),
	}, OwnersInV1beta1(obj))
}
