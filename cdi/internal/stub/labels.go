package stub

import (
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/ownership"
)

// AppLabels returns the app.kubernetes.io labels of all that the controllers make or maintain.
func (i Installation) AppLabels() labels.Set {
	return labels.Merge(i.Labels, labels.Set{ownership.ManagedByLabel: Controller, ownership.ComponentLabel: "storage"})
}

// ImageLabels returns the kubevirt.io labels that describe an image, such as its default instance type.
// The two cron labels are left out: they would hand whatever inherits them to a cron, to be deleted with it.
func ImageLabels(obj metav1.Object) labels.Set {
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

// CronOf returns the name of the cron that obj belongs to, or "".
func CronOf(obj metav1.Object) string {
	return obj.GetLabels()[cdiv1.LabelDataImportCron]
}

// SeenAsAnnotation is the UID that an object had when its cron last saw it.
const SeenAsAnnotation = "keelson.dev/seen-as"

// Restored reports whether obj comes from a backup and has not met its cron since. That cron is not gone:
// it has yet to be restored.
func Restored(obj metav1.Object) bool {
	seenAs, seen := obj.GetAnnotations()[SeenAsAnnotation]
	return seen && seenAs != string(obj.GetUID())
}
