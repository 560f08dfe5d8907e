package convert

import (
	"reflect"
	"slices"

	"k8s.io/apimachinery/pkg/runtime"
)

// v1beta1 has an old spelling of mediatedDeviceTypes, at the top of that configuration and in each entry for certain nodes.
const (
	oldSpelling = "mediatedDevicesTypes"
	newSpelling = "mediatedDeviceTypes"
	byNodeField = "nodeMediatedDeviceTypes"
)

// keepOldSpellings takes the old spelling out of v1. If there is any, the whole configuration stays behind in from.
func keepOldSpellings(from, to tree) {
	moved, _ := to.get(mediatedDevices.v1)
	config, _ := moved.(map[string]any)
	whole := runtime.DeepCopyJSON(config)
	delete(whole, "enabled")
	for _, level := range append(byNode(config), config) {
		if _, found := level.take(oldSpelling); found {
			from[mediatedDevices.v1beta1] = whole
		}
	}
}

// restoreOldSpellings puts each back, unless the types beside it have been edited in v1. The two would contradict each other.
func restoreOldSpellings(kept, to tree) {
	before, wasKept := kept[mediatedDevices.v1beta1].(map[string]any)
	if delete(kept, mediatedDevices.v1beta1); !wasKept {
		return
	}
	restore := func(now, before tree) {
		if types, found := before[oldSpelling]; found && reflect.DeepEqual(now[newSpelling], before[newSpelling]) {
			now[oldSpelling] = types
		}
	}
	to.fillFrom(tree{mediatedDevices.v1beta1: map[string]any{}})
	now, _ := to[mediatedDevices.v1beta1].(map[string]any)
	restore(now, before)
	unmatched := byNode(before)
	for _, entry := range byNode(now) {
		if i := slices.IndexFunc(unmatched, func(e tree) bool { return reflect.DeepEqual(e["nodeSelector"], entry["nodeSelector"]) }); i >= 0 {
			restore(entry, unmatched[i])
			unmatched = slices.Delete(unmatched, i, i+1)
		}
	}
	if len(now) == 0 {
		delete(to, mediatedDevices.v1beta1)
	}
}

func byNode(config tree) (entries []tree) {
	list, _ := config[byNodeField].([]any)
	for _, item := range list {
		if entry, isObject := item.(map[string]any); isObject {
			entries = append(entries, entry)
		}
	}
	return entries
}
