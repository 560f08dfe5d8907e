package history

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/render/rendertest"
)

func hyperConverged(t *testing.T, spec string) *unstructured.Unstructured {
	hc := rendertest.Object(t, "spec: "+spec)
	hc.SetGroupVersionKind(stored.Kind.GroupVersionKind)
	return hc
}

func TestAuthor(t *testing.T) {
	saved := time.Unix(100, 0)
	wrote := func(manager string, at int64, fields string) metav1.ManagedFieldsEntry {
		return metav1.ManagedFieldsEntry{
			Manager: manager, APIVersion: stored.Kind.GroupVersion().String(), Time: new(metav1.Unix(at, 0)), FieldsV1: metav1.NewFieldsV1(fields),
		}
	}
	first, labeller := wrote("first", 100, `{"f:spec": {".": {}, "f:a": {}}}`), wrote("labeller", 300, `{"f:metadata": {"f:labels": {"f:x": {}}}}`)
	for name, tc := range map[string]struct {
		spec   string
		entry  metav1.ManagedFieldsEntry
		author string
	}{
		"an edit in the same second": {`{a: 1, b: {c: 2}}`, wrote("editor", 100, `{"f:spec": {"f:b": {"f:c": {}}}}`), "editor"},
		"an apply that removes":      {`{a: 1}`, wrote("applier", 200, `{"f:spec": {"f:a": {}}}`), "applier"},
		"a patch that removes":       {`{a: 1}`, wrote("operator", 200, `{"f:status": {}}`), ""},
	} {
		hc := hyperConverged(t, tc.spec)
		hc.SetManagedFields([]metav1.ManagedFieldsEntry{first, labeller, tc.entry})
		previous := Revision{Author: Author{Time: saved}, Settings: hyperConverged(t, `{a: 1, b: {c: 1}}`)}
		assert.Equal(t, tc.author, authorOf(hc, previous, time.Now()).Manager, name)
	}
}

func TestUndo(t *testing.T) {
	listOf := func(specs ...string) (list List) {
		for i, spec := range specs {
			list = append(list, Revision{Number: int64(i + 1), Settings: hyperConverged(t, spec)})
		}
		return append(list, Revision{Number: 99}) // It is damaged.
	}
	const guarded, unguarded = `{a: 1, uninstallStrategy: BlockUninstallIfWorkloadsExist}`, `{a: 1, uninstallStrategy: RemoveWorkloads}`
	assert.EqualValues(t, 1, listOf(`{a: 1}`, `{a: 2}`).Undo(hyperConverged(t, `{a: 2}`)).Number)
	assert.EqualValues(t, 2, listOf(`{a: 1}`, `{a: 2}`).Undo(hyperConverged(t, `{a: 3}`)).Number, "the latest edit is not saved yet")
	assert.Nil(t, listOf(`{a: 1}`).Undo(hyperConverged(t, `{a: 1}`)))
	assert.EqualValues(t, 1, listOf(guarded, unguarded).Undo(nil).Number)
	assert.EqualValues(t, 2, listOf(`{a: 2}`, unguarded).Undo(nil).Number)
}

func TestAFightPushesOutOnlyItsOwnRepeats(t *testing.T) {
	entriesOf := func(digests ...string) (entries []entry) {
		for _, digest := range digests {
			meta := metav1.ObjectMeta{Annotations: map[string]string{digestAnnotation: digest}}
			entries = append(entries, entry{PartialObjectMetadata: &metav1.PartialObjectMetadata{ObjectMeta: meta}})
		}
		return entries
	}
	assert.Equal(t, 1, leastMissed(entriesOf("old", "a", "b", "a")))
	assert.Equal(t, 0, leastMissed(entriesOf("old", "", "", "a")))
}

func TestTheBacklogKeepsWhatIsNotSaved(t *testing.T) {
	var backlog Backlog
	state := func(version int) *unstructured.Unstructured {
		hc := hyperConverged(t, fmt.Sprintf(`{a: %d}`, version))
		hc.SetResourceVersion(fmt.Sprint(version))
		return hc
	}
	for version := 1; version <= Limit+1; version++ {
		backlog.Note(state(version))
	}
	var tried []string
	failAt := func(version string) func(*unstructured.Unstructured) bool {
		return func(hc *unstructured.Unstructured) bool {
			tried = append(tried, hc.GetResourceVersion())
			return hc.GetResourceVersion() != version
		}
	}
	assert.False(t, backlog.Drain(nil, failAt("3")))
	assert.True(t, backlog.Drain(state(4), failAt("")))
	assert.Equal(t, []string{"2", "3", "3", "4"}, tried)
}
