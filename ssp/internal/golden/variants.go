package golden

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// aliasLabel, on the cron of one architecture, is the managedDataSource of its template.
const aliasLabel = "cdi.kubevirt.io/storage.import.datasource-name"

// variantOf names the DataSource that holds one architecture of an image.
func variantOf(dataSource operand.Ref, arch string) operand.Ref {
	return operand.DataSource.Ref(dataSource.Namespace, sspv1.VariantName(dataSource.Name, arch))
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
		if cron.Namespace == sspv1.GoldenImagesNamespace && slices.Contains(operand.WellKnownImages[arch], cron.Spec.ManagedDataSource) {
			cron.Spec.ManagedDataSource = variantOf(dataSourceOf(cron), arch).Name
			break
		}
	}
	return cron
}

// aliasFor names the alias that a cron's template asks for, if the cron is one of its variants.
func aliasFor(cron *cdiv1.DataImportCron) (alias operand.Ref, isVariant bool) {
	alias = operand.DataSource.Ref(cron.Namespace, cron.Labels[aliasLabel])
	return alias, alias.Name != "" && variantOf(alias, cron.Labels[sspv1.LabelArchitecture]) == dataSourceOf(cron)
}
