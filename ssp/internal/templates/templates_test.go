package templates

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/rules"
)

// process fills in a template's parameters, and returns its VM.
func process(t *testing.T, template Template) *unstructured.Unstructured {
	t.Helper()
	var parsed struct {
		Objects    []json.RawMessage
		Parameters []parameter
	}
	encoded, err := json.Marshal(template.Body())
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(encoded, &parsed))
	require.Len(t, parsed.Objects, 1)

	text := string(parsed.Objects[0])
	for _, p := range parsed.Parameters {
		if p.Generate != "" {
			p.Value = "generated"
		}
		require.Contains(t, text, "${"+p.Name+"}")
		text = strings.ReplaceAll(text, "${"+p.Name+"}", p.Value)
	}
	require.NotContains(t, text, "${")

	vm := &unstructured.Unstructured{}
	require.NoError(t, vm.UnmarshalJSON([]byte(text)))
	return vm
}

// check returns the names of the rules that a VM breaks.
func check(t *testing.T, vm *unstructured.Unstructured) (refusals, warnings []string) {
	t.Helper()
	parsed, err := rules.Parse(vm.GetAnnotations()["vm.kubevirt.io/validations"])
	require.NoError(t, err)
	for _, violation := range parsed.Check(vm.Object) {
		if violation.Warning {
			warnings = append(warnings, violation.Rule)
		} else {
			refusals = append(refusals, violation.Rule)
		}
	}
	return refusals, warnings
}

func setInDomain(t *testing.T, vm *unstructured.Unstructured, path string, value any) {
	t.Helper()
	require.NoError(t, unstructured.SetNestedField(vm.Object, value, strings.Split("spec.template.spec.domain."+path, ".")...))
}

func TestEveryVMPassesItsRules(t *testing.T) {
	bundle := Bundle(Options{Namespace: "openshift", Architectures: everywhere})
	require.Len(t, bundle, 172)
	for _, template := range bundle {
		name, vm := template.Head.GetName(), process(t, template)
		assert.NotContains(t, template.Head.GetAnnotations(), AnnotationRules, "a VM that only names %s must meet no rules", name)
		assert.Subset(t, vm.GetLabels(), map[string]string{"vm.kubevirt.io/template": name, "vm.kubevirt.io/template.namespace": "openshift"})

		var expected []string
		if strings.HasPrefix(name, "windows") && !strings.Contains(name, "highperformance") {
			expected = []string{"windows-virtio-bus"}
		}
		refusals, warnings := check(t, vm)
		assert.Empty(t, refusals, name)
		assert.Equal(t, expected, warnings, name)

		setInDomain(t, vm, "memory.guest", "511Mi")
		refusals, _ = check(t, vm)
		assert.Equal(t, []string{"minimal-required-memory"}, refusals, name)
	}
}

func TestWindowsRules(t *testing.T) {
	bundle := Bundle(Options{Architectures: amd64Only})
	i := slices.IndexFunc(bundle, func(template Template) bool { return template.Head.GetName() == "windows11-desktop-medium" })
	drive := func(kind, bus string) []any { return []any{map[string]any{kind: map[string]any{"bus": bus}}} }

	for name, tc := range map[string]struct {
		path     string
		value    any
		refusals []string
	}{
		"just enough memory": {"memory.guest", "4096Mi", nil},
		"too little memory":  {"memory.guest", "4095Mi", []string{"minimal-required-memory"}},
		"one core":           {"cpu.cores", int64(1), []string{"minimal-required-cores"}},
		"scsi disk":          {"devices.disks", drive("disk", "scsi"), nil},
		"usb disk":           {"devices.disks", drive("disk", "usb"), []string{"windows-disk-bus"}},
		"sata CD-ROM":        {"devices.disks", drive("cdrom", "sata"), nil},
		"scsi CD-ROM":        {"devices.disks", drive("cdrom", "scsi"), []string{"windows-cd-bus"}},
	} {
		t.Run(name, func(t *testing.T) {
			vm := process(t, bundle[i])
			setInDomain(t, vm, tc.path, tc.value)
			refusals, _ := check(t, vm)
			assert.Equal(t, tc.refusals, refusals)
		})
	}
}

func TestEachSystemHasOneDefaultOnEachArchitecture(t *testing.T) {
	for _, system := range catalog {
		var defaults []string
		for _, v := range variants() {
			if labels := v.labels(); v.system.name == system.name && labels[LabelDefault] == "true" {
				defaults = append(defaults, labels[sspv1.LabelArchitecture])
			}
		}
		assert.Equal(t, system.architectures, defaults, system.name)
	}
}

func TestSecureBootComesWithSMM(t *testing.T) {
	for _, v := range variants() {
		d := v.instanceSpec().Domain
		secureBoot := d.Firmware != nil && d.Firmware.Bootloader.EFI.SecureBoot
		assert.Equal(t, secureBoot, d.Features != nil && d.Features.SMM != nil, v.name())
	}
}

func TestATemplateIsFoundBySystemAndByRelease(t *testing.T) {
	bundle := Bundle(Options{Architectures: amd64Only})
	i := slices.IndexFunc(bundle, func(template Template) bool { return template.Head.GetName() == "rhel8-server-small" })
	for _, id := range []string{"rhel8", "rhel8.0", "rhel8.10"} {
		assert.Equal(t, "true", bundle[i].Head.GetLabels()[osPrefix+id], id)
		assert.Contains(t, bundle[i].Head.GetAnnotations(), "name."+osPrefix+id)
	}
}
