package export

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"keelson.dev/shared/ownership"
)

func object(t *testing.T, kind, fields string) *unstructured.Unstructured {
	t.Helper()
	obj := &unstructured.Unstructured{}
	require.NoError(t, yaml.Unmarshal([]byte("{apiVersion: cdi.kubevirt.io/v1beta1, kind: "+kind+", "+fields+"}"), obj))
	return obj
}

func TestWhichDataSourcesAreTheUsers(t *testing.T) {
	const (
		ssps     = "labels: {keelson.dev/owner: ssp-operator}"
		labelled = "labels: {cdi.kubevirt.io/dataImportCron: nightly}"
	)
	stamped := func(obj *unstructured.Unstructured) { ownership.Stamp(obj.GetKind(), obj) }
	for name, tc := range map[string]struct {
		metadata string
		prepare  func(*unstructured.Unstructured)
		exported bool
	}{
		"a plain one":                             {"namespace: team, name: mine", nil, true},
		"SSP's":                                   {"namespace: golden, name: fedora, " + ssps, stamped, false},
		"a renamed copy of SSP's":                 {"namespace: golden, name: fedora, " + ssps, func(obj *unstructured.Unstructured) { stamped(obj); obj.SetName("copy") }, true},
		"one with proof in a tenant's namespace":  {"namespace: team, name: fedora, " + ssps, stamped, true},
		"one that CDI keeps for a cron":           {"namespace: team, name: built, " + labelled, nil, false},
		"one that the user has taken from a cron": {"namespace: team, name: built", nil, true},
		"a copy of a cron's":                      {"namespace: team, name: frozen, " + labelled, nil, true},
		"one that has outlived its cron":          {"namespace: other, name: built, " + labelled, nil, true},
		"one that is being deleted":               {`namespace: team, name: mine, deletionTimestamp: "2026-01-01T00:00:00Z"`, nil, false},
		"one that a controller owns":              {"namespace: team, name: mine, ownerReferences: [{kind: Pipeline, name: p, controller: true}]", nil, false},
	} {
		t.Run(name, func(t *testing.T) {
			dataSource := object(t, "DataSource", "metadata: {"+tc.metadata+"}")
			if tc.prepare != nil {
				tc.prepare(dataSource)
			}
			images := observation{
				sspNamespaces: []string{"golden"},
				dataSources:   []*unstructured.Unstructured{dataSource},
				crons:         []*unstructured.Unstructured{object(t, "DataImportCron", "metadata: {namespace: team, name: nightly}, spec: {managedDataSource: built}")},
			}.choose().Images
			assert.Equal(t, "DataImportCron", images[len(images)-1].GetKind(), "crons come last")
			assert.Equal(t, tc.exported, len(images) == 2)
		})
	}
}

func TestPortable(t *testing.T) {
	const digest = "cdi.kubevirt.io/storage.import.sourceDesiredDigest: abc"
	for stored, want := range map[string]string{
		`metadata: {name: a, uid: b, resourceVersion: "1", finalizers: [c], ownerReferences: [{name: d}], labels: {e: f}}, status: {g: h}`: `metadata: {name: a, labels: {e: f}}`,

		`metadata: {name: a, annotations: {cdi.kubevirt.io/storage.import.lastCronTime: b, ` + digest + `}}, spec: {schedule: daily}`: `metadata: {name: a}, spec: {schedule: daily}`,

		`metadata: {name: a, annotations: {` + digest + `}}, spec: {schedule: ""}`: `metadata: {name: a, annotations: {` + digest + `}}, spec: {schedule: ""}`,
	} {
		assert.Equal(t, object(t, "DataImportCron", want), portable(object(t, "DataImportCron", stored)))
	}
}
