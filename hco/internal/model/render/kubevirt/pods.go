package kubevirt

import (
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/settings"
)

// podGates are the feature gates from which virt-operator 1.7 to 1.9 derives the identity of a deployment.
var podGates = []string{"ExternalNetResourceInjection", "PersistentReservation", "Plugins", "Template", "VMStatsCollector"}

// PodSettings picks from a spec what makes virt-operator replace KubeVirt's pods when it changes.
func PodSettings(spec map[string]any, in settings.Input) map[string]any {
	inPods := maps.Clone(spec)
	for _, followed := range []string{"configuration", "certificateRotateStrategy", "workloadUpdateStrategy"} {
		delete(inPods, followed)
	}
	configuration := map[string]any{}
	configuration["migrations.network"], _, _ = unstructured.NestedFieldNoCopy(spec, "configuration", "migrations", "network")
	for _, key := range []string{"hypervisors", "roleAggregationStrategy"} {
		configuration[key], _, _ = unstructured.NestedFieldNoCopy(spec, "configuration", key)
	}
	enabled := EnabledGates(spec, in)
	for _, gate := range podGates {
		configuration["developerConfiguration.featureGates."+gate] = enabled.Has(gate)
	}
	inPods["configuration"] = configuration
	return inPods
}
