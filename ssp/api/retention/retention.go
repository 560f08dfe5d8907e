// Package retention says which golden images an SSP resource's spec retires, and how that is written on their imports.
// The operator goes by it, and so do HCO's warnings and the kubectl plugin.
package retention

import (
	"cmp"
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Retires reports whether the imports of one of SSP's crons are retired under the spec.
func Retires(spec sspv1.SSPSpec, cron *cdiv1.DataImportCron) bool {
	return PolicyOf(cron) == cdiv1.RetainNone && Ends(spec, cron)
}

// PolicyOf returns the retentionPolicy that the cron's template asked for when SSP last saw it.
// It is in a label, unless the cron comes from an older release.
func PolicyOf(cron *cdiv1.DataImportCron) cdiv1.RetentionPolicy {
	return cmp.Or(cdiv1.RetentionPolicy(cron.Labels[workloads.RetentionLabel]), cron.Spec.RetentionPolicy, cdiv1.RetainAll)
}

// Ends reports whether no template of the spec carries on the image of one of SSP's crons.
func Ends(spec sspv1.SSPSpec, cron *cdiv1.DataImportCron) bool {
	return !slices.ContainsFunc(spec.CommonTemplates.DataImportCronTemplates, func(template sspv1.DataImportCronTemplate) bool {
		return carriesOn(spec, template, cron)
	})
}

// carriesOn reports whether a template has the cron's name or its DataSource. So an image outlives an edit of either.
func carriesOn(spec sspv1.SSPSpec, template sspv1.DataImportCronTemplate, cron *cdiv1.DataImportCron) bool {
	names, dataSources := []string{template.Name}, []string{template.Spec.ManagedDataSource}
	listed := sspv1.ParseArchitectures(template.Annotations[sspv1.AnnotationArchitectures])
	architectures := architecturesOf(spec)
	switch isMultiArch := spec.EnableMultipleArchitectures != nil && *spec.EnableMultipleArchitectures; {
	case isMultiArch && len(listed) > 0:
		architectures = slices.DeleteFunc(architectures, func(arch string) bool { return !slices.Contains(listed, arch) })
		if len(architectures) == 0 {
			return false
		}
		// The plain DataSource stays in the list: when the mode is switched on, its image moves to a variant.
		names, dataSources = variants(template.Name, architectures), append(dataSources, variants(template.Spec.ManagedDataSource, architectures)...)
	case len(architectures) > 0 && cron.Labels[sspv1.LabelArchitecture] == architectures[0]:
		// When the mode is switched off, the image of the default architecture moves back.
		dataSources = append(dataSources, sspv1.VariantName(template.Spec.ManagedDataSource, architectures[0]))
	}

	if cmp.Or(template.Namespace, sspv1.GoldenImagesNamespace) != cron.Namespace {
		// The namespace may be the very mistake for which a template is held.
		return template.Annotations[sspv1.AnnotationHeld] != "" && slices.Contains(names, cron.Name)
	}
	return slices.Contains(names, cron.Name) || slices.Contains(dataSources, cron.Spec.ManagedDataSource)
}

// architecturesOf returns those of the cluster, with the default first.
func architecturesOf(spec sspv1.SSPSpec) []string {
	if spec.Cluster == nil {
		return nil
	}
	return slices.Concat(spec.Cluster.ControlPlaneArchitectures, spec.Cluster.WorkloadArchitectures)
}

func variants(name string, architectures []string) (names []string) {
	for _, arch := range architectures {
		names = append(names, sspv1.VariantName(name, arch))
	}
	return names
}
