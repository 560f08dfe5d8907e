package golden

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
	"keelson.dev/ssp/internal/operand"
)

// A placeholder is a cron that imports nothing, and holds an image while the image's own cron is replaced.
//
// CDI keeps putting a cron's name on its current import. Under retentionPolicy None it also keeps putting back
// the label by which it deletes the import with the cron. It stops only while the DataSource names another
// cron that exists. So the image goes from the old cron to a placeholder, and from there to the successor.

const (
	placeholderPrefix = "ssp-placeholder-"
	// heldDigestAnnotation keeps the old cron's digest for the successor. Under CDI's own key,
	// the placeholder would take up that import and label it too.
	heldDigestAnnotation = "keelson.dev/held-digest"
)

// needsPlaceholder reports whether CDI would undo the labels that pass old's image to the successor.
func needsPlaceholder(old, successor *cdiv1.DataImportCron) bool {
	return !isPlaceholder(old) && (retainsNone(old) || old.Name != successor.Name)
}

// placeholder returns the cron that holds old's image for the successor.
func placeholder(old, successor *cdiv1.DataImportCron) operand.Want {
	cron := &cdiv1.DataImportCron{ObjectMeta: placeholderFor(operand.DataImportCron.RefTo(old)).Meta(), Spec: *old.Spec.DeepCopy()}
	cron.Spec.Schedule, cron.Spec.RetentionPolicy = "", cdiv1.RetainAll
	cron.Labels, cron.Annotations = maps.Clone(successor.Labels), maps.Clone(successor.Annotations)
	delete(cron.Annotations, askedAnnotation)
	delete(cron.Annotations, cdiv1.AnnotationSourceDesiredDigest)
	cron.Annotations[cdiv1.AnnotationIdle] = "true"
	if digest := digestOf(old); digest != "" {
		metav1.SetMetaDataAnnotation(&cron.ObjectMeta, heldDigestAnnotation, digest)
	}
	ownership.Stamp(operand.DataImportCron.Name(), cron)
	return operand.Want{Kind: operand.DataImportCron, Intent: apply.Intent{Object: cron, IfVersion: new("")}, Image: keyOf(successor)}
}

// wantLastHolder returns the placeholder that replaces a cron with no successor.
func wantLastHolder(old *cdiv1.DataImportCron, observed operand.Observed) operand.Want {
	unchanged := &cdiv1.DataImportCron{ObjectMeta: operand.DataImportCron.RefTo(old).Meta(), Spec: old.Spec}
	unchanged.Annotations = map[string]string{}
	recordRetention(unchanged)
	want := placeholder(old, unchanged)
	want.Replaces, want.IfVersion = []client.Object{old}, observed.Version(want.Ref())
	return want
}

// placeholderFor hashes the cron's name, since the placeholder's must fit in a label too.
func placeholderFor(cron operand.Ref) operand.Ref {
	return operand.DataImportCron.Ref(cron.Namespace, fmt.Sprintf("%s%.8x", placeholderPrefix, sha256.Sum256([]byte(cron.Name))))
}

func isPlaceholder(cron *cdiv1.DataImportCron) bool {
	return strings.HasPrefix(cron.Name, placeholderPrefix)
}

func retainsNone(cron *cdiv1.DataImportCron) bool {
	return cron.Spec.RetentionPolicy == cdiv1.RetainNone
}
