package component

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/hco/internal/model/render/rendertest"
	"keelson.dev/hco/internal/model/settings"
)

func TestRestarts(t *testing.T) {
	for _, tt := range []struct {
		component     Component
		before, after string
		want          []string
	}{
		{kubeVirt, `{configuration: {cpuModel: a}, customizeComponents: {}}`, `{configuration: {cpuModel: b}}`, nil},
		{kubeVirt, `{productVersion: a, infra: {replicas: 2}}`, `{productVersion: b, infra: {replicas: 1}}`, []string{"spec.infra.replicas", "spec.productVersion"}},
		{kubeVirt, `{configuration: {migrations: {network: a}}}`, `{}`, []string{"spec.configuration.migrations.network"}},
		{
			kubeVirt, `{}`, `{configuration: {developerConfiguration: {featureGates: [Snapshot, Template]}}}`,
			[]string{"spec.configuration.developerConfiguration.featureGates.Template"},
		},
		{cdi, `{config: {featureGates: [a]}, infra: {}}`, `{workload: {nodeSelector: {a: b}}}`, nil},
		{cdi, `{}`, `{infra: {nodeSelector: {a: b}}}`, []string{"spec.infra"}},
		{cdi, `{config: {logVerbosity: 1}}`, `{config: {logVerbosity: 4}}`, []string{"spec.config.logVerbosity"}},
		{networkAddons, `{multus: {}, placementConfiguration: {workloads: {affinity: {}}}}`, `{placementConfiguration: {workloads: {}}}`, []string{"spec.multus"}},
		{ssp, `{templateValidator: {replicas: 1}}`, `{}`, nil},
	} {
		spec := func(text string) map[string]any {
			return rendertest.Object(t, `{kind: Any, spec: `+text+`}`).Object["spec"].(map[string]any)
		}
		assert.Equal(t, tt.want, tt.component.Restarts(spec(tt.before), spec(tt.after), settings.Input{}), tt.before)
	}
}
