package importcron

import (
	"regexp"
	"strings"

	corev1 "k8s.io/api/core/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/schedule"
)

// digestPattern captures the twelve characters that go into an import's name. A UID counts as a digest.
var digestPattern = regexp.MustCompile(`^[a-z0-9]+:([0-9a-f][0-9a-f-]{10}[0-9a-f])[0-9a-f-]*$`)

// wantedImport returns the import that the cron should have, or why it can have none.
func wantedImport(cron *cdiv1.DataImportCron, original *corev1.PersistentVolumeClaim) (cdiv1.ImportStatus, finding.Finding) {
	if err := schedule.Validate(cron.Spec.Schedule); err != nil {
		return cdiv1.ImportStatus{}, finding.New("BadSchedule", "Schedule %q is not valid: %v", cron.Spec.Schedule, err)
	}
	digest, blocker := wantedDigest(cron, original)
	if blocker.Found() {
		return cdiv1.ImportStatus{}, blocker
	}
	match := digestPattern.FindStringSubmatch(digest)
	if match == nil {
		// What stands in the place of a URL's digest may be a credential, so it is not quoted.
		return cdiv1.ImportStatus{}, finding.New("BadDigest", "The digest in the annotation %s, or else in the URL, is not sha256: and at least 12 hex digits",
			cdiv1.AnnotationSourceDesiredDigest)
	}
	return cdiv1.ImportStatus{DataVolumeName: cron.Spec.ManagedDataSource + "-" + match[1], Digest: digest}, finding.Finding{}
}

func wantedDigest(cron *cdiv1.DataImportCron, original *corev1.PersistentVolumeClaim) (string, finding.Finding) {
	if digest := cron.Annotations[cdiv1.AnnotationSourceDesiredDigest]; digest != "" {
		return digest, finding.Finding{}
	}
	if cron.Annotations[cdiv1.AnnotationIdle] == "true" {
		return "", finding.New("NoDigest", "The cron is annotated %s", cdiv1.AnnotationIdle)
	}
	source := cron.Spec.Template.Spec.Source
	if source.PVC != nil {
		if original == nil {
			return "", finding.New("NoDigest", "The source PVC %s does not exist", kinds.Locate(*source.PVC, cron.Namespace))
		}
		return "uid:" + string(original.UID), finding.Finding{}
	}
	if _, digest, pinned := cutDigest(source.Registry.URL); pinned {
		return digest, finding.Finding{}
	}
	return "", finding.New("NoDigest", "The CDI stub polls no registry: pin the URL to a digest, or set the annotation %s",
		cdiv1.AnnotationSourceDesiredDigest)
}

// pin returns the image's URL with a digest in place of its tag or digest.
func pin(url, digest string) string {
	repository, _, _ := cutDigest(url)
	if tag := strings.LastIndex(repository, ":"); tag > strings.LastIndex(repository, "/") {
		repository = repository[:tag]
	}
	return repository + "@" + digest
}

// cutDigest splits a URL at an at sign in the last part of its path. Any earlier one belongs to a login.
func cutDigest(url string) (repository, digest string, pinned bool) {
	at := strings.LastIndex(url, "@")
	if at <= strings.LastIndex(url, "/") {
		return url, "", false
	}
	return url[:at], url[at+1:], true
}
