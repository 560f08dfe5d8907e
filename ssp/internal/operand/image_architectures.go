package operand

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// aliasLabel, on the cron of one architecture, is the managedDataSource of its template.
const aliasLabel = "cdi.kubevirt.io/storage.import.datasource-name"

// CheckArchitectures returns what is wrong with the architectures that a spec names.
func CheckArchitectures(spec sspv1.SSPSpec) field.ErrorList {
	path, cluster := field.NewPath("spec", "cluster"), spec.Cluster
	switch {
	case cluster == nil && wantsImagesPerArchitecture(spec):
		return field.ErrorList{field.Required(path, "enableMultipleArchitectures needs the cluster's architectures")}
	case cluster == nil:
		return nil
	case len(cluster.ControlPlaneArchitectures)+len(cluster.WorkloadArchitectures) == 0:
		return field.ErrorList{field.Required(path, "name at least one architecture")}
	}
	return slices.Concat(
		checkHaveImages(path.Child("controlPlaneArchitectures"), cluster.ControlPlaneArchitectures),
		checkHaveImages(path.Child("workloadArchitectures"), cluster.WorkloadArchitectures),
	)
}

func checkHaveImages(path *field.Path, architectures []string) (problems field.ErrorList) {
	for i, arch := range architectures {
		if _, known := wellKnownImages[arch]; !known {
			problems = append(problems, field.NotSupported(path.Index(i), arch, slices.Sorted(maps.Keys(wellKnownImages))))
		}
	}
	return problems
}

func wantsImagesPerArchitecture(spec sspv1.SSPSpec) bool {
	return spec.EnableMultipleArchitectures != nil && *spec.EnableMultipleArchitectures
}

// architecture returns the cluster's default: the control plane's, if that is known.
func architecture(in Input) string {
	if cluster := in.SSP.Spec.Cluster; cluster != nil {
		if all := slices.Concat(cluster.ControlPlaneArchitectures, cluster.WorkloadArchitectures); len(all) > 0 {
			return all[0]
		}
	}
	return in.Architecture
}

// imageArchitectures returns those that have images of their own, the default first.
// There are none outside multi-architecture mode.
func imageArchitectures(in Input) []string {
	cluster := in.SSP.Spec.Cluster
	if cluster == nil || !wantsImagesPerArchitecture(in.SSP.Spec) {
		return nil
	}
	var architectures []string
	for _, arch := range slices.Concat(cluster.ControlPlaneArchitectures, cluster.WorkloadArchitectures) {
		if _, known := wellKnownImages[arch]; known && !slices.Contains(architectures, arch) {
			architectures = append(architectures, arch)
		}
	}
	return architectures
}

// variantOf names the DataSource that holds one architecture of an image.
func variantOf(dataSource Ref, arch string) Ref {
	return DataSource.Ref(dataSource.Namespace, sspv1.VariantName(dataSource.Name, arch))
}

// cronVariants returns the crons that stand for a template's in multi-architecture mode, the default architecture's
// first. listed is the template's annotation.
func cronVariants(cron *cdiv1.DataImportCron, listed string, architectures []string) []*cdiv1.DataImportCron {
	supported := sspv1.ParseArchitectures(listed)
	if len(supported) == 0 {
		return []*cdiv1.DataImportCron{redirected(cron, architectures)}
	}
	var variants []*cdiv1.DataImportCron
	for _, arch := range architectures {
		if slices.Contains(supported, arch) {
			variants = append(variants, cronVariant(cron, arch))
		}
	}
	return variants
}

func cronVariant(cron *cdiv1.DataImportCron, arch string) *cdiv1.DataImportCron {
	variant := cron.DeepCopy()
	variant.Name = sspv1.VariantName(cron.Name, arch)
	variant.Spec.ManagedDataSource = variantOf(dataSourceOf(cron), arch).Name
	metav1.SetMetaDataLabel(&variant.ObjectMeta, sspv1.LabelArchitecture, arch)
	metav1.SetMetaDataLabel(&variant.ObjectMeta, aliasLabel, cron.Spec.ManagedDataSource)
	if source := variant.Spec.Template.Spec.Source; source != nil && source.Registry != nil {
		source.Registry.Platform = &cdiv1.Platform{Architecture: arch}
	}
	return variant
}

// redirected turns a cron from a well-known name, which is an alias, to the DataSource behind it.
func redirected(cron *cdiv1.DataImportCron, architectures []string) *cdiv1.DataImportCron {
	for _, arch := range architectures {
		if cron.Namespace == sspv1.GoldenImagesNamespace && slices.Contains(wellKnownImages[arch], cron.Spec.ManagedDataSource) {
			cron.Spec.ManagedDataSource = variantOf(dataSourceOf(cron), arch).Name
			break
		}
	}
	return cron
}

// aliasFor names the alias that a cron's template asks for, if the cron is one of its variants.
func aliasFor(cron *cdiv1.DataImportCron) (alias Ref, isVariant bool) {
	alias = DataSource.Ref(cron.Namespace, cron.Labels[aliasLabel])
	return alias, alias.Name != "" && variantOf(alias, cron.Labels[sspv1.LabelArchitecture]) == dataSourceOf(cron)
}
