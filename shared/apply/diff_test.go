package apply

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/internal/apitest"
)

func TestDiff(t *testing.T) {
	spec, source := []path{{"spec"}}, []path{{"spec", "source"}}
	for _, tc := range []struct {
		name, wanted, actual string
		whole                []path
		patch                string // Of the spec. Empty if there is nothing to change.
	}{
		{name: "equal values need nothing", wanted: `{a: 1, b: [x]}`, actual: `{a: 1, b: [x]}`},
		{name: "others' keys survive at any depth", wanted: `{a: {b: 1}}`, actual: `{a: {b: 1, c: 2}, d: {e: 3}}`},
		{name: "only the wrong leaf is sent", wanted: `{a: {b: 1, c: 2}}`, actual: `{a: {b: 1, c: 3}}`, patch: `{a: {c: 2}}`},
		{name: "a missing map is sent whole", wanted: `{a: {b: 1}}`, actual: `{}`, patch: `{a: {b: 1}}`},
		{name: "zero values count", wanted: `{a: false, b: 0, c: "", d: {}}`, actual: `{}`, patch: `{a: false, b: 0, c: "", d: {}}`},
		{name: "a value of another type is replaced", wanted: `{a: 1, b: {c: 1}}`, actual: `{a: {x: 1}, b: [1]}`, patch: `{a: 1, b: {c: 1}}`},
		{name: "defaults inside list items are no drift", wanted: `{l: [{port: 1}]}`, actual: `{l: [{port: 1, protocol: TCP}]}`},
		{name: "an empty list equals none", wanted: `{l: []}`, actual: `{}`},
		{name: "an added item replaces the list", wanted: `{l: [a]}`, actual: `{l: [a, b]}`, patch: `{l: [a]}`},
		{name: "order matters in a list", wanted: `{l: [a, b]}`, actual: `{l: [b, a]}`, patch: `{l: [a, b]}`},
		{name: "whole removes added keys", whole: spec, wanted: `{a: {b: 1}}`, actual: `{a: {b: 1, c: 2}, d: {e: 3}}`, patch: `{a: {c: null}, d: null}`},
		{name: "whole compares list items exactly", whole: spec, wanted: `{l: [{a: 1}]}`, actual: `{l: [{a: 1, b: 2}]}`, patch: `{l: [{a: 1}]}`},
		{name: "whole spares its siblings", whole: source, wanted: `{source: {pvc: a}}`, actual: `{source: {snapshot: b}, x: 1}`, patch: `{source: {pvc: a, snapshot: null}}`},
		{name: "a whole path that is not wanted goes", whole: source, wanted: `null`, actual: `{source: {pvc: a}, x: 1}`, patch: `{source: null}`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			found := diff(nil, apitest.Parse(t, "spec: "+tc.wanted), apitest.Parse(t, "spec: "+tc.actual), tc.whole)
			if tc.patch == "" {
				assert.Empty(t, found)
				return
			}
			assert.Equal(t, apitest.Parse(t, `{metadata: {resourceVersion: "7"}, spec: `+tc.patch+`}`), found.mergePatch("7"))
		})
	}
}

func TestDiffKeys(t *testing.T) {
	found := diffKeys(path{"metadata", "labels"},
		map[string]string{"right": "1", "wrong": "1", "empty": ""},
		map[string]string{"right": "1", "wrong": "2", "old.io/key": "1", "foreign": "1"},
		[]string{"right", "old.io/key", "absent"})

	assert.Equal(t, []string{"label empty", "label wrong", "label old.io/key"}, found.fields())
	assert.Equal(t, apitest.Parse(t, `metadata: {resourceVersion: "7", labels: {empty: "", wrong: "1", old.io/key: null}}`), found.mergePatch("7"))
}

func TestManagedFields(t *testing.T) {
	entry := func(manager, fields string) metav1.ManagedFieldsEntry {
		e := metav1.ManagedFieldsEntry{Manager: manager, FieldsV1: &metav1.FieldsV1{}}
		assert.NoError(t, e.FieldsV1.UnmarshalJSON([]byte(fields)))
		return e
	}
	obj := &metav1.ObjectMeta{ManagedFields: []metav1.ManagedFieldsEntry{
		entry("us", `{"f:metadata": {"f:labels": {".": {}, "f:applied": {}}}, "f:spec": {"f:size": {}}}`),
		entry("us", `{"f:metadata": {"f:labels": {"f:patched": {}}}}`),
		entry("kubectl", `{"f:metadata": {"f:labels": {"f:theirs": {}}}, "f:spec": {"f:size": {}}}`),
		entry("kubectl", `{"f:spec": {"f:size": {}}}`),
		entry("argocd", `{"f:spec": {"f:size": {}}}`),
		entry("bystander", `{"f:spec": {"f:colour": {}}}`),
		entry("unreadable", `[1]`),
		{Manager: "empty"},
	}}

	t.Run("our keys come from all of our entries", func(t *testing.T) {
		assert.ElementsMatch(t, []string{"applied", "patched"}, fieldsOf(obj, "us").at(path{"metadata", "labels"}).keysExcept())
	})
	t.Run("rivals are the others who set a changing field, once each", func(t *testing.T) {
		assert.Equal(t, []string{"argocd", "kubectl"}, changes{{path: path{"spec", "size"}}}.rivals(obj, "us"))
	})
	t.Run("a removed field has no rival", func(t *testing.T) {
		assert.Empty(t, changes{{path: path{"spec", "gone"}}}.rivals(obj, "us"))
	})
}
