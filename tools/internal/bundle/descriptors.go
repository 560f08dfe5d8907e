package bundle

import (
	"fmt"
	"strings"

	olm "github.com/operator-framework/api/pkg/operators/v1alpha1"
	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// describeCRDs lists the known CRDs that the bundle ships. It lists no other as required: OLM v1 refuses a bundle
// with a dependency, and HCO waits for a missing CRD anyway.
func describeCRDs(known []olm.CRDDescription, shipped map[string]*apiextensionsv1.CustomResourceDefinition) (olm.CustomResourceDefinitions, error) {
	var crds olm.CustomResourceDefinitions
	for _, description := range known {
		crd := shipped[description.Name]
		if crd == nil || !apihelpers.HasServedCRDVersion(crd, description.Version) {
			continue
		}
		if err := describeFields(&description, crd); err != nil {
			return olm.CustomResourceDefinitions{}, fmt.Errorf("describe %s: %w", crd.Name, err)
		}
		crds.Owned = append(crds.Owned, description)
	}
	return crds, nil
}

// describeFields gives each descriptor the description of its field.
func describeFields(description *olm.CRDDescription, crd *apiextensionsv1.CustomResourceDefinition) error {
	validation, err := apihelpers.GetSchemaForVersion(crd, description.Version)
	if err != nil {
		return err
	}
	schema := *validation.OpenAPIV3Schema
	for i, d := range description.SpecDescriptors {
		if description.SpecDescriptors[i].Description, err = describeField(schema, "spec."+d.Path); err != nil {
			return err
		}
	}
	for i, d := range description.StatusDescriptors {
		if description.StatusDescriptors[i].Description, err = describeField(schema, "status."+d.Path); err != nil {
			return err
		}
	}
	return nil
}

func describeField(schema apiextensionsv1.JSONSchemaProps, path string) (string, error) {
	for name := range strings.SplitSeq(path, ".") {
		var ok bool
		if schema, ok = schema.Properties[name]; !ok {
			return "", fmt.Errorf("it has no field %s", path)
		}
	}
	return strings.ReplaceAll(schema.Description, "\n", " "), nil
}
