// Package templates makes the common templates: OpenShift Templates that each hold one VirtualMachine.
// They all come from the table in catalog.go.
package templates

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"

	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Version is that of the upstream bundle that these templates stand in for.
const Version = "v0.35.0"

// The labels of a template.
const (
	// LabelType is TypeBase on the templates of any bundle.
	LabelType = "template.kubevirt.io/type"
	TypeBase  = "base"
	// AnnotationRules holds rules for every VM that names the template. Ours have none, since such a VM
	// may get its memory from an instance type. The VM inside each carries its own.
	AnnotationRules = "validations"
	LabelVersion    = "template.kubevirt.io/version"
	LabelDefault    = "template.kubevirt.io/default-os-variant"
	// Deprecated is both a label and an annotation.
	Deprecated = "template.kubevirt.io/deprecated"

	osPrefix       = "os.template.kubevirt.io/"
	workloadPrefix = "workload.template.kubevirt.io/"
	flavorPrefix   = "flavor.template.kubevirt.io/"
)

// editable lists the fields that a console may offer to change.
const editable = `/objects[0].spec.template.spec.domain.cpu.sockets
/objects[0].spec.template.spec.domain.cpu.cores
/objects[0].spec.template.spec.domain.cpu.threads
/objects[0].spec.template.spec.domain.memory.guest
/objects[0].spec.template.spec.domain.devices.disks
/objects[0].spec.template.spec.volumes
/objects[0].spec.template.spec.networks
`

// Options choose the templates, and say where they go.
type Options struct {
	Namespace     string
	Architectures []string
	// ImagePerArchitecture means that the DataSources' names end in their architecture.
	ImagePerArchitecture bool
}

// Template is one of the bundle. Its body is large, so it is made only on demand.
type Template struct {
	// Head has the kind and the metadata.
	Head *unstructured.Unstructured
	Body func() map[string]any
}

// Bundle returns the templates for the given architectures, in a fixed order.
func Bundle(options Options) (bundle []Template) {
	for _, v := range variants() {
		if slices.Contains(options.Architectures, v.architecture) {
			bundle = append(bundle, Template{Head: v.head(options.Namespace), Body: func() map[string]any { return v.body(options) }})
		}
	}
	return bundle
}

// Has reports whether a template of any architecture has the name.
func Has(name string) bool {
	return slices.ContainsFunc(variants(), func(v variant) bool { return v.name() == name })
}

// IsSearchLabel reports whether a label is one by which users find a template to use.
func IsSearchLabel(key string) bool {
	return key == LabelDefault ||
		strings.HasPrefix(key, osPrefix) || strings.HasPrefix(key, workloadPrefix) || strings.HasPrefix(key, flavorPrefix)
}

type parameter struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	Value       string `json:"value,omitempty"`
	Generate    string `json:"generate,omitempty"`
	From        string `json:"from,omitempty"`
}

func (v variant) head(namespace string) *unstructured.Unstructured {
	labels, annotations := v.labels(), v.annotations()
	if v.system.deprecated {
		labels[Deprecated], annotations[Deprecated] = "true", "true"
	}
	head := &unstructured.Unstructured{Object: map[string]any{"apiVersion": "template.openshift.io/v1", "kind": "Template"}}
	head.SetNamespace(namespace)
	head.SetName(v.name())
	head.SetLabels(labels)
	head.SetAnnotations(annotations)
	return head
}

func (v variant) body(options Options) map[string]any {
	body, err := kube.Content(struct {
		Objects    []virtualMachine `json:"objects"`
		Parameters []parameter      `json:"parameters"`
	}{[]virtualMachine{v.virtualMachine(options.Namespace)}, v.parameters(options)})
	utilruntime.Must(err) // Plain structs always convert.
	return body
}

func (v variant) labels() map[string]string {
	labels := map[string]string{
		LabelType:                           TypeBase,
		LabelVersion:                        Version,
		sspv1.LabelArchitecture:             v.architecture,
		osPrefix + v.system.image:           "true",
		workloadPrefix + string(v.workload): "true",
		flavorPrefix + v.size.flavor:        "true",
	}
	for _, release := range v.system.releases {
		labels[osPrefix+release] = "true"
	}
	if v.isDefault() {
		labels[LabelDefault] = "true"
	}
	return labels
}

func (v variant) annotations() map[string]string {
	family := "linux"
	if v.system.windows {
		family = "windows"
	}
	annotations := map[string]string{
		"openshift.io/display-name": v.system.title + " VM",
		"description": fmt.Sprintf("A %s %s virtual machine for %s workloads on %s. It boots from a copy of a golden image, which must exist.",
			v.size.flavor, v.system.title, v.workload, v.architecture),
		// "hidden" keeps it out of OpenShift's catalog of applications.
		"tags":                               "hidden,kubevirt,virtualmachine," + family + "," + v.system.name,
		"iconClass":                          "icon-" + v.system.icon,
		"name." + osPrefix + v.system.image:  v.system.title,
		"defaults.template.kubevirt.io/disk": rootDisk,
		"template.kubevirt.io/editable":      editable,
	}
	for _, release := range v.system.releases {
		annotations["name."+osPrefix+release] = v.system.title
	}
	if v.system.containerDisk != "" {
		annotations["template.kubevirt.io/containerdisks"] = v.system.containerDisk
	}
	return annotations
}

func (v variant) parameters(options Options) []parameter {
	image := v.system.image
	if options.ImagePerArchitecture {
		image = sspv1.VariantName(image, v.architecture)
	}
	parameters := []parameter{
		{Name: "NAME", Description: "Name of the virtual machine", Generate: "expression", From: v.system.name + "-[a-z0-9]{16}"},
		{Name: "DATA_SOURCE_NAME", Description: "DataSource that the root disk is copied from", Value: image},
		{Name: "DATA_SOURCE_NAMESPACE", Description: "Namespace of that DataSource", Value: sspv1.GoldenImagesNamespace},
	}
	if v.system.windows {
		return parameters
	}
	return append(parameters, parameter{
		Name: "CLOUD_USER_PASSWORD", Description: "Password of the user " + v.system.user,
		Generate: "expression", From: "[a-z0-9]{4}-[a-z0-9]{4}-[a-z0-9]{4}",
	})
}
