package cache

import (
	"context"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

// Outline follows one CRD without its schemas, which are nearly all of it.
func (c *Cache) Outline(name string) Outline {
	return Outline{Summarize(c, Scope{Kind: kube.CRD, Name: name}, func(obj *Object) *apiextensionsv1.CustomResourceDefinition {
		var outline struct {
			Metadata metav1.ObjectMeta `json:"metadata"`
			Spec     struct {
				Conversion *apiextensionsv1.CustomResourceConversion `json:"conversion"`
				Versions   []struct {
					Name    string `json:"name"`
					Storage bool   `json:"storage"`
				} `json:"versions"`
			} `json:"spec"`
			Status apiextensionsv1.CustomResourceDefinitionStatus `json:"status"`
		}
		_ = obj.Decode(&outline) // The API server has stored it from the same types.
		crd := &apiextensionsv1.CustomResourceDefinition{ObjectMeta: leanMetadata(&outline.Metadata).ObjectMeta, Status: outline.Status}
		crd.Spec.Conversion = outline.Spec.Conversion
		for _, version := range outline.Spec.Versions {
			crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{Name: version.Name, Storage: version.Storage})
		}
		return crd
	})}
}

// Outline is a CRD's metadata, status, conversion and the names of its versions. It may lag behind the operator's own writes.
type Outline struct {
	Summaries[*apiextensionsv1.CustomResourceDefinition]
}

// Get returns nil if there is no such CRD. The result must not be changed.
func (o Outline) Get(ctx context.Context) (*apiextensionsv1.CustomResourceDefinition, error) {
	all, err := o.All(ctx)
	return all[client.ObjectKey{Name: o.Scope.Name}], err
}
