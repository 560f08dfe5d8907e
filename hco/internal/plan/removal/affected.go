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
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/workloads"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// unrelatedTimeout limits the look at one kind in the golden-image namespace. A kind whose conversion is dead can take minutes to fail.
const unrelatedTimeout = 3 * time.Second

// peerManagers make the stock objects of the peers, such as KubeVirt's instance types.
var peerManagers = []string{"virt-operator", cluster.CDI, "cdi-controller"}

// Affected are what an uninstall takes along, or leaves.
type Affected struct {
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

// affectedSearch lists each object once.
type affectedSearch struct {
	client *cluster.Client
	Affected
	seen sets.Set[string]
}

// FindAffected reads from the API server what the steps would take along, or leave.
func (o Options) FindAffected(ctx context.Context, c *cluster.Client, s cluster.Snapshot, steps []plan.Step) (Affected, error) {
	search := &affectedSearch{client: c, seen: sets.New[string]()}
	for _, resource := range resourcesOf(s) { // No step names one whose deletion has begun.
		search.seen.Insert(cluster.NameOf(resource))
	}
	var claims []client.Object
	for _, step := range steps {
		if slices.Contains([]string{verbDelete, verbMarkForCleanUp, verbWait}, step.What) {
			search.seen.Insert(cluster.NameOf(step.Object))
		}
		if step.What == verbDelete && plan.Is(step.Object, kube.Claim) {
			claims = append(claims, step.Object)
		}
	}
	crds, err := cluster.ListMetadata(ctx, c, kube.CRD)
	if err != nil {
		return Affected{}, err
	}
	namespaced, others, err := c.Kinds()
	search.Unlisted = err

	deletedCRDs := crdsThatGo(crds, s.Owned.Components, search.seen)
	var deleted []client.Object
	for _, kind := range o.kindsThatGo(slices.Concat(namespaced, others), s.Owned.Components, deletedCRDs) {
		deleted = append(deleted, search.collect(ctx, kind, func(client.Object) bool { return true })...)
	}
	if !s.Owned.Stub && deletedCRDs.Has(cdiv1.DataVolumeCRDName) { // With the stub, the plan has a step for each claim.
		deleted = append(deleted, search.collect(ctx, kube.Claim, func(pvc client.Object) bool {
			return slices.ContainsFunc(pvc.GetOwnerReferences(), provenance.IsDataVolume)
		})...)
	}
	users := losses.Search(s.Decoded().Spec)
	for _, obj := range deleted {
		if users.IsUsers(obj) && !isStock(obj) {
			search.Users = append(search.Users, obj)
		} else {
			search.Stock = append(search.Stock, obj)
		}
	}
	search.Users = append(search.Users, slices.DeleteFunc(claims, func(pvc client.Object) bool { return !users.IsUsers(pvc) })...)
	search.inGoldenNamespace(ctx, namespaced)
	search.Spared = slices.DeleteFunc(slices.Clone(s.Owned.Unproven), func(obj client.Object) bool { return search.seen.Has(cluster.NameOf(obj)) })
	return search.Affected, context.Cause(ctx)
}

// kindsThatGo puts those of the workloads first.
func (o Options) kindsThatGo(all []kube.Kind, components []*unstructured.Unstructured, deletedCRDs sets.Set[string]) (kinds []kube.Kind) {
	for _, kind := range workloads.All() {
		servesIt := func(resource *unstructured.Unstructured) bool {
			return resource.GroupVersionKind().Group == workloads.ComponentGroup(kind)
		}
		if deletedCRDs.Has(kind.CRDName()) || o.RemoveWorkloads && slices.ContainsFunc(components, servesIt) {
			kinds = append(kinds, kube.KindOf(kind.GroupVersionKind))
		}
	}
	for _, kind := range all {
		if deletedCRDs.Has(kind.CRDName()) && !slices.Contains(kinds, kind) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

// isStock reports whether a peer has made an object for itself. It also labels the volumes that it makes for users, so no workload counts.
func isStock(obj client.Object) bool {
	kind := obj.GetObjectKind().GroupVersionKind().GroupKind()
	if slices.ContainsFunc(slices.Concat(workloads.All(), workloads.Disks()), func(k kube.Kind) bool { return k.GroupKind() == kind }) {
		return false
	}
	return slices.Contains(peerManagers, obj.GetLabels()[ownership.ManagedByLabel]) || kind.Kind == "CDIConfig" || kind.Kind == "StorageProfile"
}

func (s *affectedSearch) inGoldenNamespace(ctx context.Context, namespaced []kube.Kind) {
	isInEveryNamespace := func(obj client.Object) bool {
		return plan.Is(obj, kube.ServiceAccount) && obj.GetName() == "default" || obj.GetName() == "kube-root-ca.crt"
	}
	for _, kind := range namespaced {
		ctx, cancel := context.WithTimeout(ctx, unrelatedTimeout)
		found := s.collect(ctx, kind, func(obj client.Object) bool { return !isInEveryNamespace(obj) }, client.InNamespace(sspv1.GoldenImagesNamespace))
		cancel()
		s.InGoldenNamespace = append(s.InGoldenNamespace, found...)
	}
	slices.SortFunc(s.InGoldenNamespace, func(a, b client.Object) int { return strings.Compare(cluster.NameOf(a), cluster.NameOf(b)) })
}

// collect returns the objects that are wanted and new.
func (s *affectedSearch) collect(ctx context.Context, kind kube.Kind, wanted func(client.Object) bool, opts ...client.ListOption) (found []client.Object) {
	objects, err := cluster.ListMetadata(ctx, s.client, kind, opts...)
	s.Unlisted = errors.Join(s.Unlisted, err)
	for _, obj := range objects {
		if wanted(obj) && !s.seen.Has(cluster.NameOf(obj)) {
			s.seen.Insert(cluster.NameOf(obj))
			found = append(found, obj)
		}
	}
	return found
}

// crdsThatGo returns the names of those that a step deletes, and of those that a peer removes with its resource.
func crdsThatGo(crds []client.Object, components []*unstructured.Unstructured, deletedBySteps sets.Set[string]) sets.Set[string] {
	names := sets.New[string]()
	for _, crd := range crds {
		takesItAlong := func(resource *unstructured.Unstructured) bool {
			return metav1.IsControlledBy(crd, resource) ||
				resource.GetKind() == component.KubeVirtKind && crd.GetLabels()[ownership.ManagedByLabel] == "virt-operator"
		}
		if deletedBySteps.Has(cluster.NameOf(crd)) || slices.ContainsFunc(components, takesItAlong) {
			names.Insert(crd.GetName())
		}
	}
	return names
}
