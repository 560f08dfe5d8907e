package takeover

import (
	"context"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

var (
	olmVersion       = schema.GroupVersion{Group: "operators.coreos.com", Version: "v1alpha1"}
	csvKind          = kube.NewKind(olmVersion, "ClusterServiceVersion")
	subscriptionKind = kube.NewKind(olmVersion, "Subscription")
)

const (
	csvPrefix = "kubevirt-hyperconverged-operator.v"
	// csvCleanUp is the finalizer under which OLM deletes the cluster roles and webhooks of every operator in a CSV.
	csvCleanUp = "operators.coreos.com/csv-cleanup"
	// olmOwnerLabel names the CSV for which OLM has made an object.
	olmOwnerLabel = "olm.owner"
)

// olm is upstream's install by OLM. It is empty for any other.
type olm struct {
	csvs, subscriptions plan.Inventory
	// permissions are the roles and bindings that OLM has made for upstream's HCO and SSP alone.
	permissions plan.Inventory
}

var permissionKinds = []kube.Kind{kube.Role, clusterRoleKind, kube.RoleBinding, kube.ClusterRoleBinding}

func olmParts(namespace string) []cluster.Part {
	parts := []cluster.Part{cluster.ReadAll(csvKind, client.InNamespace(namespace)), cluster.ReadAll(subscriptionKind, client.InNamespace(namespace))}
	for _, kind := range permissionKinds {
		parts = append(parts, cluster.ReadAll(kind, client.MatchingLabels{olmOwnerLabel + ".namespace": namespace}))
	}
	return parts
}

func olmIn(s cluster.Snapshot) olm {
	all := plan.Inventory(s.Objects)
	return olm{
		csvs: all.OfKind(csvKind).Where(isUpstreamsCSV),
		subscriptions: all.OfKind(subscriptionKind).Where(func(subscription *unstructured.Unstructured) bool {
			return strings.HasPrefix(textAt(subscription.Object, "status", "currentCSV"), csvPrefix)
		}),
		permissions: upstreamsPermissions(all.OfKind(permissionKinds...).Where(isInstalledByOLM)),
	}
}

func isUpstreamsCSV(csv *unstructured.Unstructured) bool {
	return strings.HasPrefix(csv.GetName(), csvPrefix) && csv.GetLabels()["olm.copiedFrom"] == ""
}

func isInstalledByOLM(obj *unstructured.Unstructured) bool {
	return strings.HasPrefix(obj.GetLabels()[olmOwnerLabel], csvPrefix)
}

// upstreamsPermissions puts each role before its binding, by which alone it can be found again.
func upstreamsPermissions(all plan.Inventory) (permissions plan.Inventory) {
	isAPeer := func(s rbacv1.Subject) bool { return s.Name != upstream.Operator && s.Name != cluster.SSP }
	for _, obj := range all.OfKind(kube.RoleBinding, kube.ClusterRoleBinding) {
		binding := plan.As[rbacv1.RoleBinding](obj) // Both kinds have these fields.
		if len(binding.Subjects) == 0 || slices.ContainsFunc(binding.Subjects, isAPeer) {
			continue
		}
		role := plan.Identity(kube.NewKind(rbacv1.SchemeGroupVersion, binding.RoleRef.Kind), binding.Namespace, binding.RoleRef.Name)
		if all.Has(role) {
			permissions = append(permissions, role)
		}
		permissions = append(permissions, obj)
	}
	return permissions
}

// leaveOLM deletes the Subscription and the CSV, and nothing that they have installed.
func (s state) leaveOLM() plan.Step {
	stages := []plan.Step{plan.Deletion("", s.olm.subscriptions)}
	if len(s.olm.csvs) > 0 { // When a CSV goes, OLM turns the conversion of its CRDs off.
		writes := serveOnly(s.CRD, s.StorageVersion())
		if len(writes) > 0 && !storesOnly(s.CRD, s.StorageVersion()) {
			writes = slices.Insert(writes, 0, plan.Update(s.HyperConverged)) // Any write stores it anew.
		}
		stages = append(stages, plan.Step{Writes: writes})
	}
	for _, csv := range s.olm.csvs {
		stages = append(stages, orphan(csv))
	}
	return plan.FirstUnfinished("Take upstream out of OLM's hands, and keep all that it has installed", stages...)
}

// orphan deletes a CSV alone. OLM puts its finalizer back at once, so the deletion counts only for the version that lacks it.
func orphan(csv *unstructured.Unstructured) plan.Step {
	name := cluster.NameOf(csv)
	step := plan.Step{Details: []string{name}}
	switch {
	case kube.Deleting(csv) && !controllerutil.ContainsFinalizer(csv, csvCleanUp):
		step.Awaits = name + " is still there"
	case !kube.Deleting(csv) && textAt(csv.Object, "status", "phase") == "InstallReady":
		step.Awaits = "OLM is installing " + name + ", and would claim its Deployments again"
	default:
		step.Writes = []plan.Write{{What: "delete " + name, Send: func(ctx context.Context, c client.Client) error {
			csv := csv.DeepCopy()
			if controllerutil.RemoveFinalizer(csv, csvCleanUp) {
				if err := c.Update(ctx, csv); err != nil {
					return err
				}
			}
			unchanged := client.Preconditions{ResourceVersion: new(csv.GetResourceVersion())}
			return client.IgnoreNotFound(c.Delete(ctx, csv, client.PropagationPolicy(metav1.DeletePropagationOrphan), unchanged))
		}}}
	}
	return step
}
