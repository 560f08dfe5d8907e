// Package workloads finds the users' objects that an uninstall, or the deletion of a part of the stack, would destroy.
package workloads

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

const (
	// named is how many workloads a message names. The search stops just past it, however many there are.
	named    = 5
	pageSize = 100
)

// imageOwner is SSP, whose API this module may not import.
var imageOwner = ownership.Owner{
	Operator: "ssp-operator", FieldManager: "ssp-operator", Parent: schema.GroupKind{Group: "ssp.kubevirt.io", Kind: "SSP"},
}

// Found holds the names of the first few workloads.
type Found []string

func (f Found) String() string {
	if len(f) > named {
		return strings.Join(f[:named], ", ") + " and more"
	}
	return strings.Join(f, ", ")
}

// Advice says why an uninstall cannot go ahead, and what to do.
func (f Found) Advice() string {
	return fmt.Sprintf("workloads exist: %s; delete them, or set spec.uninstallStrategy to RemoveWorkloads", f)
}

// Search says where to look for workloads.
type Search struct {
	Kinds []kube.Kind
	// Namespace is "" for all.
	Namespace string
	// Retained are the DataSources whose imports are to be kept, whatever their labels still say.
	Retained sets.Set[client.ObjectKey]
}

// Find looks for workloads of the given kinds in every namespace.
func Find(ctx context.Context, live client.Reader, kinds ...kube.Kind) (Found, error) {
	return Search{Kinds: kinds}.Find(ctx, live)
}

// Find names the first few workloads. The reader must not be a cache, and after an error
// the caller must assume that there are some.
func (s Search) Find(ctx context.Context, live client.Reader) (Found, error) {
	var found Found
	for _, kind := range s.Kinds {
		for obj, err := range s.each(ctx, live, kind) {
			if err != nil {
				return nil, err
			}
			// The client ignores the namespace for a kind that has none.
			if s.IsUsers(obj) && (s.Namespace == "" || obj.Namespace != "") {
				found = append(found, kube.Name(kind.Kind, obj))
			}
			if len(found) > named {
				return found, nil
			}
		}
	}
	return found, nil
}

// each asks again in the version that is stored, if a kind whose version varies does not answer.
func (s Search) each(ctx context.Context, live client.Reader, kind kube.Kind) iter.Seq2[*metav1.PartialObjectMetadata, error] {
	list := func(version string) iter.Seq2[*metav1.PartialObjectMetadata, error] {
		return kube.Each(ctx, live, kube.KindOf(kind.GroupKind().WithVersion(version)), client.InNamespace(s.Namespace), client.Limit(pageSize))
	}
	return func(yield func(*metav1.PartialObjectMetadata, error) bool) {
		for obj, err := range list(kind.Version) {
			if versionVaries(kind) && errors.As(err, &kube.UnservedError{}) {
				other, _ := OtherVersion(ctx, live, kind) // Without one, the list reports the trouble.
				list(cmp.Or(other, kind.Version))(yield)
				return
			}
			if !yield(obj, err) {
				return
			}
		}
	}
}

// IsUsers reports whether an object of a workload's or a disk's kind is a user's, and not one that the stack can make again.
func (s Search) IsUsers(obj client.Object) bool {
	switch kind := obj.GetObjectKind().GroupVersionKind(); kind.GroupKind() {
	case crons.GroupKind():
		return !kube.Deleting(obj) && !isSSPs(kind.Kind, obj)
	case sources.GroupKind():
		return !kube.Deleting(obj) && !isSSPs(kind.Kind, obj) && !BelongsToImage(obj, obj.GetName())
	case DataVolume.GroupKind(), kube.Claim.GroupKind(), kube.VolumeSnapshot.GroupKind():
		isRetained := s.Retained.Has(client.ObjectKey{Namespace: obj.GetNamespace(), Name: DataSourceOf(obj)})
		return !isTemporary(obj) && (isRetained || !IsDisposable(obj))
	default:
		isStock := kind.Group == instancetypes.Group && obj.GetLabels()[ownership.ManagedByLabel] == "virt-operator"
		return !isStock
	}
}

// isSSPs accepts a proof in any namespace. Whoever forges one only takes the guard off their own object.
func isSSPs(kind string, obj client.Object) bool {
	return imageOwner.Proves(kind, obj, []string{obj.GetNamespace()})
}

// isTemporary reports whether CDI has made a claim just to fill another one.
func isTemporary(obj client.Object) bool {
	owner := metav1.GetControllerOf(obj)
	return owner != nil && (owner.Kind == kube.Claim.Kind || owner.Kind == "Pod")
}
