package removal

import (
	"context"
	"slices"

	admissionv1 "k8s.io/api/admissionregistration/v1"
	networkingv1 "k8s.io/api/networking/v1"
	policyv1 "k8s.io/api/policy/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

// These are the kinds that an operator's manifest has. Nothing that holds data is among them, and no Namespace, which others may use too.
var (
	webhookKinds = []kube.Kind{upstream.ValidatingKind, kube.NewKind(admissionv1.SchemeGroupVersion, "MutatingWebhookConfiguration")}
	clusterKinds = append([]kube.Kind{
		kube.CRD, kube.ClusterRoleBinding, kube.NewKind(rbacv1.SchemeGroupVersion, "ClusterRole"), component.PriorityClass.Kind,
	}, webhookKinds...)
	namespacedKinds = []kube.Kind{
		kube.Deployment, kube.Service, kube.ServiceAccount, kube.Role, kube.RoleBinding, kube.ConfigMap, kube.Secret,
		kube.NewKind(networkingv1.SchemeGroupVersion, "NetworkPolicy"), kube.NewKind(policyv1.SchemeGroupVersion, "PodDisruptionBudget"),
	}
)

func installedKinds() []kube.Kind { return slices.Concat(clusterKinds, namespacedKinds) }

// readInstalled adds to a snapshot what the removal of the operators needs. It relies on what is owned.
func (o Options) readInstalled(ctx context.Context, c *cluster.Client, s *cluster.Snapshot) error {
	reads := []cluster.Part{cluster.ReadPeers}
	for _, kind := range clusterKinds {
		reads = append(reads, cluster.ReadAll(kind, client.HasLabels{plan.InstalledLabel}))
	}
	if err := s.Read(ctx, c, reads...); err != nil {
		return err
	}
	for _, p := range o.partsIn(*s) {
		if err := s.Read(ctx, c, p.reads()...); err != nil {
			return err
		}
	}
	kubeVirtGoes := func(s cluster.Snapshot) bool { return partState{kubeVirtPart, s, o.Installer}.whyKept() == "" }
	return s.Read(ctx, c, cluster.If(kubeVirtGoes, readMarkedNodes))
}

func (p partState) reads() []cluster.Part {
	home := client.InNamespace(p.home())
	reads := []cluster.Part{slices.Concat(p.landmarks(), p.leftBehind()).Read()}
	for _, kind := range namespacedKinds {
		reads = append(reads, cluster.ReadAll(kind, home, client.MatchingLabels{plan.InstalledLabel: p.name}))
	}
	for _, crd := range p.installed().OfKind(kube.CRD) {
		reads = append(reads, readOthersResource(kindOfCRD(crd)))
	}
	if p.peerKind == "" {
		reads = append(reads, plan.Named(kube.Deployment, p.home(), cluster.CDI).Read())
	}
	return reads
}

// readOthersResource adds the first object of a kind that is not the stack's. One is enough, and a tenant may have made any number.
func readOthersResource(kind kube.Kind) cluster.Part {
	return func(ctx context.Context, c *cluster.Client, s *cluster.Snapshot) error {
		for obj, err := range kube.Each(ctx, c, kind) {
			if err != nil {
				return err
			}
			if !isStacks(*s, obj) {
				s.Objects = append(s.Objects, plan.Identity(kind, obj.Namespace, obj.Name))
				break
			}
		}
		return nil
	}
}

// OperatorsKept says why an operator stays although the operators are to be removed, and names the copies that do.
func (o Options) OperatorsKept(s cluster.Snapshot) (reasons []string) {
	if !o.RemoveOperators {
		return nil
	}
	for _, p := range o.partsIn(s) {
		if why := p.whyKept(); why != "" {
			reasons = append(reasons, p.title+": "+why)
			continue
		}
		for _, name := range plan.Names(p.labelled().Except(p.isInstalled)) {
			reasons = append(reasons, name+": it has the install's label, but was not put there by it")
		}
	}
	return reasons
}

// operators returns the steps that follow those of the stack. Each stage leaves what the next needs to be found by a later run.
func (p planner) operators(ofStack []plan.Step) []plan.Step {
	if !p.RemoveOperators {
		return nil
	}
	planned := sets.New[string]()
	for _, step := range ofStack {
		if step.What == verbDelete || step.What == verbWait {
			planned.Insert(cluster.NameOf(step.Object))
		}
	}
	var objects, leftBehind plan.Inventory
	var nodes, bindings []plan.Step
	for _, each := range p.partsIn(p.Snapshot) {
		if each.whyKept() != "" {
			continue
		}
		// The binding goes last, since it tells the namespace.
		installed := each.installed().Except(func(obj *unstructured.Unstructured) bool { return planned.Has(cluster.NameOf(obj)) })
		isBinding := plan.Named(kube.ClusterRoleBinding, "", each.binding).Has
		objects, leftBehind = append(objects, installed.Except(isBinding)...), append(leftBehind, each.leftBehind().In(p.Snapshot)...)
		bindings = inTurn(bindings, deleteAll(installed.Where(isBinding)))
		if each.name == kubeVirtPart.name {
			nodes = unmarkNodes(plan.Inventory(p.Objects).OfKind(kube.Node))
		}
	}
	deployments, webhooks := objects.OfKind(kube.Deployment), objects.OfKind(webhookKinds...)
	rest := objects.Except(deployments.Has).Except(webhooks.Has)
	return inTurn(stop(deployments), append(deleteAll(slices.Concat(webhooks, leftBehind)), nodes...), deleteAll(rest), bindings)
}

func deleteAll(objects plan.Inventory) (steps []plan.Step) {
	for _, obj := range objects {
		steps = append(steps, deletion(obj)...)
	}
	return steps
}

// stop deletes in the foreground, since a pod that still ran would make its Lease and its Secret again.
func stop(deployments plan.Inventory) (steps []plan.Step) {
	for _, obj := range deployments {
		if kube.Deleting(obj) {
			steps = append(steps, waitFor(obj, obj.GetFinalizers()))
		} else {
			steps = append(steps, do(verbDelete, obj, plan.Delete(obj, client.PropagationPolicy(metav1.DeletePropagationForeground)))...)
		}
	}
	return steps
}
