// Package goldenimages decides which golden images are imported, when, and for which architectures.
package goldenimages

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// MaxTemplates limits the user's cron templates. The schema has the same limit.
const MaxTemplates = 1000

// maxHeldBytes bounds the reason for holding an image, which quotes the user's input.
const maxHeldBytes = 400

const (
	builtInRegistry = "quay.io"
	dockerScheme    = "docker://"
)

// builtInImage is a golden image that every cluster gets unless it opts out. Its image is a path in builtInRegistry.
type builtInImage struct{ dataSource, image, size string }

var builtInImages = []builtInImage{
	{"centos-stream9", "containerdisks/centos-stream:9", "10Gi"},
	{"centos-stream10", "containerdisks/centos-stream:10", "10Gi"},
	{"fedora", "containerdisks/fedora:latest", "5Gi"},
}

func (b builtInImage) cronName() string { return b.dataSource + "-image-cron" }

// BuiltInNames returns the names of the built-in templates.
func BuiltInNames() (names []string) {
	for _, b := range builtInImages {
		names = append(names, b.cronName())
	}
	return names
}

func isBuiltIn(cronName string) bool { return slices.Contains(BuiltInNames(), cronName) }

func (b builtInImage) template(in settings.Input) hcov1.DataImportCronTemplate {
	return hcov1.DataImportCronTemplate{
		ObjectMeta: api.ObjectMeta{Name: b.cronName(), Namespace: in.Spec.CommonBootImageNamespace},
		Spec: &cdiv1.DataImportCronSpec{
			Schedule:          in.Schedule,
			ManagedDataSource: b.dataSource,
			GarbageCollect:    cdiv1.GarbageCollectOutdated,
			ImportsToKeep:     new(int32(1)),
			RetentionPolicy:   cdiv1.RetainNone,
			Template: cdiv1.DataVolumeTemplate{Spec: cdiv1.DataVolumeSpec{
				Source: &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: dockerScheme + b.source("").Published}},
				Storage: &cdiv1.StorageSpec{Resources: corev1.VolumeResourceRequirements{
					Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(b.size)},
				}},
			}},
		},
	}
}

// InForce returns the cron templates in force, sorted by name: the built-in ones, as far as the
// user's own do not replace or disable them, and the user's. Each has a spec. The list includes withheld
// images, and those that are held because Validate finds fault with them.
func InForce(in settings.Input) ([]hcov1.DataImportCronTemplateStatus, field.ErrorList) {
	if problems := checkList(in.Spec.DataImportCronTemplates); len(problems) > 0 {
		return nil, problems
	}
	builtIn := map[string]hcov1.DataImportCronTemplate{}
	if ptr.Deref(in.Spec.EnableCommonBootImageImport, true) {
		for _, b := range builtInImages {
			builtIn[b.cronName()] = b.template(in)
		}
	}

	// Of two templates with one name, neither is known to be the one that is meant.
	problems := map[string]field.ErrorList{}
	for i, found := range checkTemplates(in.HyperConverged) {
		name := in.Spec.DataImportCronTemplates[i].Name
		problems[name] = append(problems[name], found...)
	}

	var images []hcov1.DataImportCronTemplateStatus
	for _, template := range in.Spec.DataImportCronTemplates {
		if !IsDisabled(template) {
			images = append(images, held(usersImage(template, builtIn[template.Name]), problems[template.Name]))
		}
	}
	for name, template := range builtIn {
		if _, named := problems[name]; !named {
			image := hcov1.DataImportCronTemplateStatus{DataImportCronTemplate: template, Status: hcov1.TemplateStatus{CommonTemplate: true}}
			images = append(images, held(image, checkBuiltInNamespace(in.HyperConverged)))
		}
	}

	slices.SortStableFunc(images, func(a, b hcov1.DataImportCronTemplateStatus) int { return cmp.Compare(a.Name, b.Name) })
	for i := range images {
		// No pod ever consumes a golden image, so its volume must not wait for one.
		defaults := labels.Set{cdiv1.AnnotationImmediateBinding: "true"}
		if images[i].Status.CommonTemplate {
			defaults[sspv1.AnnotationArchitectures] = strings.Join(imageArchitectures, ",")
		}
		images[i].Annotations = labels.Merge(defaults, images[i].Annotations)
		narrow(&images[i], in)
		redirect(&images[i], in.Spec.CommonBootImageMirror)
	}
	return images, nil
}

// usersImage returns the image of a user's template. The built-in one that it replaces is zero if there is none.
func usersImage(template, replaced hcov1.DataImportCronTemplate) hcov1.DataImportCronTemplateStatus {
	image := hcov1.DataImportCronTemplateStatus{DataImportCronTemplate: *template.DeepCopy()}
	image.Spec = cmp.Or(image.Spec, &cdiv1.DataImportCronSpec{})
	delete(image.Annotations, sspv1.AnnotationHeld) // It comes along when an entry is copied from the status.
	if replaced.Spec != nil {
		image.Status = hcov1.TemplateStatus{CommonTemplate: true, Modified: true}
		image.Spec.Schedule = cmp.Or(image.Spec.Schedule, replaced.Spec.Schedule)
		if urlOf(image.Spec) == urlOf(replaced.Spec) {
			delete(image.Annotations, sspv1.AnnotationArchitectures) // The same source has the built-in's architectures.
		}
	}
	return image
}

func urlOf(spec *cdiv1.DataImportCronSpec) string {
	return api.OrZero(api.OrZero(spec.Template.Spec.Source).Registry).URL
}

// held marks an image that has problems, so that SSP neither updates nor ends it.
func held(image hcov1.DataImportCronTemplateStatus, problems field.ErrorList) hcov1.DataImportCronTemplateStatus {
	if len(problems) > 0 {
		image.Annotations = labels.Merge(image.Annotations, labels.Set{sspv1.AnnotationHeld: conditions.Truncate(problems[0].Error(), maxHeldBytes)})
	}
	return image
}

// WhyHeld returns the first thing that is wrong with an image in force, or "".
func WhyHeld(image hcov1.DataImportCronTemplateStatus) string {
	return image.Annotations[sspv1.AnnotationHeld]
}

// IsDisabled reports whether a template is turned off.
func IsDisabled(template hcov1.DataImportCronTemplate) bool {
	return strings.EqualFold(template.Annotations[hcov1.AnnotationEnableTemplate], "false")
}
