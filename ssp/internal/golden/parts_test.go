package golden

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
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

// part has the labels that CDI gives an import of fedoraTemplate's cron under the policy None, and that a copy keeps.
func part(kind *operand.Kind, name string, edits ...func(Part)) Part {
	obj := kind.Metadata()
	obj.ObjectMeta = kind.Ref(fedora.Namespace, name).Meta()
	obj.Labels = labels.Merge(wantedCron(retaining(cdiv1.RetainNone)).Labels, labels.Set{cdiv1.LabelDataImportCron: fedoraCron.Name})
	for _, edit := range edits {
		edit(obj)
	}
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

func labelled(key, value string) func(Part) {
	return func(p Part) { metav1.SetMetaDataLabel(&p.ObjectMeta, key, value) }
}

func unlabelled(key string) func(Part) { return func(p Part) { delete(p.Labels, key) } }

func annotated(key, value string) func(Part) {
	return func(p Part) { metav1.SetMetaDataAnnotation(&p.ObjectMeta, key, value) }
}

func TestOnlyAnEmptyDataSourceGoesWithACron(t *testing.T) {
	empty := []Part{part(operand.PVC, usersCopy), part(operand.DataSource, "fedora"), part(operand.DataSource, "alias")}
	filled := append(slices.Clip(empty), part(operand.PVC, currentImport, labelled(cdiv1.LabelDataImportCronCleanup, "true")))
	for name, tc := range map[string]struct {
		policy cdiv1.RetentionPolicy
		parts  []Part
		in     operand.Input
		marked []string
	}{
		"None":                            {cdiv1.RetainNone, empty, input(), []string{"fedora"}},
		"None, with an import":            {cdiv1.RetainNone, filled, input(), nil},
		"None, in a teardown that passes": {cdiv1.RetainNone, empty, input(fedoraTemplate()), nil},
		"All":                             {cdiv1.RetainAll, empty, input(), nil},
	} {
		assert.Equal(t, tc.marked, edited(Release(tc.parts, wantedCron(retaining(tc.policy)), tc.in), func(obj client.Object) bool {
			return obj.GetLabels()[cdiv1.LabelDataImportCronCleanup] == "true"
		}), name)
	}
}

func TestRelabellingNeverLowersRetention(t *testing.T) {
	none, all, upstreams := wantedCron(retaining(cdiv1.RetainNone)), wantedCron(), cronFrom(fedoraTemplate(retaining(cdiv1.RetainNone)))
	unrecorded, cleanup := unlabelled(workloads.RetentionLabel), labelled(cdiv1.LabelDataImportCronCleanup, "true")
	for name, tc := range map[string]struct {
		volume   Part
		from, to *cdiv1.DataImportCron
		kept     bool
	}{
		"raised":                             {part(operand.PVC, currentImport), none, all, true},
		"lowered":                            {part(operand.PVC, currentImport, labelled(workloads.RetentionLabel, "All")), all, none, true},
		"an old import that was to stay":     {part(operand.PVC, currentImport, unrecorded), none, none, true},
		"an old import that was to go":       {part(operand.PVC, currentImport, unrecorded, cleanup), none, none, false},
		"one that CDI is yet to label to go": {part(operand.PVC, currentImport, unrecorded), upstreams, none, false},
	} {
		edits := Relabel([]Part{tc.volume}, tc.from, tc.to)
		require.Len(t, edits, 1, name)
		assert.Equal(t, tc.kept, !workloads.IsDisposable(edits[0].After), name)
	}
}

func TestRelabelLeavesACopyBehind(t *testing.T) {
	parts := []Part{part(operand.DataVolume, currentImport), part(operand.DataVolume, usersCopy)}
	renamed := wantedCron(retaining(cdiv1.RetainNone), func(t *template) { t.Name = "renamed" })
	assert.Equal(t, []string{currentImport}, edited(Relabel(parts, wantedCron(retaining(cdiv1.RetainNone)), renamed), func(obj client.Object) bool {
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
