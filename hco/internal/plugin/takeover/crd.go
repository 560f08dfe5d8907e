package takeover

import (
	"context"
	"fmt"
	"slices"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plan"
)

// storesOnly reports whether every HyperConverged is known to be stored in the version.
func storesOnly(crd *apiextensionsv1.CustomResourceDefinition, version string) bool {
	return slices.Equal(crd.Status.StoredVersions, []string{version})
}

// serveOnly makes the HyperConverged independent of any conversion webhook. With no conversion and two versions
// served, a write in the one that is not stored would erase every setting.
func serveOnly(crd *apiextensionsv1.CustomResourceDefinition, version string) []plan.Write {
	return plan.Edit(crd, func(crd *apiextensionsv1.CustomResourceDefinition) {
		for i, v := range crd.Spec.Versions {
			crd.Spec.Versions[i].Served, crd.Spec.Versions[i].Storage = v.Name == version, v.Name == version
		}
		crd.Spec.Conversion = &apiextensionsv1.CustomResourceConversion{Strategy: apiextensionsv1.NoneConverter}
	})
}

// setStoredVersion tells the API server that no HyperConverged is left in another.
func setStoredVersion(crd *apiextensionsv1.CustomResourceDefinition, version string) plan.Write {
	patch := client.RawPatch(types.MergePatchType, fmt.Appendf(nil, `{"status": {"storedVersions": [%q]}}`, version))
	return plan.Write{What: "patch the status of " + cluster.NameOf(crd), Send: func(ctx context.Context, c client.Client) error {
		return c.Status().Patch(ctx, crd.DeepCopy(), patch)
	}}
}

// inVersionOf returns a HyperConverged in the API version of another.
func inVersionOf(model, hc *unstructured.Unstructured) *unstructured.Unstructured {
	return convert.To[model.GetAPIVersion()](hc)
}
