package cluster

import (
	"context"
	"maps"
	"slices"
	"unique"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/model/topology"
	"keelson.dev/shared/kube"
)

// FleetPart reads one part of a fleet. The parts are read side by side, so each fills fields of its own.
type FleetPart func(context.Context, *Client, *fleetParts) error

type fleetParts struct {
	machines.Fleet
	requested, requestedByMachines map[string]machines.Resources
	targets                        map[string][]types.UID
}

// Fleet returns the nodes as KubeVirt has them, and the parts that are asked for.
func (k KubeVirt) Fleet(ctx context.Context, c *Client, parts ...FleetPart) (machines.Fleet, error) {
	var read fleetParts
	var nodes []corev1.Node
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() (err error) {
		nodes, err = c.Nodes(ctx)
		return err
	})
	for _, part := range parts {
		group.Go(func() error { return part(ctx, c, &read) })
	}
	if err := group.Wait(); err != nil {
		return machines.Fleet{}, err
	}
	read.Nodes = machines.NodesOf(nodes, k.handlers())
	for i, node := range read.Nodes {
		read.Nodes[i].Requested, read.Nodes[i].RequestedByMachines = read.requested[node.Name], read.requestedByMachines[node.Name]
		read.Nodes[i].Targets = sets.New(read.targets[node.Name]...)
	}
	read.Machines = k.markOutdated(read.Machines)
	return read.Fleet, nil
}

// markOutdated is ahead of KubeVirt's own label and count, which come some seconds after it has called an upgrade done.
func (k KubeVirt) markOutdated(all []machines.Machine) []machines.Machine {
	launcher := k.launcher()
	isUnmarked := func(m machines.Machine) bool {
		return !m.Outdated && m.Launcher != "" && launcher != "" && m.Launcher != launcher
	}
	if !slices.ContainsFunc(all, isUnmarked) {
		return all
	}
	all = slices.Clone(all)
	for i, m := range all {
		all[i].Outdated = m.Outdated || isUnmarked(m)
	}
	return all
}

// Nodes returns what matters of each. The list is shared, and must not be changed.
func (c *Client) Nodes(ctx context.Context) ([]corev1.Node, error) {
	return summarize(c, kube.Node, func(nodes *summary[[]corev1.Node]) error {
		return eachPage(ctx, c, &nodes.ListMeta, func(page *corev1.NodeList) {
			for i := range page.Items {
				nodes.value = append(nodes.value, trimmed(&page.Items[i]))
			}
		})
	})
}

// trimmed shares the text of the labels between the nodes, to each of which KubeVirt gives some 300.
func trimmed(node *corev1.Node) corev1.Node {
	labels := make(map[string]string, len(node.Labels))
	for key, value := range node.Labels {
		labels[unique.Make(key).Value()] = unique.Make(value).Value()
	}
	maps.DeleteFunc(node.Annotations, func(key, _ string) bool { return key != machines.RecordAnnotation })
	return corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: labels, Annotations: node.Annotations}, Spec: node.Spec,
		Status: corev1.NodeStatus{
			Allocatable: node.Status.Allocatable, NodeInfo: node.Status.NodeInfo, Conditions: []corev1.NodeCondition{topology.Readiness(node)},
		},
	}
}

// AllMachines reads them as their instances tell.
func AllMachines(ctx context.Context, c *Client, f *fleetParts) (err error) {
	f.Machines, err = summarize(c, guests.InstanceKind, func(all *summary[[]machines.Machine]) error {
		return eachCustom(ctx, c, guests.InstanceKind, &all.ListMeta, func(i *guests.Instance) { all.value = append(all.value, i.Machine()) })
	})
	return err
}

// PendingRestarts reads which VirtualMachines wait for one.
func PendingRestarts(ctx context.Context, c *Client, f *fleetParts) (err error) {
	f.AwaitRestart, err = summarize(c, guests.DefinitionKind, func(all *summary[[]types.NamespacedName]) error {
		return eachCustom(ctx, c, guests.DefinitionKind, &all.ListMeta, func(d *guests.Definition) {
			if d.AwaitsRestart() {
				all.value = append(all.value, d.Key())
			}
		})
	})
	return err
}

// FailedUpdates reads which machines KubeVirt has tried in vain to move onto its launcher.
func FailedUpdates(ctx context.Context, c *Client, f *fleetParts) (err error) {
	f.FailedUpdates, err = summarize(c, guests.MigrationKind, func(failed *summary[map[types.NamespacedName]string]) error {
		verdicts := guests.Verdicts{}
		err := eachCustom(ctx, c, guests.MigrationKind, &failed.ListMeta, verdicts.Add)
		failed.value = verdicts.FailedUpdates()
		return err
	})
	return err
}

// Requests reads what the pods of each node have asked for.
func Requests(ctx context.Context, c *Client, f *fleetParts) error {
	f.requested, f.requestedByMachines = map[string]machines.Resources{}, map[string]machines.Resources{}
	f.targets = map[string][]types.UID{}
	add := func(sums map[string]machines.Resources, node string, requests machines.Resources) {
		if sums[node] == nil {
			sums[node] = machines.Resources{}
		}
		sums[node].Add(requests)
	}
	err := eachPage(ctx, c, &metav1.ListMeta{}, func(page *corev1.PodList) {
		for i := range page.Items {
			pod := &page.Items[i]
			if guests.HasEnded(pod) {
				continue
			}
			requests := guests.RequestsOf(pod)
			add(f.requested, pod.Spec.NodeName, requests)
			if guests.InstanceOf(pod) != "" {
				add(f.requestedByMachines, pod.Spec.NodeName, requests)
			}
			if guests.IsTarget(pod) {
				f.targets[pod.Spec.NodeName] = append(f.targets[pod.Spec.NodeName], guests.InstanceOf(pod))
			}
		}
	})
	return nameRequest(err, "list pods")
}

// PodsOn returns those of a node.
func PodsOn(ctx context.Context, c client.Reader, node string) ([]corev1.Pod, error) {
	var pods corev1.PodList
	err := c.List(ctx, &pods, client.MatchingFieldsSelector{Selector: fields.OneTermEqualSelector("spec.nodeName", node)})
	return pods.Items, err
}

// MachinesOn returns those of one node, with all that they need of another.
func MachinesOn(ctx context.Context, c client.Reader, node string) ([]machines.Machine, error) {
	pods, err := PodsOn(ctx, c, node)
	if err != nil {
		return nil, err
	}
	presence, err := guests.OnNode(ctx, c, node, pods)
	if err != nil {
		return nil, err
	}
	all, launchers := presence.Machines, guests.Launchers(pods)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(parallelReads)
	for i := range all {
		group.Go(func() error { return guests.Complete(ctx, c, &all[i], launchers[all[i].UID]) })
	}
	return all, group.Wait()
}
