package apply

import (
	"encoding/json"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// fieldSet is the tree in which the API server records the fields that one manager has written.
type fieldSet map[string]fieldSet

const (
	fieldPrefix = "f:"
	itemPrefix  = "k:"
)

// managedFields returns the entry's tree, or an empty one if it cannot be read.
func managedFields(entry metav1.ManagedFieldsEntry) fieldSet {
	var set fieldSet
	if entry.FieldsV1 == nil || json.Unmarshal(entry.FieldsV1.GetRawBytes(), &set) != nil {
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

// fieldsOf returns the fields that manager has set, by any operation.
func fieldsOf(obj metav1.Object, manager string) fieldSet {
	all := fieldSet{}
	for _, entry := range obj.GetManagedFields() {
		if entry.Manager == manager {
			all.add(managedFields(entry))
		}
	}
	return all
}

func (s fieldSet) add(other fieldSet) {
	for element, subtree := range other {
		if s[element] == nil {
			s[element] = subtree
		} else {
			s[element].add(subtree)
		}
	}
}

// keysExcept returns the keys of a map that the set holds, but for the given ones.
func (s fieldSet) keysExcept(except ...string) (keys []string) {
	for element := range s {
		if key, ok := strings.CutPrefix(element, fieldPrefix); ok && !slices.Contains(except, key) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// dropped returns the changes that remove what the set holds and wanted lacks.
func (s fieldSet) dropped(at path, wanted, actual map[string]any) (found changes) {
	for _, key := range s.keysExcept() {
		here, written, want, have := at.child(key), s[fieldPrefix+key], wanted[key], actual[key]
		wantMap, _ := want.(map[string]any)
		haveMap, haveIsMap := have.(map[string]any)
		switch {
		case have == nil:
		case want == nil && (!haveIsMap || written.holdsAllOf(haveMap)):
			found = append(found, change{path: here, actual: have})
		case haveIsMap && len(written.keysExcept()) > 0:
			found = append(found, written.dropped(here, wantMap, haveMap)...)
		case written.droppedFromList(want, have):
			found = append(found, change{path: here, value: want, actual: have})
		}
	}
	return found
}

// holdsAllOf reports whether no key of a map is another's. An atomic map has no keys in the set.
func (s fieldSet) holdsAllOf(object map[string]any) bool {
	if len(s) == 0 {
		return true
	}
	for key, value := range object {
		child, isMap := value.(map[string]any)
		if written, held := s[fieldPrefix+key]; !held || isMap && !written.holdsAllOf(child) {
			return false
		}
	}
	return true
}

// droppedFromList reports whether an item of a list has a field that the set holds and the wanted item lacks.
func (s fieldSet) droppedFromList(want, have any) bool {
	wantItems, _ := want.([]any)
	haveItems, isList := have.([]any)
	if !isList || !covers(have, want) {
		return false // The list is replaced for that reason already.
	}
	if len(s) == 0 {
		return !slices.EqualFunc(haveItems, wantItems, func(a, b any) bool { return covers(b, a) }) // An atomic list is all ours.
	}
	for element, written := range s {
		var keys map[string]any
		if text, isItem := strings.CutPrefix(element, itemPrefix); !isItem || utiljson.Unmarshal([]byte(text), &keys) != nil {
			continue
		}
		if i := slices.IndexFunc(haveItems, func(item any) bool { return covers(item, keys) }); i >= 0 {
			wantItem, _ := wantItems[i].(map[string]any)
			haveItem, _ := haveItems[i].(map[string]any)
			if len(written.dropped(nil, wantItem, haveItem)) > 0 {
				return true
			}
		}
	}
	return false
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
