package component

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"keelson.dev/hco/internal/model/settings"
)

// Restarts names the fields in which two specs differ, and which the component copies into its pods.
// It is empty for a component that is not a peer.
func (c Component) Restarts(before, after map[string]any, in settings.Input) []string {
	if c.Peer == nil {
		return nil
	}
	inPods := func(spec map[string]any) map[string]any {
		spec = runtime.DeepCopyJSON(spec)
		dropEmpty("spec", spec, func(parent, key string) bool { return IsMeaninglessIfEmpty(parent, key) || key == "affinity" })
		if c.Peer.PodSettings != nil {
			return c.Peer.PodSettings(spec, in)
		}
		return spec
	}
	return differences("spec", inPods(before), inPods(after))
}

func differences(path string, before, after any) (paths []string) {
	a, aIsObject := before.(map[string]any)
	b, bIsObject := after.(map[string]any)
	if !aIsObject || !bIsObject {
		if reflect.DeepEqual(before, after) {
			return nil
		}
		return []string{path}
	}
	for _, key := range sets.List(sets.KeySet(a).Union(sets.KeySet(b))) {
		paths = append(paths, differences(path+"."+key, a[key], b[key])...)
	}
	return paths
}
