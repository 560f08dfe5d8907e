package guests

import (
	"context"
	"fmt"
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/kube"
)

const (
	// nodeLabel is how virt-handler finds the machines of its node. No tenant may change it.
	nodeLabel = "kubevirt.io/nodeName"
	// nodesPerRequest keeps a URL within what proxies take.
	nodesPerRequest = 100
)

// onNodes yields the machines that KubeVirt has put on some nodes, also those that have ended there. An error ends the sequence.
// The first page comes from the API server's cache, but for another it may have to search all of etcd.
func onNodes(ctx context.Context, live client.Reader, pageSize client.Limit, nodes ...string) iter.Seq2[machines.Machine, error] {
	return func(yield func(machines.Machine, error) bool) {
		// A node whose name is too long for a label gets no machine.
		labelled := slices.DeleteFunc(slices.Clone(nodes), func(name string) bool { return len(validation.IsValidLabelValue(name)) > 0 })
		for some := range slices.Chunk(labelled, nodesPerRequest) {
			onThem, _ := labels.NewRequirement(nodeLabel, selection.In, some)
			selector := client.MatchingLabelsSelector{Selector: labels.NewSelector().Add(*onThem)}
			for obj, err := range kube.EachWhole(ctx, live, InstanceKind, selector, pageSize) {
				var instance Instance
				if err == nil {
					err = runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, &instance)
				}
				if !yield(instance.Machine(), err) || err != nil {
					return
				}
			}
		}
	}
}

// Presence is what KubeVirt has on one node.
type Presence struct {
	// Machines include those that have a pod there but have not started. KubeVirt names no node for those, however long they are stuck.
	Machines []machines.Machine
	// Incoming are migrating to it.
	Incoming []machines.Machine
	// Elsewhere are the UIDs of other machines that a pod there claims to run, such as one that has just left.
	Elsewhere sets.Set[types.UID]
}

// OnNode takes the node's pods.
func OnNode(ctx context.Context, live client.Reader, node string, pods []corev1.Pod) (p Presence, err error) {
	if p.Machines, err = kube.Collect(onNodes(ctx, live, 0, node)); err != nil {
		return p, err
	}
	launchers := Launchers(pods)
	for _, m := range p.Machines {
		if m.IsPlaced() {
			delete(launchers, m.UID)
		}
	}
	p.Elsewhere = sets.New[types.UID]()
	for uid, pod := range launchers {
		switch m, err := Find(ctx, live, client.ObjectKey{Namespace: pod.Namespace, Name: metav1.GetControllerOfNoCopy(pod).Name}); {
		case err != nil:
			return p, err
		case m == nil || m.UID != uid || m.HasEnded():
			p.Elsewhere.Insert(uid)
		case m.Node == "" || m.Node == node:
			m.Node = node
			p.Machines = append(p.Machines, *m)
		case m.Migration.Active && m.Migration.Target == node:
			p.Incoming = append(p.Incoming, *m)
		default:
			p.Elsewhere.Insert(uid)
		}
	}
	return p, nil
}

// Find returns one machine, or nil if it has no instance.
func Find(ctx context.Context, live client.Reader, key client.ObjectKey) (*machines.Machine, error) {
	instance, err := get[Instance](ctx, live, InstanceKind, key)
	if instance == nil {
		return nil, err
	}
	return new(instance.Machine()), nil
}

// FindDefinition returns a VirtualMachine, or nil if there is none.
func FindDefinition(ctx context.Context, live client.Reader, key client.ObjectKey) (*Definition, error) {
	return get[Definition](ctx, live, DefinitionKind, key)
}

func get[T any](ctx context.Context, live client.Reader, kind kube.Kind, key client.ObjectKey) (*T, error) {
	obj, typed := kind.Empty(), new(T)
	if found, err := kube.Get(ctx, live, kind, key, obj); !found {
		return nil, err
	}
	if err := runtime.DefaultUnstructuredConverter.FromUnstructured(obj.Object, typed); err != nil {
		return nil, fmt.Errorf("decode %s: %w", kube.Name(kind.Kind, obj), err)
	}
	return typed, nil
}
