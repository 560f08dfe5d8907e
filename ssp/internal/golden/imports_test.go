package golden

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/internal/operand"
)

const currentImport, olderImport, usersCopy = "fedora-aaaaaaaaaaaa", "fedora-bbbbbbbbbbbb", "mine-aaaaaaaaaaaa"

// wantedCron returns the cron of fedoraTemplate as SSP would create it.
func wantedCron(edits ...func(*template)) *cdiv1.DataImportCron {
	cron := ours(cronFrom(fedoraTemplate(edits...)))
	recordRetention(cron)
	return cron
}

func retaining(policy cdiv1.RetentionPolicy) func(*template) {
	return func(t *template) { t.Spec.RetentionPolicy = policy }
}

// part has the labels that CDI gives an import of fedoraTemplate's cron, and that a copy keeps.
func part(kind *operand.Kind, name string) Part {
	obj := kind.Metadata()
	obj.ObjectMeta = kind.Ref(fedora.Namespace, name).Meta()
	obj.Labels = labels.Merge(wantedCron().Labels, labels.Set{cdiv1.LabelDataImportCron: fedoraCron.Name})
	return obj
}

func edited(edits []apply.Edit, matches func(client.Object) bool) (names []string) {
	for _, e := range edits {
		if matches(e.After) {
			names = append(names, e.After.GetName())
		}
	}
	return names
}

func TestRetireMarksOnlyTheImageOfATemplateThatAskedForNone(t *testing.T) {
	parts := []Part{part(operand.PVC, currentImport), part(operand.PVC, usersCopy), part(operand.DataSource, "fedora"), part(operand.DataSource, "alias")}
	for name, tc := range map[string]struct {
		policy      cdiv1.RetentionPolicy
		imageWanted bool
		marked      []string
	}{
		"None":                            {cdiv1.RetainNone, false, []string{currentImport, "fedora"}},
		"None, in a teardown that passes": {cdiv1.RetainNone, true, nil},
		"All":                             {cdiv1.RetainAll, false, nil},
	} {
		assert.Equal(t, tc.marked, edited(Retire(parts, wantedCron(retaining(tc.policy)), tc.imageWanted), func(obj client.Object) bool {
			return obj.GetLabels()[cdiv1.LabelDataImportCronCleanup] == "true"
		}), name)
	}
}

func TestRelabelLeavesACopyBehind(t *testing.T) {
	parts := []Part{part(operand.DataVolume, currentImport), part(operand.DataVolume, usersCopy)}
	renamed := wantedCron(retaining(cdiv1.RetainNone), func(t *template) { t.Name = "renamed" })
	assert.Equal(t, []string{currentImport}, edited(Relabel(parts, wantedCron(), renamed), func(obj client.Object) bool {
		return obj.GetLabels()[cdiv1.LabelDataImportCron] == "renamed" && workloads.IsDisposable(obj)
	}))
}

func TestNextHolder(t *testing.T) {
	renamed, released := wantedCron(func(t *template) { t.Name = "renamed" }), cronFrom(fedoraTemplate(retaining(cdiv1.RetainNone)))
	standIn, _ := placeholder(released, renamed).Object.(*cdiv1.DataImportCron)
	for name, tc := range map[string]struct {
		old, successor *cdiv1.DataImportCron
		isPlaceholder  bool
	}{
		"an edit":                       {wantedCron(), wantedCron(), false},
		"a new name":                    {wantedCron(), renamed, true},
		"a cron that has None in force": {released, wantedCron(), true},
		"a placeholder":                 {standIn, renamed, false},
	} {
		holder, isPlaceholder := NextHolder(tc.old, operand.Want{Intent: apply.Intent{Object: tc.successor}})
		assert.Equal(t, tc.isPlaceholder, isPlaceholder, name)
		assert.Equal(t, tc.isPlaceholder, holder.Object.GetName() != tc.successor.Name, name)
	}
}

func TestOnlyTheCurrentClaimIsPinned(t *testing.T) {
	namespace, observed := &metav1.ObjectMeta{Name: fedora.Namespace, UID: "1"}, running()
	claims := []Part{part(operand.PVC, currentImport), part(operand.PVC, olderImport)}
	claims[1].OwnerReferences = []metav1.OwnerReference{{Kind: "Namespace", UID: "1"}}
	assert.Empty(t, Pin(claims, namespace, observed), "a cron that has not reported yet changes nothing")

	cronIn(observed, fedoraCron).Status.LastImportedPVC = &cdiv1.Reference{Name: currentImport}
	edits := Pin(claims, namespace, observed)
	assert.Len(t, edits, 2)
	assert.Equal(t, []string{currentImport}, edited(edits, func(obj client.Object) bool { return len(obj.GetOwnerReferences()) == 1 }))
}

func TestACopyThatIsNamedLikeAnImportIsNone(t *testing.T) {
	copied := part(operand.PVC, currentImport)
	workloads.StampImport(copied)
	copied.Name = "fedora-202612261200"
	assert.Empty(t, Retire([]Part{copied}, wantedCron(retaining(cdiv1.RetainNone)), false))
}

func TestDeletedVolumes(t *testing.T) {
	parts := []Part{part(operand.PVC, currentImport), part(operand.DataVolume, currentImport), part(operand.PVC, "a-copy"), part(operand.DataSource, "fedora")}
	assert.Equal(t, []string{"PersistentVolumeClaim " + currentImport}, DeletedVolumes(parts, wantedCron(retaining(cdiv1.RetainNone))))
	assert.Empty(t, DeletedVolumes(parts, wantedCron()))
}
