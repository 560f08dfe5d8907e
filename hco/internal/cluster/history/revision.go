// Package history keeps the settings that a HyperConverged has had, and those of the components that HCO has taken over.
//
// Each revision is a ControllerRevision in the operators' namespace. It has no owner and no mark of HCO's, so it outlives
// the HyperConverged and an uninstall. Its data cannot be edited, and may be as large as the resource that it came from.
// Its name has its kind and its number, so one that loses its label keeps its place.
package history

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"keelson.dev/shared/kube"
)

const (
	namePrefix = "keelson-history-"
	// Label is on each revision, with its kind as the value.
	Label = "keelson.dev/history"

	digestAnnotation    = "keelson.dev/digest"
	timeAnnotation      = "keelson.dev/written-at"
	managerAnnotation   = "keelson.dev/written-by"
	versionAnnotation   = "keelson.dev/written-in"
	managedByAnnotation = "keelson.dev/managed-by"
)

// Kind is that of the objects which hold the revisions.
var Kind = kube.NewKind(appsv1.SchemeGroupVersion, "ControllerRevision")

// Revision is the settings that a resource had from a certain time on.
type Revision struct {
	// Number rises by one with each revision of any kind.
	Number int64
	Author
	// ManagedBy names the tool that applied the resource, such as Flux, if one did.
	ManagedBy string
	// Settings are as SettingsOf returns them. They are nil if the revision is damaged.
	Settings *unstructured.Unstructured
}

// IsOf reports whether the revision is whole, and of that kind.
func (r Revision) IsOf(kind string) bool { return r.Settings != nil && r.Settings.GetKind() == kind }

// Holds reports whether the revision has the settings of the resource.
func (r Revision) Holds(resource *unstructured.Unstructured) bool {
	return r.IsOf(resource.GetKind()) && Digest(r.Settings) == Digest(resource)
}

// AsWritten returns the settings in the API version that their author used.
func (r Revision) AsWritten() *unstructured.Unstructured { return inVersion(r.APIVersion, r.Settings) }

// In returns the settings as they were written, unless that was in v1 and the cluster does not serve it.
func (r Revision) In(servesV1 bool) *unstructured.Unstructured {
	if servesV1 {
		return r.AsWritten()
	}
	return r.Settings
}

func nameOf(kind string, number int64) string {
	return fmt.Sprintf("%s%s-%d", namePrefix, strings.ToLower(kind), number)
}

// parseName returns the kind, in lower case, and the number. It is not ok for an object that is no revision of ours.
func parseName(name string) (kind string, number int64, ok bool) {
	kind, digits, _ := strings.Cut(strings.TrimPrefix(name, namePrefix), "-")
	number, err := strconv.ParseInt(digits, 10, 32)
	return kind, number, err == nil && number > 0 && name == nameOf(kind, number)
}

func encode(r Revision, namespace string) *appsv1.ControllerRevision {
	data, _ := r.Settings.MarshalJSON() // It came from JSON.
	return &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: namespace, Name: nameOf(r.Settings.GetKind(), r.Number),
			Labels: map[string]string{Label: r.Settings.GetKind()},
			Annotations: map[string]string{
				digestAnnotation: Digest(r.Settings), timeAnnotation: r.Time.UTC().Format(time.RFC3339),
				managerAnnotation: r.Manager, versionAnnotation: r.APIVersion, managedByAnnotation: r.ManagedBy,
			},
		},
		Revision: r.Number,
		Data:     runtime.RawExtension{Raw: data},
	}
}

// decode cannot fail, so that one damaged revision hides no other.
func decode(stored *appsv1.ControllerRevision) Revision {
	kind, number, _ := parseName(stored.Name)
	written, _ := time.Parse(time.RFC3339, stored.Annotations[timeAnnotation])
	r := Revision{Number: number, ManagedBy: stored.Annotations[managedByAnnotation], Author: Author{
		Time: cmp.Or(written, stored.CreationTimestamp.Time), Manager: stored.Annotations[managerAnnotation], APIVersion: stored.Annotations[versionAnnotation],
	}}
	data := &unstructured.Unstructured{}
	err := data.UnmarshalJSON(stored.Data.Raw)
	if _, hasSpec := data.Object["spec"].(map[string]any); err == nil && hasSpec && strings.EqualFold(data.GetKind(), kind) {
		r.Settings = SettingsOf(data)
	}
	return r
}
