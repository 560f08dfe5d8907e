package kubevirt

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"keelson.dev/hco/internal/model/settings"
)

// The first KubeVirt that does each thing.
var (
	// It needs no gate for other architectures, or to leave mediated devices alone.
	gatesRetiredSince = version.MajorMinor(1, 8)
	passtSince        = version.MajorMinor(1, 8)
	// It turns every Beta gate on, unless that is listed as disabled.
	betaByDefaultSince = version.MajorMinor(1, 9)
	movedFirmwareSince = version.MajorMinor(1, 9)
)

// AtVersion returns the input as it will be once virt-operator has been upgraded.
func AtVersion(in settings.Input, version string) settings.Input {
	upgraded := in.ExistingOrEmpty(Kind).DeepCopy()
	upgraded.SetKind(Kind)
	upgraded.Object["status"] = map[string]any{"operatorVersion": version}
	existing := map[string]*unstructured.Unstructured{}
	maps.Copy(existing, in.Existing)
	existing[Kind], in.Existing = upgraded, existing
	return in
}

func enablesBetaGates(in settings.Input) bool { return isAtLeast(in, betaByDefaultSince) }

// isAtLeast holds from the start of an update, so that what the new version needs is set before it rolls out.
func isAtLeast(in settings.Input, since *version.Version) bool {
	return slices.ContainsFunc(installedVersions(in), func(v *version.Version) bool { return v.AtLeast(since) })
}

// isBefore holds until the end of an update, so that the old version's pods keep what they need.
func isBefore(in settings.Input, since *version.Version) bool {
	return slices.ContainsFunc(installedVersions(in), func(v *version.Version) bool { return !v.AtLeast(since) })
}

// installedVersions returns those that KubeVirt's status names. Until there is a status, the version is that of
// virt-operator's Deployment. There are none if it is unknown.
func installedVersions(in settings.Input) (all []*version.Version) {
	for _, field := range []string{"operatorVersion", "targetKubeVirtVersion", VersionField} {
		text, _, _ := unstructured.NestedString(in.ExistingOrEmpty(Kind).Object, "status", field)
		if reported, err := version.ParseGeneric(text); err == nil {
			all = append(all, reported)
		}
	}
	// A distribution may tag its images with a version of its own, such as v4.20.
	if tagged, err := version.ParseGeneric(in.VirtOperator.Version); len(all) == 0 && err == nil && tagged.Major() == 1 {
		return []*version.Version{tagged}
	}
	return all
}
