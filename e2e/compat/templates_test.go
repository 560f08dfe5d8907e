package compat

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/jsonpath"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/e2e/internal/harness"
)

func TestTemplatesMatchUpstreamsAndMakeValidVMs(t *testing.T) {
	needsUpstream(t)
	c := harness.New(t, harness.Only(harness.SSP), harness.AllStopped())
	installUpstream(t, c, "virtualmachines", "datasources", "dataimportcrons")
	c.Serve(harness.Template)
	namespace := c.Namespace()
	c.CreateYAML(fmt.Sprintf(`
apiVersion: ssp.kubevirt.io/v1beta3
kind: SSP
metadata: {namespace: %s, name: ssp}
spec:
  commonTemplates: {namespace: %s}
  enableMultipleArchitectures: true
  cluster: {controlPlaneArchitectures: [amd64], workloadArchitectures: [arm64, s390x]}`, harness.OperatorNamespace, namespace))
	c.Start(harness.SSP)

	rows, systems := upstreamTable(t, "templates.tsv"), upstreamTable(t, "template-os-labels.tsv")
	ctx, listKind := t.Context(), harness.Template.GroupVersion().WithKind("TemplateList")
	c.Eventually(func(t *assert.CollectT) {
		names := &metav1.PartialObjectMetadataList{}
		names.SetGroupVersionKind(listKind)
		require.NoError(t, c.Client.List(ctx, names))
		assert.Equal(t, len(rows), len(names.Items)) //nolint:testifylint // Len would print them all.
	})

	stored := &unstructured.UnstructuredList{}
	stored.SetGroupVersionKind(listKind)
	c.List(stored)
	for _, template := range stored.Items {
		want, vm := rows[template.GetName()], process(t, &template)
		require.NotNil(t, want, "upstream has no %s", template.GetName())
		assertOSLabels(t, &template, systems, want["dataSource"])
		assert.NotContains(t, template.GetAnnotations(), "validations", "upstream's rules are only on the VM")
		want["dataSource"] += "-" + want["arch"]
		assert.Equal(t, want, describeTemplate(t, &template, vm))

		vm.SetNamespace(namespace)
		assert.NoError(t, c.Client.Create(ctx, vm, client.DryRunAll, client.FieldValidation(metav1.FieldValidationStrict)), template.GetName())
	}
}

// assertOSLabels expects upstream's labels, and the one named after the DataSource, which Keelson has always set.
func assertOSLabels(t *testing.T, template *unstructured.Unstructured, systems map[string]map[string]string, dataSource string) {
	t.Helper()
	want, got := sets.New[string](), sets.New[string]()
	for pattern, row := range systems {
		if strings.HasPrefix(template.GetName(), strings.TrimSuffix(pattern, "*")) {
			want.Insert(strings.Fields(row["os labels"])...).Insert(dataSource)
		}
	}
	for key, value := range template.GetLabels() {
		if id, found := strings.CutPrefix(key, "os.template.kubevirt.io/"); found && value == "true" {
			got.Insert(id)
		}
	}
	assert.Equal(t, sets.List(want), sets.List(got), template.GetName())
}

// upstreamTable returns the rows of a table by their first cell, and their cells by column.
func upstreamTable(t *testing.T, name string) map[string]map[string]string {
	t.Helper()
	content, err := os.ReadFile(upstreamFiles(t, name)[0])
	require.NoError(t, err)
	reader := csv.NewReader(strings.NewReader(string(content)))
	reader.Comma = '\t'
	records, err := reader.ReadAll()
	require.NoError(t, err)

	rows := map[string]map[string]string{}
	for _, record := range records[1:] {
		row := map[string]string{}
		for i, column := range records[0] {
			row[column] = record[i]
		}
		rows[record[0]] = row
	}
	require.NotEmpty(t, rows)
	return rows
}

// process fills in a template's parameters, and returns its VM.
func process(t *testing.T, template *unstructured.Unstructured) *unstructured.Unstructured {
	t.Helper()
	var parsed struct {
		Objects    []json.RawMessage
		Parameters []struct{ Name, Value string }
	}
	encoded, err := template.MarshalJSON()
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &parsed))
	require.Len(t, parsed.Objects, 1)

	text := string(parsed.Objects[0])
	for _, parameter := range parsed.Parameters {
		text = strings.ReplaceAll(text, "${"+parameter.Name+"}", cmp.Or(parameter.Value, "generated"))
	}
	vm := &unstructured.Unstructured{}
	require.NoError(t, vm.UnmarshalJSON([]byte(text)))
	return vm
}

// describeTemplate returns the row that templates.tsv would have for a template.
func describeTemplate(t *testing.T, template, vm *unstructured.Unstructured) map[string]string {
	t.Helper()
	field := func(path string) string {
		query, text := jsonpath.New(path).AllowMissingKeys(true), &strings.Builder{}
		require.NoError(t, query.Parse("{"+path+"}"))
		require.NoError(t, query.Execute(text, vm.Object))
		return text.String()
	}
	domain := func(path string) string { return field(".spec.template.spec.domain." + path) }
	label := func(name string) string { return template.GetLabels()["template.kubevirt.io/"+name] }
	ifTrue := func(value, word string) string { return map[string]string{"true": word}[value] }

	return map[string]string{
		"name":         template.GetName(),
		"arch":         label("architecture"),
		"dataSource":   field(".spec.dataVolumeTemplates[0].spec.sourceRef.name"),
		"sockets":      domain("cpu.sockets"),
		"memory":       domain("memory.guest"),
		"minMemoryMiB": minMemoryMiB(t, vm),
		"disk":         field(".spec.dataVolumeTemplates[0].spec.storage.resources.requests.storage"),
		"bus":          domain("devices.disks[0].disk.bus"),
		"nic":          domain("devices.interfaces[0].model"),
		"firmware":     map[string]string{"": "bios", "false": "efi", "true": "efi-secure"}[domain("firmware.bootloader.efi.secureBoot")],
		"tpm":          ifTrue(domain("devices.tpm.persistent"), "tpm"),
		"cpu":          ifTrue(domain("cpu.dedicatedCpuPlacement"), "dedicated"),
		"variant":      ifTrue(label("default-os-variant"), "default"),
		"state":        ifTrue(label("deprecated"), "deprecated"),
	}
}

func minMemoryMiB(t *testing.T, vm *unstructured.Unstructured) string {
	t.Helper()
	var rules []struct {
		Path string
		Min  int64
	}
	require.NoError(t, json.Unmarshal([]byte(vm.GetAnnotations()["vm.kubevirt.io/validations"]), &rules))
	for _, rule := range rules {
		if rule.Path == "jsonpath::.spec.domain.memory.guest" {
			return strconv.FormatInt(rule.Min>>20, 10)
		}
	}
	return ""
}
