package takeover

import (
	"context"
	"errors"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plugin/operators"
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
	csvs, subscriptions objects
	// permissions are the roles and bindings that OLM has made for upstream's HCO and SSP alone.
	permissions objects
}

func (c Cluster) observeOLM(ctx context.Context, s *state) error {
	csvs, err := c.list(ctx, csvKind, client.InNamespace(c.Namespace))
	if err != nil {
		return err
	}
	s.olm.csvs = csvs.where(isUpstreamsCSV)
	subscriptions, err := c.list(ctx, subscriptionKind, client.InNamespace(c.Namespace))
	if err != nil {
		return err
	}
	s.olm.subscriptions = subscriptions.where(func(subscription *unstructured.Unstructured) bool {
		return strings.HasPrefix(textAt(subscription.Object, "status", "currentCSV"), csvPrefix)
	})

	var all objects
	for _, kind := range []kube.Kind{kube.Role, clusterRoleKind, kube.RoleBinding, clusterRoleBindingKind} {
		found, err := c.list(ctx, kind, client.MatchingLabels{olmOwnerLabel + ".namespace": c.Namespace})
		if err != nil {
			return err
		}
		all = append(all, found.where(isMadeByOLM)...)
	}
	s.olm.permissions = upstreamsPermissions(all)
	return nil
}

func isUpstreamsCSV(csv *unstructured.Unstructured) bool {
	return strings.HasPrefix(csv.GetName(), csvPrefix) && csv.GetLabels()["olm.copiedFrom"] == ""
}

func isMadeByOLM(obj *unstructured.Unstructured) bool {
	return strings.HasPrefix(obj.GetLabels()[olmOwnerLabel], csvPrefix)
}

// upstreamsPermissions puts each role before its binding, by which alone it can be found again.
func upstreamsPermissions(all objects) (permissions objects) {
	for _, binding := range all {
		subjects := objectsAt(binding.Object, "subjects")
		if len(subjects) == 0 || slices.ContainsFunc(subjects, func(s map[string]any) bool { return s["name"] != upstream.Operator && s["name"] != operators.SSP }) {
			continue
		}
		role := named(clusterRoleKind, "", textAt(binding.Object, "roleRef", "name"))
		if textAt(binding.Object, "roleRef", "kind") == kube.Role.Kind {
			role = named(kube.Role, binding.GetNamespace(), role.GetName())
		}
		if role = all.find(role); role != nil {
			permissions = append(permissions, role)
		}
		permissions = append(permissions, binding)
	}
	return permissions
}

// leaveOLM deletes the CSV and nothing that it has installed.
func (c Cluster) leaveOLM(ctx context.Context, install olm) error {
	if err := c.remove(ctx, install.subscriptions, isKeelsons); err != nil {
		return err
	}
	// When a CSV goes, OLM turns the conversion of its CRDs off.
	crd, hc, err := c.readHyperConverged(ctx)
	if hc == nil {
		return err
	}
	version := storageVersion(crd)
	if !storesOnly(crd, version) {
		if err := c.Client.Update(ctx, hc); err != nil { // Any write stores it anew.
			return err
		}
	}
	if err := c.serveOnly(ctx, version); err != nil {
		return err
	}
	return install.csvs.each(ctx, c.orphan)
}

// orphan is pending until the CSV is gone. OLM puts its finalizer back at once, so the deletion counts
// only for the version of the CSV that lacks it.
func (c Cluster) orphan(ctx context.Context, like *unstructured.Unstructured) error {
	csv, err := c.get(ctx, like)
	if csv == nil {
		return err
	}
	if phase := textAt(csv.Object, "status", "phase"); phase == "InstallReady" && !kube.Deleting(csv) {
		return errors.New("OLM is installing it, and would claim its Deployments again")
	}
	if controllerutil.RemoveFinalizer(csv, csvCleanUp) {
		if err := c.Client.Update(ctx, csv); err != nil {
			return err
		}
	}
	unchanged := client.Preconditions{ResourceVersion: new(csv.GetResourceVersion())}
	if err := c.Client.Delete(ctx, csv, client.PropagationPolicy(metav1.DeletePropagationOrphan), unchanged); err != nil {
		return client.IgnoreNotFound(err)
	}
	return errors.New("it is still there")
}
