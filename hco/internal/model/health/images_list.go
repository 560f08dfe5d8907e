package health

import (
	"encoding/json"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// These keep the status far below the size that etcd allows an object. All images that a spec can hold fit, unless their names are invalid.
const (
	maxListedImages      = 200
	maxListedBytes       = 200 << 10
	maxUnlistedBytes     = 400 << 10
	maxMessagesPerReason = 10
)

// AllImages returns the images that a status reports on. An unlisted one has only its names, its architectures and UpToDate.
func AllImages(status hcov1.HyperConvergedStatus) []hcov1.DataImportCronTemplateStatus {
	return slices.Concat(status.DataImportCronTemplates, unlistedImages(status))
}

// CountImages returns a status with the counts alone.
func CountImages(images []hcov1.DataImportCronTemplateStatus) *hcov1.GoldenImagesStatus {
	counts := &hcov1.GoldenImagesStatus{Total: int32(len(images))}
	for _, image := range images {
		if meta.IsStatusConditionTrue(image.Status.Conditions, hcov1.ConditionUpToDate) {
			counts.UpToDate++
		}
	}
	return counts
}

// thoseThatFit passes over an image that is too large, so that it crowds out no other.
func thoseThatFit(images []hcov1.DataImportCronTemplateStatus) (fitting, others []hcov1.DataImportCronTemplateStatus) {
	room := maxListedBytes
	for i, image := range images {
		if i < maxListedImages && takeRoom(&room, image.DataImportCronTemplate) {
			fitting = append(fitting, image)
		} else {
			others = append(others, image)
		}
	}
	return fitting, others
}

// takeRoom reports whether there was enough for the value.
func takeRoom(room *int, value any) bool {
	encoded, _ := json.Marshal(value) // API types always encode.
	if len(encoded) > *room {
		return false
	}
	*room -= len(encoded)
	return true
}

func inBrief(images []hcov1.DataImportCronTemplateStatus) (all []hcov1.UnlistedImage) {
	room, told := maxUnlistedBytes, map[string]int{}
	for _, image := range images {
		brief := hcov1.UnlistedImage{
			Name: image.Name, Namespace: image.Namespace, DataSource: api.OrZero(image.Spec).ManagedDataSource,
			Architectures: image.Annotations[sspv1.AnnotationArchitectures], OriginalSupportedArchitectures: image.Status.OriginalSupportedArchitectures,
		}
		if c := meta.FindStatusCondition(image.Status.Conditions, hcov1.ConditionUpToDate); c != nil {
			brief.UpToDate, brief.Since, brief.Reason = c.Status, &c.LastTransitionTime, c.Reason
			told[c.Reason]++
			if told[c.Reason] <= maxMessagesPerReason {
				brief.Message, brief.Next = c.Message, image.Status.Next
			}
		}
		if takeRoom(&room, brief) {
			all = append(all, brief)
		}
	}
	return all
}

func unlistedImages(status hcov1.HyperConvergedStatus) (images []hcov1.DataImportCronTemplateStatus) {
	for _, brief := range api.OrZero(status.GoldenImages).Unlisted {
		image := hcov1.DataImportCronTemplateStatus{
			Status: hcov1.TemplateStatus{OriginalSupportedArchitectures: brief.OriginalSupportedArchitectures, Next: brief.Next},
		}
		image.Name, image.Namespace, image.Spec = brief.Name, brief.Namespace, &cdiv1.DataImportCronSpec{ManagedDataSource: brief.DataSource}
		image.Annotations = map[string]string{sspv1.AnnotationArchitectures: brief.Architectures}
		if brief.UpToDate != "" {
			image.Status.Conditions = []metav1.Condition{{
				Type: hcov1.ConditionUpToDate, Status: brief.UpToDate, Reason: brief.Reason, Message: brief.Message, LastTransitionTime: api.OrZero(brief.Since),
			}}
		}
		images = append(images, image)
	}
	return images
}
