package apply

import (
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// fieldSet is the tree in which the API server records the fields that one manager has written.
type fieldSet map[string]fieldSet

const fieldPrefix = "f:"

// managedFields returns the entry's tree, or an empty one if it cannot be read.
func managedFields(entry metav1.ManagedFieldsEntry) fieldSet {
	var set fieldSet
	if encoded, err := json.Marshal(entry.FieldsV1); err != nil || json.Unmarshal(encoded, &set) != nil {
		return nil
	}
	return set
}

// at returns the subtree at p, or nil if the manager wrote nothing there.
func (s fieldSet) at(p path) fieldSet {
	for _, key := range p {
		s = s[fieldPrefix+key]
	}
	return s
}

// keysWrittenBy returns the keys of the map at p that manager has set.
func keysWrittenBy(manager string, obj metav1.Object, p path) []string {
	var keys []string
	for _, entry := range obj.GetManagedFields() {
		if entry.Manager != manager {
			continue
		}
		for element := range managedFields(entry).at(p) {
			if key, ok := strings.CutPrefix(element, fieldPrefix); ok {
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// rivals returns the managers, other than self, that have set a field which is about to change.
func (cs changes) rivals(obj metav1.Object, self string) []string {
	var rivals []string
	for _, entry := range obj.GetManagedFields() {
		set := managedFields(entry)
		if entry.Manager != self && slices.ContainsFunc(cs, func(c change) bool { return set.at(c.path) != nil }) {
			rivals = append(rivals, entry.Manager)
		}
	}
	slices.Sort(rivals)
	return slices.Compact(rivals)
}
