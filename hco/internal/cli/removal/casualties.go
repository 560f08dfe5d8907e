package removal

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/component"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Casualties are the objects that no step names, but that an uninstall takes along.
type Casualties struct {
	// WithCRDs go because their kinds do, in whatever namespace they are.
	WithCRDs []string
	// InGoldenNamespace are the others that users keep there. They go only if the namespace does.
	InGoldenNamespace []string
	// Spared are the objects elsewhere that bear our label without proof, and stay.
	Spared []string
	// Unlisted says which kinds could not be searched.
	Unlisted error
}

// FindCasualties reads them from the API server.
func (c Cluster) FindCasualties(ctx context.Context, s State, steps []Step, opts Options) (found Casualties, err error) {
	going := sets.New[string]()
	for _, step := range steps {
		if step.Verb == Delete || step.Verb == MarkForCleanUp || step.Verb == Wait {
			going.Insert(nameOf(step.Object))
		}
	}
	// collect returns the names that are new, so that each object is listed once.
	collect := func(kinds []kube.Kind, goes func(client.Object) bool, listOpts ...client.ListOption) (names []string) {
		for _, kind := range kinds {
			objects, err := c.list(ctx, kind, listOpts...)
			found.Unlisted = errors.Join(found.Unlisted, err)
			for _, obj := range objects {
				if name := nameOf(obj); goes(obj) && !going.Has(name) {
					going.Insert(name)
					names = append(names, name)
				}
			}
		}
		slices.Sort(names)
		return names
	}

	all, _ := c.kinds(c.Discovery.ServerPreferredResources) // Observe reports what is missing.
	crdsGoing, err := c.crdsThatGo(ctx, s, going)
	if err != nil {
		return Casualties{}, err
	}
	kinds := slices.DeleteFunc(all, func(kind kube.Kind) bool { return !crdsGoing.Has(kind.CRDName()) })
	if opts.RemoveWorkloads && len(steps) > 0 {
		for _, kind := range workloads.All() {
			kinds = append(kinds, kube.KindOf(kind.GroupVersionKind))
		}
	}
	found.WithCRDs = collect(kinds, func(client.Object) bool { return true })
	if !s.Stub && crdsGoing.Has(cdiv1.DataVolumeCRDName) { // With the stub, the plan has a step for each claim.
		found.WithCRDs = append(found.WithCRDs, collect([]kube.Kind{kube.Claim}, func(pvc client.Object) bool {
			return slices.ContainsFunc(pvc.GetOwnerReferences(), provenance.IsDataVolume)
		})...)
	}

	namespaced, _ := c.kinds(c.Discovery.ServerPreferredNamespacedResources)
	found.InGoldenNamespace = collect(namespaced, func(obj client.Object) bool {
		return nameOf(obj) != "ServiceAccount "+obj.GetNamespace()+"/default" && obj.GetName() != "kube-root-ca.crt" // Any namespace has those.
	}, client.InNamespace(sspv1.GoldenImagesNamespace))
	for _, obj := range s.Unproven {
		if !going.Has(nameOf(obj)) {
			found.Spared = append(found.Spared, nameOf(obj))
		}
	}
	return found, nil
}

// crdsThatGo returns the names of those that a step deletes, and of those that a peer removes with its resource.
func (c Cluster) crdsThatGo(ctx context.Context, s State, going sets.Set[string]) (sets.Set[string], error) {
	crds, err := c.list(ctx, kube.CRD)
	crdsGoing := sets.New[string]()
	for _, crd := range crds {
		takesItAlong := func(resource *unstructured.Unstructured) bool {
			return metav1.IsControlledBy(crd, resource) ||
				resource.GetKind() == component.KubeVirtKind && crd.GetLabels()[ownership.ManagedByLabel] == "virt-operator"
		}
		if going.Has(nameOf(crd)) || slices.ContainsFunc(s.Components, takesItAlong) {
			crdsGoing.Insert(crd.GetName())
		}
	}
	return crdsGoing, err
}
