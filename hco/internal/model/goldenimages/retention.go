package goldenimages

import (
	"cmp"

	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Retained names the DataSources whose templates keep their imports, for any architecture. No built-in one does.
func Retained(spec hcov1.HyperConvergedSpec) sets.Set[types.NamespacedName] {
	retained := sets.New[types.NamespacedName]()
	for _, template := range spec.DataImportCronTemplates {
		if IsDisabled(template) || template.Spec == nil || template.Spec.RetentionPolicy == cdiv1.RetainNone {
			continue
		}
		namespace, name := cmp.Or(template.Namespace, sspv1.GoldenImagesNamespace), template.Spec.ManagedDataSource
		retained.Insert(types.NamespacedName{Namespace: namespace, Name: name})
		for _, arch := range imageArchitectures {
			retained.Insert(types.NamespacedName{Namespace: namespace, Name: sspv1.VariantName(name, arch)})
		}
	}
	return retained
}
