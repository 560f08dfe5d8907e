package golden

import (
	"maps"
	"slices"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// Disposables holds the DataSources of the templates, and for each whether an uninstall deletes its image.
// That takes retentionPolicy None in every template that names it.
type Disposables map[operand.Ref]bool

// DisposablesOf reads them from the spec.
func DisposablesOf(in operand.Input) Disposables {
	d := Disposables{}
	for _, cron := range slices.Concat(templatedCrons(in)...) {
		soFar, known := d[dataSourceOf(cron)]
		d[dataSourceOf(cron)] = (soFar || !known) && retainsNone(cron) && cron.Annotations[sspv1.AnnotationHeld] == ""
	}
	return d
}

// Namespaces returns those that may hold such an image.
func (d Disposables) Namespaces() (namespaces []string) {
	for _, ref := range slices.SortedFunc(maps.Keys(d), operand.Ref.Compare) {
		if d[ref] {
			namespaces = append(namespaces, ref.Namespace)
		}
	}
	return slices.Compact(namespaces)
}

// Includes reports whether a volume is a proven import of such an image, and was labelled for that policy too.
func (d Disposables) Includes(volume Part) bool {
	return workloads.IsImport(volume) && volume.Labels[workloads.RetentionLabel] == string(cdiv1.RetainNone) &&
		d[operand.DataSource.Ref(volume.Namespace, workloads.DataSourceOf(volume))]
}
