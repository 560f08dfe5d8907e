package takeover

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
)

func versionsOf(crd *unstructured.Unstructured) []map[string]any {
	return objectsAt(crd.Object, "spec", "versions")
}

func storageVersion(crd *unstructured.Unstructured) string {
	versions := versionsOf(crd)
	return textAt(versions[slices.IndexFunc(versions, func(v map[string]any) bool { return v["storage"] == true })], "name")
}

func hasV1(crd *unstructured.Unstructured) bool {
	return slices.ContainsFunc(versionsOf(crd), func(v map[string]any) bool { return v["name"] == stored.KindV1.Version })
}

// storesOnly reports whether every HyperConverged is known to be stored in the version.
func storesOnly(crd *unstructured.Unstructured, version string) bool {
	versions, _, _ := unstructured.NestedStringSlice(crd.Object, "status", "storedVersions")
	return slices.Equal(versions, []string{version})
}

// serveOnly makes the HyperConverged independent of any conversion webhook. With no conversion and two versions
// served, a write in the one that is not stored would erase every setting.
func (c Cluster) serveOnly(ctx context.Context, version string) error {
	return c.edit(ctx, hyperConvergedCRD(), func(crd *unstructured.Unstructured) error {
		for _, v := range versionsOf(crd) {
			v["served"], v["storage"] = v["name"] == version, v["name"] == version
		}
		return unstructured.SetNestedStringMap(crd.Object, map[string]string{"strategy": "None"}, "spec", "conversion")
	})
}

func inVersion(hc *unstructured.Unstructured, version string) *unstructured.Unstructured {
	if version == stored.KindV1.Version {
		return convert.ToV1(hc)
	}
	return convert.ToV1beta1(hc)
}
