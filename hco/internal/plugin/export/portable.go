package export

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// localAnnotations are the prefixes of those that are true only of this cluster, or only of this moment.
var localAnnotations = []string{
	corev1.LastAppliedConfigAnnotation,
	// These orders were given for one occasion. Restored, each would lift a guard that nobody has looked at.
	hcov1.AnnotationAbandonUninstall, hcov1.AnnotationPausePrefix, hcov1.AnnotationAllowUpgrade, hcov1.AnnotationForgetComponents,
	hcov1.AnnotationOnDeletionTimeout, hcov1.AnnotationSkipHistory, ownership.DropSettingsAnnotation,
	ownership.AdoptAnnotation, ownership.UninstallAnnotation,
	// CDI keeps the state of a cron's polling in these.
	"cdi.kubevirt.io/storage.import.lastCronTime", "cdi.kubevirt.io/storage.import.nextCronTime",
	"cdi.kubevirt.io/storage.import.imageStreamDockerRef", "cdi.kubevirt.io/storage.import.storageClass",
	// OpenShift gives each namespace its own range of user IDs.
	"openshift.io/sa.scc.",
}

// portable returns what a user would have written of an object. It has no ownerReferences, since
// the garbage collector of a new cluster would find their UIDs missing, and delete the object.
func portable(obj *unstructured.Unstructured) *unstructured.Unstructured {
	out := &unstructured.Unstructured{}
	out.SetGroupVersionKind(obj.GroupVersionKind())
	out.SetNamespace(obj.GetNamespace())
	out.SetName(obj.GetName())
	if spec, found := obj.Object["spec"]; found && obj.GetKind() != kube.Namespace.Kind {
		out.Object["spec"] = spec
	}

	labels, annotations := obj.GetLabels(), obj.GetAnnotations()
	delete(labels, corev1.LabelMetadataName)
	maps.DeleteFunc(annotations, func(key, _ string) bool {
		return slices.ContainsFunc(localAnnotations, func(prefix string) bool { return strings.HasPrefix(key, prefix) })
	})
	// A cron without a schedule is never polled, so its digest is the user's choice.
	if schedule, _, _ := unstructured.NestedString(obj.Object, "spec", "schedule"); schedule != "" {
		delete(annotations, cdiv1.AnnotationSourceDesiredDigest)
	}
	if len(labels) > 0 {
		out.SetLabels(labels)
	}
	if len(annotations) > 0 {
		out.SetAnnotations(annotations)
	}
	return out
}
