package chart

import (
	"path"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"keelson.dev/tools/internal/manifest"
	"keelson.dev/tools/internal/release"
)

// bootstrapName is that of a subchart which is used only with gitops=true.
const bootstrapName = "bootstrap"

// bootstrap returns the files of that subchart. Helm renders no object of a kind that the cluster does not serve yet,
// unless its CRD is in a folder crds/. So the HyperConverged's CRD is there as well, and the templates then adopt it.
//
// Helm 4 and Flux apply that folder over a CRD that exists. The CRD with v1 off is safe for that: it is what the
// templates would apply, or else the API server refuses it, because v1 is stored.
func bootstrap(withoutV1 *unstructured.Unstructured) (map[string][]byte, error) {
	// The folder is not templated, so only a release of the usual name and namespace adopts the CRD unasked.
	crd := withoutV1.DeepCopy()
	crd.SetLabels(labels.Merge(crd.GetLabels(), labels.Set{"app.kubernetes.io/managed-by": "Helm"}))
	crd.SetAnnotations(labels.Merge(crd.GetAnnotations(), labels.Set{
		"meta.helm.sh/release-name": release.Name, "meta.helm.sh/release-namespace": release.Namespace,
	}))
	definition, err := manifest.Manifest{crd}.YAML()
	return map[string][]byte{path.Join("crds", crd.GetName()+".yaml"): definition}, err
}
