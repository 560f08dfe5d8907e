// Package imagelabel reads the labels that describe an image, and those that tie it to a cron.
package imagelabel

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/workloads"
)

// Of returns the kubevirt.io labels that describe an image, such as its default instance type.
// The two cron labels are left out: they would hand whatever inherits them to a cron, to be deleted with it.
func Of(obj metav1.Object) labels.Set {
	found := labels.Set{}
	for key, value := range obj.GetLabels() {
		domain, _, qualified := strings.Cut(key, "/")
		if qualified && (domain == "kubevirt.io" || strings.HasSuffix(domain, ".kubevirt.io")) {
			found[key] = value
		}
	}
	delete(found, cdiv1.LabelDataImportCron)
	delete(found, cdiv1.LabelDataImportCronCleanup)
	return found
}

// Cron returns the name of the cron that obj is labelled for, or "".
func Cron(obj metav1.Object) string {
	return obj.GetLabels()[cdiv1.LabelDataImportCron]
}

// IsImportOf tells a cron's DataVolumes and claims from users' copies of them, which bear the cron's label too.
// Whoever removes that label takes the volume back.
func IsImportOf(volume metav1.Object, cron *cdiv1.DataImportCron) bool {
	return Cron(volume) == cron.Name && (workloads.IsImport(volume) || workloads.DataSourceOf(volume) == cron.Spec.ManagedDataSource)
}
