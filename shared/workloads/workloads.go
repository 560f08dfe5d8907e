// Package workloads finds the users' objects that an uninstall would destroy.
package workloads

import (
	"context"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/listing"
)

// named is how many workloads a message names. The search stops just past it, however many there are.
const named = 5

var kubevirt = schema.GroupVersion{Group: "kubevirt.io", Version: "v1"}

// RetentionLabel holds the retentionPolicy that a cron's template asked for. SSP sets it on the cron.
// CDI copies it to the imports, which it does only for labels under kubevirt.io.
const RetentionLabel = "ssp.kubevirt.io/retention-policy"

// Kind is a kind whose objects may be workloads.
type Kind struct {
	schema.GroupVersionKind
	CRD string
	// selectors do not overlap, and together match the objects that count.
	selectors []string
}

// DataVolumes are workloads, except for a cron's imports that are labelled to go with their cron.
func DataVolumes() Kind {
	return Kind{
		GroupVersionKind: schema.GroupVersionKind{Group: "cdi.kubevirt.io", Version: "v1beta1", Kind: "DataVolume"},
		CRD:              "datavolumes.cdi.kubevirt.io",
		selectors: []string{
			"!cdi.kubevirt.io/dataImportCron",
			"cdi.kubevirt.io/dataImportCron,cdi.kubevirt.io/dataImportCron.cleanup!=true," + RetentionLabel + "!=None",
		},
	}
}

// All returns every kind that blocks the uninstall of the whole stack.
func All() []Kind {
	return []Kind{
		{kubevirt.WithKind("VirtualMachine"), "virtualmachines.kubevirt.io", []string{""}},
		{kubevirt.WithKind("VirtualMachineInstance"), "virtualmachineinstances.kubevirt.io", []string{""}},
		DataVolumes(),
		{kubevirt.WithKind("VirtualMachineInstanceReplicaSet"), "virtualmachineinstancereplicasets.kubevirt.io", []string{""}},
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
	var found Found
	for _, kind := range kinds {
		for _, selector := range kind.selectors {
			parsed, err := labels.Parse(selector)
			if err != nil {
				return nil, err
			}
			for obj, err := range listing.Each(ctx, live, kind.GroupVersionKind, client.MatchingLabelsSelector{Selector: parsed}, client.Limit(named+1)) {
				if err != nil {
					return nil, err
				}
				found = append(found, apply.Name(kind.Kind, obj))
				if len(found) > named {
					return found, nil
				}
			}
		}
	}
	return found, nil
}
