package kubevirt

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// SwapWarnings tell of memory that is promised to machines, under that percentage of overcommit, and that nothing backs.
func SwapWarnings(percentage int, cluster topology.Cluster) []string {
	if percentage <= 100 || len(cluster.WithoutSwap) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("memory is overcommitted to %d%%, and nodes report no swap (%s): a machine there is killed when its node runs out",
		percentage, conditions.Summarize(cluster.WithoutSwap))}
}

// overcommitInForce prefers the existing resource, since that has the overrides too.
func overcommitInForce(in settings.Input) int {
	stored, isSet, _ := unstructured.NestedInt64(in.ExistingOrEmpty(Kind).Object, "spec", "configuration", "developerConfiguration", "memoryOvercommit")
	if isSet {
		return int(stored)
	}
	return api.OrZero(api.OrZero(in.Spec.HigherWorkloadDensity).MemoryOvercommitPercentage)
}
