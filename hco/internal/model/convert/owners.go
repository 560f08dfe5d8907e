package convert

import (
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
)

// OwnersInV1beta1 returns the managed fields of a HyperConverged in v1beta1, with every owner recorded in that version.
// The API server records an owner in the version that it wrote, and cannot read the record once that version is gone.
func OwnersInV1beta1(hc metav1.Object) (entries []metav1.ManagedFieldsEntry) {
	kept, _ := V1OnlyOf(hc)
	for _, entry := range hc.GetManagedFields() {
		fields := fieldsOf(entry)
		if entry.APIVersion == v1.GroupVersion.String() {
			entry.APIVersion = v1beta1.GroupVersion.String()
			if spec, ownsSpec := fields[owned("spec")].(map[string]any); ownsSpec {
				fields[owned("spec")] = map[string]any(ownedInV1beta1(spec, kept))
			}
		}
		// A manager that has written both versions has an entry for each.
		if i := slices.IndexFunc(entries, func(e metav1.ManagedFieldsEntry) bool {
			return e.Manager == entry.Manager && e.Operation == entry.Operation && e.Subresource == entry.Subresource
		}); i >= 0 {
			fields.fillFrom(fieldsOf(entries[i]))
			entries = slices.Delete(entries, i, i+1)
		}
		encoded, _ := json.Marshal(fields) // It came from JSON.
		entry.FieldsV1 = metav1.NewFieldsV1(string(encoded))
		entries = append(entries, entry)
	}
	return entries
}

func ownedInV1beta1(from tree, kept V1Only) tree {
	to := tree{}
	for _, s := range switches {
		from.move(owned(s.field), to, owned(gatesKey+"."+s.gate))
	}
	for _, m := range moves {
		from.move(owned(m.v1), to, owned(m.v1beta1))
	}
	if _, ownsList := from[owned(gatesKey)]; ownsList {
		for _, gate := range kept.sharedGates() {
			if kept.Gate(gate.name) != nil {
				to.set(owned(gatesKey+"."+gate.name), map[string]any{})
			}
		}
	}
	return to
}

// owned returns a path as managed fields spell it.
func owned(path string) string { return "f:" + strings.ReplaceAll(path, ".", ".f:") }

func fieldsOf(entry metav1.ManagedFieldsEntry) tree {
	fields := tree{}
	if entry.FieldsV1 != nil {
		_ = json.Unmarshal(entry.FieldsV1.GetRawBytes(), &fields) // The API server wrote it.
	}
	return fields
}

// SpecWrittenInV1 reports whether the latest writer of the spec used v1, and whether any writer is recorded.
func SpecWrittenInV1(hc metav1.Object) (inV1, recorded bool) {
	var latest metav1.ManagedFieldsEntry
	for _, entry := range hc.GetManagedFields() {
		if _, ownsSpec := fieldsOf(entry)[owned("spec")]; ownsSpec && !entry.Time.Before(latest.Time) {
			latest = entry
		}
	}
	return latest.APIVersion == v1.GroupVersion.String(), latest.APIVersion != ""
}
