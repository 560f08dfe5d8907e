package compat

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/yaml"
)

type crd = apiextensionsv1.CustomResourceDefinition

// needsUpstream skips the test without the compatibility data.
func needsUpstream(t *testing.T) {
	t.Helper()
	if os.Getenv("COMPAT_DIR") == "" {
		t.Skip("needs upstream's data: run 'make compat'")
	}
}

// upstreamFiles returns the files of the compatibility data that match a pattern.
func upstreamFiles(t *testing.T, pattern string) []string {
	t.Helper()
	needsUpstream(t)
	paths, err := filepath.Glob(filepath.Join(os.Getenv("COMPAT_DIR"), pattern))
	require.NoError(t, err)
	require.NotEmpty(t, paths, "no %s in $COMPAT_DIR", pattern)
	return paths
}

func read[T any](t *testing.T, path string) (value T) {
	t.Helper()
	content, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, yaml.Unmarshal(content, &value), path)
	return value
}

func upstreamCRD(t *testing.T, plural string) *crd {
	t.Helper()
	return read[*crd](t, upstreamFiles(t, "crds/"+plural+".*.yaml")[0])
}

func ourCRDs(t *testing.T) map[string]*crd {
	t.Helper()
	byKind := map[string]*crd{}
	for _, pattern := range []string{"../../*/config/crd/*_*.yaml", "../../cdi/internal/crds/*.yaml"} {
		paths, err := filepath.Glob(pattern)
		require.NoError(t, err)
		for _, path := range paths {
			definition := read[*crd](t, path)
			byKind[definition.Spec.Names.Kind] = definition
		}
	}
	return byKind
}

func TestNamesAndSubresourcesAreUpstreams(t *testing.T) {
	needsUpstream(t)
	for kind, ours := range ourCRDs(t) {
		// The folder need not hold the two kinds that only KubeVirt reads.
		_, err := os.Stat(filepath.Join(os.Getenv("COMPAT_DIR"), "crds", ours.Name+".yaml"))
		if err != nil && (kind == "CDIConfig" || kind == "StorageProfile") {
			continue
		}
		assertSameNames(t, upstreamCRD(t, ours.Spec.Names.Plural), ours)
	}
}

func assertSameNames(t *testing.T, theirs, ours *crd) {
	t.Helper()
	assert.Equal(t, theirs.Spec.Names, ours.Spec.Names, ours.Name)
	assert.Equal(t, theirs.Spec.Scope, ours.Spec.Scope, ours.Name)
	require.Len(t, ours.Spec.Versions, len(theirs.Spec.Versions), ours.Name)
	facts := func(v apiextensionsv1.CustomResourceDefinitionVersion) []any {
		return []any{v.Name, v.Served, v.Storage, v.Subresources != nil && v.Subresources.Status != nil}
	}
	for i, want := range theirs.Spec.Versions {
		assert.Equal(t, facts(want), facts(ours.Spec.Versions[i]), ours.Name)
	}
}

func TestEveryUpstreamFieldIsKept(t *testing.T) {
	crds := ourCRDs(t)
	for _, path := range upstreamFiles(t, "fields/*.tsv") {
		name := strings.Split(filepath.Base(path), ".")
		t.Run(name[0]+"."+name[1], func(t *testing.T) {
			require.Contains(t, crds, name[0])
			assertFields(t, path, fieldsOf(crds[name[0]], name[1]))
		})
	}
}

// fieldsOf returns the schema of each field of a version, by its path with a leading dot.
func fieldsOf(definition *crd, version string) map[string]apiextensionsv1.JSONSchemaProps {
	fields := map[string]apiextensionsv1.JSONSchemaProps{}
	for _, v := range definition.Spec.Versions {
		if v.Name == version {
			flatten("", *v.Schema.OpenAPIV3Schema, fields)
		}
	}
	return fields
}

// rows returns a table of the compatibility data, without its heading.
func rows(t *testing.T, path string) (all [][]string) {
	t.Helper()
	table, err := os.ReadFile(path)
	require.NoError(t, err)
	for _, line := range strings.Split(strings.TrimRight(string(table), "\n"), "\n")[1:] {
		all = append(all, strings.Split(line, "\t"))
	}
	return all
}

func assertFields(t *testing.T, table string, ours map[string]apiextensionsv1.JSONSchemaProps) {
	t.Helper()
	for _, columns := range rows(t, table) {
		if got, found := ours["."+columns[0]]; assert.True(t, found, "%s is missing", columns[0]) {
			assertField(t, columns[0], columns[1], columns[2], got)
		}
	}
}

var constraint = regexp.MustCompile(`\b(default|enum)=`)

func assertField(t *testing.T, path, wantType, constraints string, got apiextensionsv1.JSONSchemaProps) {
	t.Helper()
	switch {
	case wantType == "int-or-string":
		assert.True(t, got.XIntOrString, path)
	case strings.HasPrefix(wantType, "[]"):
		assert.Equal(t, "array", got.Type, path)
	case strings.Contains(wantType, "/"): // One of Kubernetes' own types.
		assert.Equal(t, "object", got.Type, path)
	default:
		assert.Equal(t, wantType, got.Type, path)
	}

	want := map[string]json.RawMessage{"default": []byte("null")}
	for _, match := range constraint.FindAllStringSubmatchIndex(constraints, -1) {
		var value json.RawMessage
		require.NoError(t, json.NewDecoder(strings.NewReader(constraints[match[1]:])).Decode(&value), path)
		want[constraints[match[2]:match[3]]] = value
	}
	if got.Default != nil && path == "status" { // A deliberate difference, which only shows until the first report.
		want["default"] = []byte(`{"observedGeneration": -1}`)
	}
	for name, value := range want {
		encoded, err := json.Marshal(map[string]any{"default": got.Default, "enum": got.Enum}[name])
		require.NoError(t, err)
		assert.JSONEq(t, string(value), string(encoded), "the %s of %s", name, path)
	}
}

func flatten(path string, schema apiextensionsv1.JSONSchemaProps, into map[string]apiextensionsv1.JSONSchemaProps) {
	into[path] = schema
	for name, property := range schema.Properties {
		flatten(path+"."+name, property, into)
	}
	if schema.Items != nil {
		flatten(path+"[]", *schema.Items.Schema, into)
	}
	if schema.AdditionalProperties != nil && schema.AdditionalProperties.Schema != nil {
		flatten(path+".*", *schema.AdditionalProperties.Schema, into)
	}
}
