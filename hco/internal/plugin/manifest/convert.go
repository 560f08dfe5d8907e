package manifest

import (
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
)

// differingDefaults are the settings whose default in v1 is not that of v1beta1.
var differingDefaults = []struct {
	field string
	value func(v1beta1.HyperConvergedSpec) any
}{
	{"spec.liveMigrationConfig.completionTimeoutPerGiB", func(s v1beta1.HyperConvergedSpec) any { return *s.LiveMigrationConfig.CompletionTimeoutPerGiB }},
	{"spec.liveMigrationConfig.parallelOutboundMigrationsPerNode", func(s v1beta1.HyperConvergedSpec) any {
		return *s.LiveMigrationConfig.ParallelOutboundMigrationsPerNode
	}},
	{"the feature gate declarativeHotplugVolumes", func(s v1beta1.HyperConvergedSpec) any { return *s.FeatureGates.DeclarativeHotplugVolumes }},
}

// In returns the file's object in an API version, with no default that the file did not have.
// The notes name each setting that the other version's defaults will therefore change.
func (f File) In(apiVersion string) (_ *unstructured.Unstructured, notes []string, _ error) {
	converted := File{Written: convert.To[apiVersion](f.Written)}
	if convert.IsV1(f.Written) && !convert.IsV1(converted.Written) && !f.HasAllDefaults {
		convert.WithoutUnlistedGates(converted.Written)
	}
	if err := converted.admit(); err != nil {
		return nil, nil, fmt.Errorf("%s would refuse it: %w", apiVersion, err)
	}
	for _, d := range differingDefaults {
		if before, after := d.value(f.Spec), d.value(converted.Spec); before != after {
			notes = append(notes, fmt.Sprintf("%s is not set, so it changes from %v to %v, which is its default in %s",
				stored.WordingOf(converted.Written).Text(d.field), before, after, apiVersion))
		}
	}
	return converted.Written, notes, nil
}
