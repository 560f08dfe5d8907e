package goldenimages

import (
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/redact"
	"keelson.dev/shared/schedule"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// TemplatesPath is where the user's cron templates are.
var TemplatesPath = settings.SpecPath.Child("dataImportCronTemplates")

var registryURL = regexp.MustCompile(`^(docker|oci-archive)://\S+$`)

// Validate returns what is sure to keep an image from being deployed. InForce holds such an image, and lets the others go on.
func Validate(hc *hcov1.HyperConverged) field.ErrorList {
	if problems := checkList(hc.Spec.DataImportCronTemplates); len(problems) > 0 {
		return problems
	}
	return slices.Concat(checkBuiltInNamespace(hc), slices.Concat(checkTemplates(hc)...))
}

// checkList finds the one fault that holds back every image.
func checkList(templates []hcov1.DataImportCronTemplate) field.ErrorList {
	return unless(len(templates) <= MaxTemplates, field.TooMany(TemplatesPath, len(templates), MaxTemplates))
}

func checkBuiltInNamespace(hc *hcov1.HyperConverged) field.ErrorList {
	return CheckNamespace(settings.SpecPath.Child("commonBootImageNamespace"), hc.Spec.CommonBootImageNamespace)
}

// CheckNamespace checks the name of a namespace, which may be unset.
func CheckNamespace(path *field.Path, name string) field.ErrorList {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return field.ErrorList{field.Invalid(path, name, "must be at most 63 lower-case letters, digits and '-', with no '-' at either end")}
	}
	return nil
}

// checkTemplates returns the problems of each of the user's templates. One that is turned off needs only a name of its own.
func checkTemplates(hc *hcov1.HyperConverged) []field.ErrorList {
	var all []field.ErrorList
	seen := map[string]bool{}
	for i, template := range hc.Spec.DataImportCronTemplates {
		var problems field.ErrorList
		path := TemplatesPath.Index(i)
		if template.Name == "" {
			problems = append(problems, field.Required(path.Child("metadata", "name"), ""))
		} else if seen[template.Name] {
			problems = append(problems, field.Duplicate(path.Child("metadata", "name"), template.Name))
		}
		if !IsDisabled(template) {
			problems = append(problems, checkTemplate(path, template, AsksForMultiArch(hc))...)
		}
		all, seen[template.Name] = append(all, problems), true
	}
	return all
}

func checkTemplate(path *field.Path, template hcov1.DataImportCronTemplate, multiArch bool) field.ErrorList {
	var suffix string
	if multiArch && (isBuiltIn(template.Name) || template.Annotations[sspv1.AnnotationArchitectures] != "") {
		suffix = sspv1.VariantName("", imageArchitectures[0]) // Every architecture's is as long.
	}
	metadata, spec := path.Child("metadata"), path.Child("spec")
	problems := slices.Concat(
		checkName(metadata.Child("name"), template.Name),
		checkLength(metadata.Child("name"), template.Name, suffix),
		CheckNamespace(metadata.Child("namespace"), template.Namespace),
		checkMetadata(metadata, template.ObjectMeta),
	)
	if enable, annotated := template.Annotations[hcov1.AnnotationEnableTemplate]; annotated && !strings.EqualFold(enable, "true") {
		problems = append(problems, field.NotSupported(metadata.Child("annotations").Key(hcov1.AnnotationEnableTemplate), enable, []string{"true", "false"}))
	}
	cron := template.Spec
	if cron == nil {
		return append(problems, field.Required(spec, "a template that is enabled needs a spec"))
	}
	if template.Unreadable != "" {
		return append(problems, field.Invalid(spec.Child("template"), field.OmitValueType{}, template.Unreadable))
	}
	return slices.Concat(problems,
		schedule.Problems(spec.Child("schedule"), cron.Schedule),
		unless(cron.ManagedDataSource != "", field.Required(spec.Child("managedDataSource"), "")),
		checkName(spec.Child("managedDataSource"), cron.ManagedDataSource),
		checkLength(spec.Child("managedDataSource"), cron.ManagedDataSource, suffix),
		checkName(spec.Child("serviceAccountName"), cron.ServiceAccountName),
		checkOneOf(spec.Child("garbageCollect"), cron.GarbageCollect, cdiv1.GarbageCollectOutdated, cdiv1.GarbageCollectNever),
		apivalidation.ValidateNonnegativeField(int64(api.OrZero(cron.ImportsToKeep)), spec.Child("importsToKeep")),
		checkMetadata(spec.Child("template", "metadata"), cron.Template.ObjectMeta),
		checkSource(spec.Child("template", "spec", "source"), api.OrZero(cron.Template.Spec.Source)),
		checkVolume(spec.Child("template", "spec"), cron.Template.Spec),
	)
}

func checkSource(path *field.Path, source cdiv1.DataVolumeSource) field.ErrorList {
	switch registry, at := source.Registry, path.Child("registry"); {
	case (registry == nil) == (source.PVC == nil):
		return field.ErrorList{field.Required(path, "needs exactly one of registry and pvc")}
	case registry == nil:
		return slices.Concat(checkName(path.Child("pvc", "name"), source.PVC.Name), CheckNamespace(path.Child("pvc", "namespace"), source.PVC.Namespace))
	default:
		return slices.Concat(
			unless((registry.URL == "") != (registry.ImageStream == ""), field.Required(at, "needs exactly one of url and imageStream")),
			unless(registry.URL == "" || registryURL.MatchString(registry.URL),
				field.Invalid(at.Child("url"), redact.URL(registry.URL), "must be docker:// or oci-archive://, followed by the image")),
			checkOneOf(at.Child("pullMethod"), registry.PullMethod, "pod", "node"),
			checkName(at.Child("secretRef"), registry.SecretRef),
			checkName(at.Child("certConfigMap"), registry.CertConfigMap),
		)
	}
}

func checkVolume(path *field.Path, volume cdiv1.DataVolumeSpec) field.ErrorList {
	problems := unless(volume.SourceRef == nil && volume.ContentType == "" && len(volume.Checkpoints) == 0 && !volume.FinalCheckpoint,
		field.Forbidden(path, "a cron's template cannot set sourceRef, contentType, checkpoints or finalCheckpoint"))
	switch pvc, storage := volume.PVC, volume.Storage; {
	case (pvc == nil) == (storage == nil):
		return append(problems, field.Required(path, "needs exactly one of pvc and storage"))
	case pvc == nil:
		return slices.Concat(problems, checkClaim(path.Child("storage"), storage.StorageClassName, storage.Resources))
	default:
		return slices.Concat(problems, checkClaim(path.Child("pvc"), pvc.StorageClassName, pvc.Resources),
			unless(len(pvc.AccessModes) == 1, field.Required(path.Child("pvc", "accessModes"), "needs exactly one access mode")))
	}
}

func checkClaim(path *field.Path, class *string, resources corev1.VolumeResourceRequirements) field.ErrorList {
	size, given := resources.Requests[corev1.ResourceStorage]
	return slices.Concat(
		checkName(path.Child("storageClassName"), api.OrZero(class)),
		unless(!given || size.Sign() > 0, field.Invalid(path.Child("resources", "requests", "storage"), size.String(), "must be more than 0")),
	)
}

// checkMetadata sorts its problems, since they come in a map's order and end up in the status.
func checkMetadata(path *field.Path, metadata api.ObjectMeta) field.ErrorList {
	problems := slices.Concat(
		metavalidation.ValidateLabels(metadata.Labels, path.Child("labels")),
		apivalidation.ValidateAnnotations(metadata.Annotations, path.Child("annotations")),
	)
	slices.SortFunc(problems, func(a, b *field.Error) int { return strings.Compare(a.Error(), b.Error()) })
	return problems
}

// checkName checks the name of an object, which may be unset.
func checkName(path *field.Path, name string) field.ErrorList {
	return unless(name == "" || len(validation.IsDNS1123Subdomain(name)) == 0,
		field.Invalid(path, name, "must be lower-case letters, digits, '-' and '.', with a letter or digit at either end"))
}

// checkLength checks a name that CDI also uses as the value of a label.
func checkLength(path *field.Path, name, suffix string) field.ErrorList {
	detail := "must be at most 63 characters"
	if suffix != "" {
		detail += ", with a suffix such as " + suffix
	}
	return unless(len(name+suffix) <= validation.DNS1123LabelMaxLength, field.Invalid(path, name, detail))
}

func checkOneOf[T ~string](path *field.Path, value T, allowed ...T) field.ErrorList {
	return unless(value == "" || slices.Contains(allowed, value), field.NotSupported(path, value, allowed))
}

func unless(ok bool, problem *field.Error) field.ErrorList {
	if ok {
		return nil
	}
	return field.ErrorList{problem}
}
