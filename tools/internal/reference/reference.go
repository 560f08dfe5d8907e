// Package reference writes the pages that list the HyperConverged's fields, from the CRD that the Go types give.
package reference

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"

	"keelson.dev/tools/internal/archive"
	"keelson.dev/tools/internal/release"
)

const preamble = `<!-- 'make generate' writes this page from the Go types in hco/api/%[1]s. -->

# Fields of hco.kubevirt.io/%[1]s

These are the fields under the HyperConverged's ` + "`spec`" + `. All are optional, unless they say otherwise.
[Configuration](configuration.md) has examples, and the rules that span fields.
A field *lands* in a component when HCO writes it there, at that path under the ` + "`spec`" + ` of the component's resource.
`

// Pages returns a page for each API version, by its name in docs/.
func Pages(root string) (archive.Files, error) {
	text, err := os.ReadFile(filepath.Join(root, release.HCO.Config(true), "crd", "hco.kubevirt.io_hyperconvergeds.yaml"))
	if err != nil {
		return nil, err
	}
	var crd apiextensionsv1.CustomResourceDefinition
	if err := yaml.Unmarshal(text, &crd); err != nil {
		return nil, err
	}
	pages := archive.Files{}
	for _, version := range crd.Spec.Versions {
		fields := fieldsOf("", version.Schema.OpenAPIV3Schema.Properties["spec"], nil)
		pages["fields-"+version.Name+".md"] = archive.File{Data: []byte(fmt.Sprintf(preamble, version.Name) + tables(fields))}
	}
	return pages, nil
}

// tables puts the fields that have none of their own first, and gives each of the others a section.
func tables(fields []field) string {
	var plain []field
	var sections strings.Builder
	for _, f := range fields {
		if len(f.children) == 0 {
			plain = append(plain, f)
		} else {
			fmt.Fprintf(&sections, "\n## %s\n\n%s\n%s", f.path, f.meaning, table(f.children))
		}
	}
	return table(plain) + sections.String()
}

func table(fields []field) string {
	if len(fields) == 0 {
		return ""
	}
	return "\n| Field | Type | Default | Meaning |\n|---|---|---|---|\n" + rows(fields)
}

func rows(fields []field) string {
	var text strings.Builder
	for _, f := range fields {
		fmt.Fprintf(&text, "| `%s` | %s | %s | %s |\n%s", f.path, f.kind, f.byDefault, strings.ReplaceAll(f.meaning, "|", `\|`), rows(f.children))
	}
	return text.String()
}
