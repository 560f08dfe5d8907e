package removal

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// unrelatedTimeout limits the look at one kind in the golden-image namespace. A kind whose conversion is dead can take minutes to fail.
const unrelatedTimeout = 3 * time.Second

// peerManagers make the stock objects of the peers, such as KubeVirt's instance types.
var peerManagers = []string{"virt-operator", operators.CDI, "cdi-controller"}

// Casualties are what an uninstall takes along, or leaves.
type Casualties struct {
	// Users are the users' objects that are destroyed, with the virtual machines first.
	Users []client.Object
	// Stock are the stack's own objects that no step names, and that go because their kinds do.
	Stock []client.Object
	// InGoldenNamespace are the others that users keep there. They go only if the namespace does.
	InGoldenNamespace []client.Object
	// Spared are the objects elsewhere that bear our label without proof, and stay.
	Spared []client.Object
	// Unlisted says which kinds could not be searched.
	Unlisted error
}

// casualtySearch lists each object once.
type casualtySearch struct {
	Cluster
	Casualties
	seen sets.Set[string]
}

// FindCasualties reads them from the API server.
func (c Cluster) FindCasualties(ctx context.Context, s State, steps []Step, opts Options) (Casualties, error) {
	search := &casualtySearch{Cluster: c, seen: sets.New[string]()}
	var claims []client.Object
	for _, step := range steps {
		if step.Verb == Delete || step.Verb == MarkForCleanUp || step.Verb == Wait {
			search.seen.Insert(nameOf(step.Object))
		}
		if step.Verb == Delete && kindOf(step.Object) == kube.Claim.Kind {
			claims = append(claims, step.Object)
		}
	}
	crdsGoing, err := c.crdsThatGo(ctx, s, search.seen)
	if err != nil {
		return Casualties{}, err
	}
	var going []client.Object
	for _, kind := range c.kindsThatGo(s, crdsGoing, opts) {
		going = append(going, search.collect(ctx, kind, func(client.Object) bool { return true })...)
	}
	if !s.Stub && crdsGoing.Has(cdiv1.DataVolumeCRDName) { // With the stub, the plan has a step for each claim.
		going = append(going, search.collect(ctx, kube.Claim, func(pvc client.Object) bool {
			return slices.ContainsFunc(pvc.GetOwnerReferences(), provenance.IsDataVolume)
		})...)
	}

	users := losses.Search(s.Spec())
	for _, obj := range going {
		if users.IsUsers(obj) && !isStock(obj) {
			search.Users = append(search.Users, obj)
		} else {
			search.Stock = append(search.Stock, obj)
		}
	}
	search.Users = append(search.Users, slices.DeleteFunc(claims, func(pvc client.Object) bool { return !users.IsUsers(pvc) })...)

	search.inGoldenNamespace(ctx)
	search.Spared = slices.DeleteFunc(slices.Clone(s.Unproven), func(obj client.Object) bool { return search.seen.Has(nameOf(obj)) })
	return search.Casualties, nil
}

// kindsThatGo puts those of the workloads first.
func (c Cluster) kindsThatGo(s State, crdsGoing sets.Set[string], opts Options) (kinds []kube.Kind) {
	for _, kind := range workloads.All() {
		servesIt := func(resource *unstructured.Unstructured) bool {
			return resource.GroupVersionKind().Group == kind.ComponentGroup
		}
		if crdsGoing.Has(kind.CRD) || opts.RemoveWorkloads && slices.ContainsFunc(s.Components, servesIt) {
			kinds = append(kinds, kube.KindOf(kind.GroupVersionKind))
		}
	}
	all, _ := c.kinds(c.Discovery.ServerPreferredResources) // A CRD is always in discovery.
	for _, kind := range all {
		if crdsGoing.Has(kind.CRDName()) && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// isStock reports whether a peer has made an object for itself. It also labels the volumes that it makes for users, so no workload counts.
func isStock(obj client.Object) bool {
	kind := obj.GetObjectKind().GroupVersionKind().GroupKind()
	if slices.ContainsFunc(slices.Concat(workloads.All(), workloads.Disks()), func(k workloads.Kind) bool { return k.GroupKind() == kind }) {
		return false
	}
	return slices.Contains(peerManagers, obj.GetLabels()[ownership.ManagedByLabel]) || kind.Kind == "CDIConfig" || kind.Kind == "StorageProfile"
}

func (s *casualtySearch) inGoldenNamespace(ctx context.Context) {
	isInEveryNamespace := func(obj client.Object) bool {
		return kindOf(obj) == kube.ServiceAccount.Kind && obj.GetName() == "default" || obj.GetName() == "kube-root-ca.crt"
	}
	namespaced, err := s.kinds(s.Discovery.ServerPreferredNamespacedResources)
	s.Unlisted = errors.Join(s.Unlisted, err)
	for _, kind := range namespaced {
		ctx, cancel := context.WithTimeout(ctx, unrelatedTimeout)
		found := s.collect(ctx, kind, func(obj client.Object) bool { return !isInEveryNamespace(obj) }, client.InNamespace(sspv1.GoldenImagesNamespace))
		cancel()
		s.InGoldenNamespace = append(s.InGoldenNamespace, found...)
	}
	slices.SortFunc(s.InGoldenNamespace, func(a, b client.Object) int { return strings.Compare(nameOf(a), nameOf(b)) })
}

// collect returns the objects that are wanted and new.
func (s *casualtySearch) collect(ctx context.Context, kind kube.Kind, wanted func(client.Object) bool, opts ...client.ListOption) (found []client.Object) {
	objects, err := s.list(ctx, kind, opts...)
	s.Unlisted = errors.Join(s.Unlisted, err)
	for _, obj := range objects {
		if wanted(obj) && !s.seen.Has(nameOf(obj)) {
			s.seen.Insert(nameOf(obj))
			found = append(found, obj)
		}
	}
	return found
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
