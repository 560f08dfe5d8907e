// Package revisions shows the history of settings.
package revisions

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
)

// Report is the schema of 'history -o json'.
type Report struct {
	// Revisions has the oldest first.
	Revisions []Entry  `json:"revisions"`
	Warnings  []string `json:"warnings,omitempty"`
}

// Entry is one revision.
type Entry struct {
	Revision int64     `json:"revision"`
	Time     time.Time `json:"time"`
	// Manager is the field manager that wrote it, if that is known.
	Manager string `json:"manager,omitempty"`
	// Current marks the one that the HyperConverged has.
	Current bool `json:"current,omitempty"`
	// Changes names the fields and annotations that differ from the revision before.
	Changes []string `json:"changes,omitempty"`
	// Object is a manifest with the settings. A damaged revision has none.
	Object *unstructured.Unstructured `json:"object,omitempty"`
}

// Describe returns the report on a history. The HyperConverged is nil if there is none.
func Describe(list history.List, hc *unstructured.Unstructured) Report {
	report, current := Report{Revisions: []Entry{}}, list.Current(hc)
	for _, r := range list {
		entry := EntryOf(list, r)
		entry.Current = current != nil && current.Number == r.Number
		report.Revisions = append(report.Revisions, entry)
		if r.Settings == nil {
			report.Warnings = append(report.Warnings, fmt.Sprintf("revision %d is damaged", r.Number))
		}
	}
	if missing := list.Missing(); missing > 0 {
		report.Warnings = append(report.Warnings, fmt.Sprintf("someone has deleted %d of the revisions", missing))
	}
	if hc != nil && current == nil {
		report.Warnings = append(report.Warnings, "the current settings are not saved yet; if that lasts, see why with: kubectl hco status")
	}
	return report
}

// EntryOf describes one revision of a history.
func EntryOf(list history.List, r history.Revision) Entry {
	entry := Entry{Revision: r.Number, Time: r.Time.UTC(), Manager: r.Manager}
	if r.Settings == nil {
		return entry
	}
	entry.Object = r.AsWritten()
	if before := list.Before(r); before != nil {
		entry.Changes = changes(history.Restore(entry.Object, before.Settings), entry.Object)
	}
	return entry
}

func changes(before, after *unstructured.Unstructured) []string {
	return append(differingKeys(preview.Spec(before), preview.Spec(after)), differingKeys(before.GetAnnotations(), after.GetAnnotations())...)
}

func differingKeys[V any](a, b map[string]V) []string {
	keys := sets.List(sets.KeySet(a).Union(sets.KeySet(b)))
	return slices.DeleteFunc(keys, func(key string) bool { return reflect.DeepEqual(a[key], b[key]) })
}

// Table is safe to print.
func (r Report) Table() string {
	if len(r.Revisions) == 0 {
		return "No settings have been saved.\n"
	}
	rows := [][]string{{"REVISION", "TIME", "MANAGER", "CHANGES"}}
	for _, e := range r.Revisions {
		number := fmt.Sprint(e.Revision)
		if e.Current {
			number += " (current)"
		}
		rows = append(rows, []string{number, e.Time.Format(time.RFC3339), cmp.Or(e.Manager, "unknown"), e.summary()})
	}
	return terminal.Table(rows)
}

func (e Entry) summary() string {
	switch {
	case e.Object == nil:
		return "(damaged)"
	case e.Object.GetKind() != history.HyperConverged:
		return "(" + kube.Name(e.Object.GetKind(), e.Object) + ", before HCO changed it)"
	}
	return cmp.Or(conditions.Summarize(e.Changes), "-")
}

// Diff returns a unified diff of two manifests of a kind, in the API version of the second. The first may be nil.
func Diff(from, to *unstructured.Unstructured) (string, error) {
	if from != nil {
		from = history.Restore(to, from)
	}
	return preview.Diff(kube.Name(to.GetKind(), to), from, to)
}
