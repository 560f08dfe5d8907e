package history

import (
	"bytes"
	"reflect"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
)

// Author says who wrote some settings, and when.
type Author struct {
	Time time.Time
	// Manager is the field manager. It is "" if that is not known.
	Manager    string
	APIVersion string
}

// authorOf finds in a resource's managed fields who has changed its settings since the previous revision, which may be empty.
//
// That is the latest of those who own a changed field. A removed field has no owner, so failing that it is whoever has
// written the spec since. The API server records nothing of a patch that only removes, whose author stays unknown.
func authorOf(resource *unstructured.Unstructured, previous Revision, now time.Time) Author {
	entries := slices.DeleteFunc(resource.GetManagedFields(), func(e metav1.ManagedFieldsEntry) bool { return e.Time == nil || e.FieldsV1 == nil })
	slices.SortStableFunc(entries, func(a, b metav1.ManagedFieldsEntry) int { return b.Time.Compare(a.Time.Time) })

	settings := SettingsOf(resource)
	ownsAChange := func(entry metav1.ManagedFieldsEntry) bool {
		var before map[string]any
		if previous.Settings != nil {
			before = inVersion(entry.APIVersion, previous.Settings).Object
		}
		return ownsAny(fieldsOf(entry), before, inVersion(entry.APIVersion, settings).Object)
	}
	wroteSpecSince := func(entry metav1.ManagedFieldsEntry) bool {
		return entry.Time.After(previous.Time) && ownsAny(fieldsOf(entry), nil, map[string]any{"spec": true})
	}
	for _, isAuthor := range []func(metav1.ManagedFieldsEntry) bool{ownsAChange, wroteSpecSince} {
		if i := slices.IndexFunc(entries, isAuthor); i >= 0 {
			return Author{Time: entries[i].Time.Time, Manager: entries[i].Manager, APIVersion: entries[i].APIVersion}
		}
	}
	unknown := Author{Time: now, APIVersion: settings.GetAPIVersion()}
	if inV1, _ := convert.SpecWrittenInV1(resource); inV1 {
		unknown.APIVersion = stored.KindV1.GroupVersion().String()
	}
	return unknown
}

func fieldsOf(entry metav1.ManagedFieldsEntry) *fieldpath.Set {
	fields := fieldpath.NewSet()
	_ = fields.FromJSON(bytes.NewReader(entry.FieldsV1.GetRawBytes())) // What cannot be read owns nothing.
	return fields
}

// ownsAny reports whether the set has a field that is new in after, or has another value there.
func ownsAny(owned *fieldpath.Set, before, after map[string]any) bool {
	for key, value := range after {
		if reflect.DeepEqual(before[key], value) {
			continue
		}
		element := fieldpath.PathElement{FieldName: &key}
		below, ownsBelow := owned.Children.Get(element)
		was, _ := before[key].(map[string]any)
		is, isObject := value.(map[string]any)
		switch {
		case isObject && ownsBelow:
			if ownsAny(below, was, is) {
				return true
			}
		case ownsBelow, owned.Members.Has(element) && (!isObject || was == nil):
			return true
		}
	}
	return false
}
