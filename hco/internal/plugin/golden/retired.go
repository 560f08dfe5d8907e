package golden

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/api/retention"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Import is one version of a retired image. It is also the schema of -o json.
type Import struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
	// Image is the name of its DataSource.
	Image       string    `json:"image"`
	Size        string    `json:"size"`
	DeleteAfter time.Time `json:"deleteAfter"`

	volume *unstructured.Unstructured
}

// FindRetired returns them, in order. It looks only where SSP does, since a tenant can annotate a claim too.
func FindRetired(ctx context.Context, live client.Reader, operatorNamespace string) ([]Import, error) {
	resources, err := kube.Collect(kube.EachWhole(ctx, live, component.Named("SSP").APIKind(), client.InNamespace(operatorNamespace)))
	if err != nil {
		return nil, err
	}
	var namespaces []string
	for _, resource := range resources {
		ssp, _ := decode.Resource[sspv1.SSP](resource)
		namespaces = append(namespaces, ssp.Namespaces()...)
	}
	slices.Sort(namespaces)

	found := []Import{}
	for _, namespace := range slices.Compact(namespaces) {
		for _, kind := range []kube.Kind{kube.Claim, kube.VolumeSnapshot} {
			for volume, err := range kube.EachWhole(ctx, live, kind, client.InNamespace(namespace), client.HasLabels{workloads.ImageLabel}) {
				if err != nil {
					return nil, err
				}
				if imported, isRetired := describe(volume); isRetired {
					found = append(found, imported)
				}
			}
		}
	}
	return found, nil
}

func describe(volume *unstructured.Unstructured) (_ Import, isRetired bool) {
	deadline, hasDeadline := retention.Deadline(volume)
	capacity, _, _ := unstructured.NestedString(volume.Object, "status", "capacity", "storage")
	requested, _, _ := unstructured.NestedString(volume.Object, "spec", "resources", "requests", "storage")
	restored, _, _ := unstructured.NestedString(volume.Object, "status", "restoreSize")
	return Import{
		Kind: volume.GetKind(), Namespace: volume.GetNamespace(), Name: volume.GetName(), Image: workloads.DataSourceOf(volume),
		Size: cmp.Or(capacity, requested, restored, "unknown"), DeleteAfter: deadline, volume: volume,
	}, hasDeadline && workloads.IsDisposable(volume) && !kube.Deleting(volume)
}

// Fate says when it goes.
func (i Import) Fate() string {
	return "deleted after " + i.DeleteAfter.UTC().Format("2006-01-02 15:04 MST")
}

// Key is its namespace and name.
func (i Import) Key() string { return i.Namespace + "/" + i.Name }

// Select returns the imports that the words name: each by its own name or its image's, with or without the namespace.
// No word means all of them.
func Select(all []Import, words []string) ([]Import, error) {
	isNamed := func(i Import, word string) bool {
		name := strings.TrimPrefix(word, i.Namespace+"/")
		return name == i.Name || name == i.Image
	}
	for _, word := range words {
		if !slices.ContainsFunc(all, func(i Import) bool { return isNamed(i, word) }) {
			return nil, fmt.Errorf("no retired image is called %q; list them with: kubectl hco prune --dry-run", word)
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(i Import) bool {
		return len(words) > 0 && !slices.ContainsFunc(words, func(word string) bool { return isNamed(i, word) })
	}), nil
}

// Order tells SSP not to wait for the deadline, or takes that back. The plugin deletes nothing itself: only SSP knows what is wanted now.
func (i Import) Order(deleteNow bool) plan.Write {
	if deleteNow {
		return plan.Annotate(i.volume, retention.AnnotationDeleteNow, "true")
	}
	return plan.Annotate(i.volume, retention.AnnotationDeleteNow, nil)
}

// ErrNotDeleted is what Deleted returns while SSP has not acted.
var ErrNotDeleted = errors.New("ssp-operator has not deleted it")

// Deleted returns nil once the import's deletion has begun, and a refusal if it is still of use.
func (i Import) Deleted(ctx context.Context, live client.Reader) error {
	volume, err := kube.GetMetadata(ctx, live, kube.KindOf(i.volume.GroupVersionKind()), client.ObjectKeyFromObject(i.volume))
	if volume == nil || volume.UID != i.volume.GetUID() || kube.Deleting(volume) {
		return err
	}
	if _, isRetired := retention.Deadline(volume); !isRetired {
		return plan.Refuse("%s is wanted again, and stays", i.Key())
	}
	if volume.Annotations[retention.AnnotationDeleteNow] == "" {
		return plan.Refuse("%s stays, since a DataSource of a user's leads to it; SSP's event names that: kubectl hco events", i.Key())
	}
	return fmt.Errorf("%s: %w", i.Key(), ErrNotDeleted)
}
