package operand

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"

	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/templates"
)

// WellKnownImages are the names that the common templates boot from, by architecture.
var WellKnownImages = templates.Images()

// CheckArchitectures returns what is wrong with the architectures that a spec names.
func CheckArchitectures(spec sspv1.SSPSpec) field.ErrorList {
	path, cluster := field.NewPath("spec", "cluster"), spec.Cluster
	switch {
	case cluster == nil && wantsImagesPerArchitecture(spec):
		return field.ErrorList{field.Required(path, "enableMultipleArchitectures needs the cluster's architectures")}
	case cluster == nil:
		return nil
	case len(cluster.ControlPlaneArchitectures)+len(cluster.WorkloadArchitectures) == 0:
		return field.ErrorList{field.Required(path, "name at least one architecture")}
	}
	return slices.Concat(
		checkHaveImages(path.Child("controlPlaneArchitectures"), cluster.ControlPlaneArchitectures),
		checkHaveImages(path.Child("workloadArchitectures"), cluster.WorkloadArchitectures),
	)
}

func checkHaveImages(path *field.Path, architectures []string) (problems field.ErrorList) {
	for i, arch := range architectures {
		if _, known := WellKnownImages[arch]; !known {
			problems = append(problems, field.NotSupported(path.Index(i), arch, slices.Sorted(maps.Keys(WellKnownImages))))
		}
	}
	return problems
}

func wantsImagesPerArchitecture(spec sspv1.SSPSpec) bool {
	return spec.EnableMultipleArchitectures != nil && *spec.EnableMultipleArchitectures
}

// DefaultArchitecture returns the cluster's default: the control plane's, if that is known.
func DefaultArchitecture(in Input) string {
	if cluster := in.SSP.Spec.Cluster; cluster != nil {
		if all := slices.Concat(cluster.ControlPlaneArchitectures, cluster.WorkloadArchitectures); len(all) > 0 {
			return all[0]
		}
	}
	return in.Architecture
}

// ImageArchitectures returns those that have images of their own, the default first.
// There are none outside multi-architecture mode.
func ImageArchitectures(in Input) []string {
	cluster := in.SSP.Spec.Cluster
	if cluster == nil || !wantsImagesPerArchitecture(in.SSP.Spec) {
		return nil
	}
	var architectures []string
	for _, arch := range slices.Concat(cluster.ControlPlaneArchitectures, cluster.WorkloadArchitectures) {
		if _, known := WellKnownImages[arch]; known && !slices.Contains(architectures, arch) {
			architectures = append(architectures, arch)
		}
	}
	return architectures
}
