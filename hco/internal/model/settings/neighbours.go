package settings

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// Neighbours are other people's software in the cluster, which the defaults are fitted to.
type Neighbours struct {
	// Prometheuses are those that look for ServiceMonitors in every namespace and may do so, the oldest first.
	Prometheuses []Prometheus
	// KubeVirtHasMonitor means that virt-operator has made its ServiceMonitor.
	KubeVirtHasMonitor bool
	// HasMultus means that the cluster has one which is not the network add-ons'.
	HasMultus bool
}

// Prometheus is what matters of a resource of that kind.
type Prometheus struct {
	UID types.UID
	// Account is the ServiceAccount that it runs as.
	Account types.NamespacedName
	Created time.Time
	// Labels make it select an object, by the object's kind.
	Labels map[string]map[string]string
}

// LeftAlone returns the kinds of other people's objects that the user has told HCO not to edit.
func LeftAlone(hc *hcov1.HyperConverged) []string {
	return strings.Fields(strings.ReplaceAll(hc.Annotations[hcov1.AnnotationLeaveAlone], ",", " "))
}

// LeavesAlone reports whether the kind is one of those.
func LeavesAlone(hc *hcov1.HyperConverged, kind string) bool {
	return slices.ContainsFunc(LeftAlone(hc), func(listed string) bool { return strings.EqualFold(listed, kind) })
}

// discoveredAnnotation, on a component's resource, holds as JSON what its spec was fitted to. Such a change restarts pods,
// so it is not undone because its cause is away for a moment. The spec cannot tell, since an override may have changed it.
const discoveredAnnotation = "keelson.dev/discovered"

// Discovered returns what [Remember] has stored on the component's resource.
func Discovered[T any](in Input, kind string) (value T) {
	_ = json.Unmarshal([]byte(in.ExistingOrEmpty(kind).GetAnnotations()[discoveredAnnotation]), &value) // What cannot be read is discovered anew.
	return value
}

// Remember returns the annotations that store a value. There are none for the zero value.
func Remember[T comparable](value T) map[string]string {
	var zero T
	if value == zero {
		return map[string]string{}
	}
	text, _ := json.Marshal(value) // It has only strings and booleans.
	return map[string]string{discoveredAnnotation: string(text)}
}
