package monitoring

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
)

func TestSelectingLabels(t *testing.T) {
	const everywhere = `serviceAccountName: a, serviceMonitorNamespaceSelector: {}, serviceMonitorSelector: `
	for spec, want := range map[string]map[string]string{
		everywhere + `{}`: {},
		everywhere + `{matchLabels: {release: a, taken: a}}`: {"release": "a"},
		everywhere + `{matchExpressions: [{key: in, operator: In, values: [a, b]}, {key: any, operator: Exists}, {key: not, operator: DoesNotExist}]}`: {
			"in": "a", "any": "true",
		},
		everywhere + `{matchExpressions: [{key: in, operator: In}]}`:                {},
		`serviceAccountName: a, serviceMonitorSelector: {matchLabels: {team: one}}`: {},
	} {
		prometheuses := Prometheuses([]unstructured.Unstructured{*rendertest.Object(t, `spec: {`+spec+`}`)})
		in := settings.Input{Neighbours: settings.Neighbours{Prometheuses: prometheuses}}
		assert.Equal(t, want, SelectingLabels(in, MonitorKind, map[string]string{"taken": "b"}), spec)
	}
}
