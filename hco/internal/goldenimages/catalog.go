// Package goldenimages decides which golden images are imported, when, and for which architectures.
package goldenimages

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/schedule"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// MaxTemplates limits the user's cron templates. The schema has the same limit.
const MaxTemplates = 1000

// builtInImage is a golden image that every cluster gets unless it opts out.
type builtInImage struct{ dataSource, image, size string }

var builtInImages = []builtInImage{
	{"centos-stream9", "quay.io/containerdisks/centos-stream:9", "10Gi"},
	{"centos-stream10", "quay.io/containerdisks/centos-stream:10", "10Gi"},
	{"fedora", "quay.io/containerdisks/fedora:latest", "5Gi"},
}

func (b builtInImage) cronName() string { return b.dataSource + "-image-cron" }

func isBuiltIn(cronName string) bool {
	return slices.ContainsFunc(builtInImages, func(b builtInImage) bool { return b.cronName() == cronName })
}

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
				Source: &cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: "docker://" + b.image}},
				Storage: &cdiv1.StorageSpec{Resources: corev1.VolumeResourceRequirements{
					Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse(b.size)},
				}},
			}},
		},
	}
}

// InForce returns the cron templates in force, sorted by name: the built-in ones, as far as the
// user's own do not replace or disable them, and the user's. Each has a spec. The list includes withheld images.
func InForce(in settings.Input) ([]hcov1.DataImportCronTemplateStatus, field.ErrorList) {
	if problems := validateTemplates(in.Spec.DataImportCronTemplates); len(problems) > 0 {
		return nil, problems
	}

	images := map[string]hcov1.DataImportCronTemplateStatus{}
	if ptr.Deref(in.Spec.EnableCommonBootImageImport, true) {
		for _, b := range builtInImages {
			images[b.cronName()] = hcov1.DataImportCronTemplateStatus{
				DataImportCronTemplate: b.template(in), Status: hcov1.TemplateStatus{CommonTemplate: true},
			}
		}
	}
	for _, template := range in.Spec.DataImportCronTemplates {
		if isDisabled(template) {
			delete(images, template.Name)
			continue
		}
		_, replaces := images[template.Name]
		image := hcov1.DataImportCronTemplateStatus{
			DataImportCronTemplate: *template.DeepCopy(), Status: hcov1.TemplateStatus{CommonTemplate: replaces, Modified: replaces},
		}
		if replaces {
			image.Spec.Schedule = cmp.Or(image.Spec.Schedule, in.Schedule)
		}
		images[template.Name] = image
	}

	var sorted []hcov1.DataImportCronTemplateStatus
	for _, name := range slices.Sorted(maps.Keys(images)) {
		image := images[name]
		// No pod ever consumes a golden image, so its volume must not wait for one.
		defaults := labels.Set{cdiv1.AnnotationImmediateBinding: "true"}
		if image.Status.CommonTemplate {
			defaults[sspv1.AnnotationArchitectures] = strings.Join(imageArchitectures, ",")
		}
		image.Annotations = labels.Merge(defaults, image.Annotations)
		narrow(&image, in)
		sorted = append(sorted, image)
	}
	return sorted, nil
}

func isDisabled(template hcov1.DataImportCronTemplate) bool {
	return strings.EqualFold(template.Annotations[hcov1.AnnotationEnableTemplate], "false")
}

func validateTemplates(templates []hcov1.DataImportCronTemplate) field.ErrorList {
	if len(templates) > MaxTemplates {
		return field.ErrorList{field.TooMany(settings.SpecPath.Child("dataImportCronTemplates"), len(templates), MaxTemplates)}
	}
	var problems field.ErrorList
	seen := map[string]bool{}
	for i, template := range templates {
		path := settings.SpecPath.Child("dataImportCronTemplates").Index(i)
		enable, annotated := template.Annotations[hcov1.AnnotationEnableTemplate]
		switch {
		case template.Name == "":
			problems = append(problems, field.Required(path.Child("metadata", "name"), ""))
		case seen[template.Name]:
			problems = append(problems, field.Duplicate(path.Child("metadata", "name"), template.Name))
		case isDisabled(template):
		case annotated && !strings.EqualFold(enable, "true"):
			problems = append(problems, field.NotSupported(
				path.Child("metadata", "annotations").Key(hcov1.AnnotationEnableTemplate), enable, []string{"true", "false"}))
		case template.Spec == nil:
			problems = append(problems, field.Required(path.Child("spec"), "a template that is enabled needs a spec"))
		default:
			problems = append(problems, schedule.Problems(path.Child("spec", "schedule"), template.Spec.Schedule)...)
		}
		seen[template.Name] = true
	}
	return problems
}
