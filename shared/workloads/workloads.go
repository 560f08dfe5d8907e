// Package workloads finds the users' objects that an uninstall would destroy.
package workloads

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/kube"
)

const (
	// named is how many workloads a message names. The search stops just past it, however many there are.
	named    = 5
	pageSize = 100
)

var kubevirt = schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}

// Kind is a kind whose objects may be workloads.
type Kind struct {
	schema.GroupVersionKind
	CRD string
}

func newKind(version schema.GroupVersion, name string) Kind {
	kind := kube.NewKind(version, name)
	return Kind{kind.GroupVersionKind, kind.CRDName()}
}

// DataVolumes are workloads, except for those that are disposable. See [IsDisposable].
func DataVolumes() Kind {
	return newKind(schema.GroupVersion{Group: "cdi.kubevirt.io", Version: "v1beta1"}, "DataVolume")
}

// All returns every kind that blocks the uninstall of the whole stack.
func All() []Kind {
	return []Kind{
		newKind(kubevirt, "VirtualMachine"), newKind(kubevirt, "VirtualMachineInstance"),
		DataVolumes(), newKind(kubevirt, "VirtualMachineInstanceReplicaSet"),
	}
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

// Find looks for workloads in every namespace. The reader must not be a cache, and after an error
// the caller must assume that there are some.
func Find(ctx context.Context, live client.Reader, kinds ...Kind) (Found, error) {
	return FindRetaining(ctx, live, nil, kinds...)
}

// FindRetaining is Find for a caller that knows of DataSources whose imports are to be kept, whatever their labels still say.
func FindRetaining(ctx context.Context, live client.Reader, dataSources sets.Set[client.ObjectKey], kinds ...Kind) (Found, error) {
	var found Found
	for _, kind := range kinds {
		holdsImports := kind == DataVolumes()
		for obj, err := range kube.Each(ctx, live, kube.KindOf(kind.GroupVersionKind), client.Limit(pageSize)) {
			if err != nil {
				return nil, err
			}
			if holdsImports && IsDisposable(obj) && !dataSources.Has(client.ObjectKey{Namespace: obj.Namespace, Name: DataSourceOf(obj)}) {
				continue
			}
			if found = append(found, kube.Name(kind.Kind, obj)); len(found) > named {
				return found, nil
			}
		}
	}
	return found, nil
}
