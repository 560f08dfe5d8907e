// Package election chooses the one SSP resource that the operator serves.
//
// That resource decides what runs in the whole cluster, and OLM lets the administrator of any namespace create one.
// So only some namespaces count.
package election

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

var kind = kube.NewKind(sspv1.GroupVersion, "SSP")

// Scope lists the namespaces whose resources may be served. The name "*" stands for all.
type Scope []string

// Admits reports whether a resource may be served. One that is served already stays so, wherever it is.
func (s Scope) Admits(ssp *sspv1.SSP) bool { return s.includes(ssp.Namespace) || isIncumbent(ssp) }

// WhyNot tells the user of a resource that is not admitted what to do.
func (s Scope) WhyNot() string {
	return fmt.Sprintf("The operator serves SSP resources only in %s, so this one has no effect. "+
		"To have it served, give ssp-operator its namespace with --ssp-namespaces", strings.Join(s, ", "))
}

func (s Scope) includes(namespace string) bool {
	return slices.Contains(s, namespace) || slices.Contains(s, "*")
}

// Served returns the key of the resource to serve, which is empty if there is none. The given resource has just been read.
func Served(ctx context.Context, reader client.Reader, scope Scope, known *sspv1.SSP) (client.ObjectKey, error) {
	others, err := scope.read(ctx, reader, client.ObjectKeyFromObject(known))
	return scope.elect(append(others, known)), err
}

// InForce is Served for a caller that has read no resource. It returns the one to serve, or nil.
func InForce(ctx context.Context, reader client.Reader, scope Scope) (*sspv1.SSP, error) {
	all, err := scope.read(ctx, reader, client.ObjectKey{})
	served := scope.elect(all)
	if i := slices.IndexFunc(all, func(ssp *sspv1.SSP) bool { return client.ObjectKeyFromObject(ssp) == served }); i >= 0 {
		return all[i], nil
	}
	return nil, err
}

// read returns the resources that may be served, but for one. Those that a tenant may have made cost no read.
func (s Scope) read(ctx context.Context, reader client.Reader, except client.ObjectKey) (all []*sspv1.SSP, _ error) {
	for listed, err := range kube.Each(ctx, reader, kind) {
		if err != nil {
			return nil, err
		}
		key := client.ObjectKeyFromObject(listed)
		if key == except || !s.includes(key.Namespace) && !hasFinalizer(listed) {
			continue
		}
		stored := kind.Empty()
		found, err := kube.Get(ctx, reader, kind, key, stored)
		if err != nil {
			return nil, err
		}
		if found {
			ssp, _ := decode.Resource[sspv1.SSP](stored)
			all = append(all, ssp)
		}
	}
	return all, nil
}

// IsReleased reports whether only other people's finalizers keep the resource.
func IsReleased(ssp metav1.Object) bool { return kube.Deleting(ssp) && !hasFinalizer(ssp) }

// elect keeps to the resource that is served until its clean-up is done, and otherwise takes the oldest.
func (s Scope) elect(all []*sspv1.SSP) client.ObjectKey {
	candidates := slices.DeleteFunc(slices.Clone(all), func(ssp *sspv1.SSP) bool { return IsReleased(ssp) || !s.Admits(ssp) })
	if len(candidates) == 0 {
		return client.ObjectKey{}
	}
	trueFirst := func(a, b bool) int {
		rank := map[bool]int{true: 0, false: 1}
		return rank[a] - rank[b]
	}
	return client.ObjectKeyFromObject(slices.MinFunc(candidates, func(a, b *sspv1.SSP) int {
		return cmp.Or(
			trueFirst(isIncumbent(a), isIncumbent(b)),
			a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			trueFirst(hasFinalizer(a), hasFinalizer(b)), // Timestamps have whole seconds, and a status comes after the finalizer.
			cmp.Compare(client.ObjectKeyFromObject(a).String(), client.ObjectKeyFromObject(b).String()),
		)
	}))
}

func isIncumbent(ssp *sspv1.SSP) bool {
	return hasFinalizer(ssp) && sspv1.IsServed(ssp.Status.Conditions)
}

func hasFinalizer(ssp metav1.Object) bool {
	return slices.Contains(ssp.GetFinalizers(), sspv1.Finalizer) || slices.Contains(ssp.GetFinalizers(), sspv1.LegacyFinalizer)
}
