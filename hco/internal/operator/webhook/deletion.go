package webhook

import (
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/installed"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/workloads"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=dataimportcrons;datasources,verbs=list;watch
// +kubebuilder:rbac:groups=snapshot.kubevirt.io,resources=virtualmachinesnapshots,verbs=list;watch
// +kubebuilder:rbac:groups=pool.kubevirt.io,resources=virtualmachinepools,verbs=list;watch
// +kubebuilder:rbac:groups=instancetype.kubevirt.io,resources=virtualmachineinstancetypes;virtualmachineclusterinstancetypes;virtualmachinepreferences;virtualmachineclusterpreferences,verbs=list;watch
// +kubebuilder:rbac:groups=aaq.kubevirt.io,resources=applicationawareresourcequotas;applicationawareclusterresourcequotas,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=persistentvolumeclaims,verbs=list
// +kubebuilder:rbac:groups=snapshot.storage.k8s.io,resources=volumesnapshots,verbs=list

// guardedCRDs are those that each component's workloads need. They are named one by one, because
// the peers' operators delete the CRDs of their obsolete kinds in an upgrade.
var guardedCRDs = map[string][]string{
	component.KubeVirtKind: {
		"kubevirts.kubevirt.io", "virtualmachines.kubevirt.io", "virtualmachineinstances.kubevirt.io",
		"virtualmachineinstancereplicasets.kubevirt.io", "virtualmachineinstancemigrations.kubevirt.io", "virtualmachinepools.pool.kubevirt.io",
		"virtualmachinesnapshots.snapshot.kubevirt.io", "virtualmachinesnapshotcontents.snapshot.kubevirt.io",
		"virtualmachineinstancetypes.instancetype.kubevirt.io", "virtualmachineclusterinstancetypes.instancetype.kubevirt.io",
		"virtualmachinepreferences.instancetype.kubevirt.io", "virtualmachineclusterpreferences.instancetype.kubevirt.io",
	},
	"AAQ": {"aaqs.aaq.kubevirt.io", "applicationawareresourcequotas.aaq.kubevirt.io", "applicationawareclusterresourcequotas.aaq.kubevirt.io"},
	"CDI": {
		cdiv1.CDICRDName, cdiv1.DataVolumeCRDName, cdiv1.DataSourceCRDName, cdiv1.DataImportCronCRDName,
		cdiv1.CDIConfigCRDName, cdiv1.StorageProfileCRDName,
	},
}

// DeletionHook refuses the deletion of a component, a CRD or a namespace that would take users' data along.
// Only an uninstall that was told to remove workloads passes. kubeVirtNamespace is "" unless a flag names it.
//
// The operator's own deletions of components pass, since it has just made the same search. It may delete no CRD or namespace.
func DeletionHook(live client.Reader, namespace, kubeVirtNamespace string) admission.Hook {
	operator := "system:serviceaccount:" + namespace + ":" + component.Owner.Operator
	return admission.Hook{Path: "/validate-deletion", TrustedDeleter: operator, MayDelete: func(ctx context.Context, obj *unstructured.Unstructured) error {
		g, err := newGuard(ctx, live, namespace, kubeVirtNamespace)
		if err != nil || g.uninstallRemovesWorkloads() {
			return err
		}
		switch obj.GroupVersionKind().GroupKind() {
		case kube.Namespace.GroupKind():
			return g.mayDeleteNamespace(ctx, obj)
		case kube.CRD.GroupKind():
			return g.mayDeleteCRD(ctx, obj.GetName())
		default:
			return g.mayDeleteComponent(ctx, obj)
		}
	}}
}

// guard judges one deletion.
type guard struct {
	live              client.Reader
	kubeVirtNamespace string
	// hc has only its namespace unless it exists.
	hc stored.HyperConverged
}

func newGuard(ctx context.Context, live client.Reader, namespace, kubeVirtNamespace string) (guard, error) {
	g := guard{live: live, kubeVirtNamespace: kubeVirtNamespace}
	g.hc.HyperConverged = &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Namespace: namespace}}
	raw, err := stored.Find(ctx, live, stored.Key(namespace))
	if raw != nil {
		g.hc = stored.Decode(raw)
	}
	return g, err
}

func (g guard) hasHyperConverged() bool { return g.hc.UID != "" }

func (g guard) uninstallRemovesWorkloads() bool {
	return kube.Deleting(g.hc) && settings.UninstallStrategy(g.hc.Spec) == api.RemoveWorkloads
}

func (g guard) mayDeleteCRD(ctx context.Context, name string) error {
	if name == hcov1.CRDName && g.hasHyperConverged() { // Its objects are deleted with no admission of their own.
		return mayDelete(ctx, g.live, g.hc.Stored)
	}
	for kind, names := range guardedCRDs {
		if !slices.Contains(names, name) {
			continue
		}
		if name == cdiv1.CDICRDName {
			if err := g.mayCollectBackup(ctx); err != nil {
				return err
			}
		}
		c := component.Named(kind)
		refusal := g.refuseIfAny(ctx, g.workloadsOf(c), kind+" needs this CRD", g.uninstallAdvice())
		if refusal == nil {
			return nil
		}
		protected, err := g.protects(ctx, c)
		if !protected {
			return err
		}
		return refusal
	}
	return nil
}

func (g guard) mayDeleteComponent(ctx context.Context, resource *unstructured.Unstructured) error {
	c := component.Named(resource.GetKind())
	found, err := installed.List(ctx, g.live, c, g.hc.HyperConverged, g.kubeVirtNamespace)
	if err != nil {
		return err
	}
	isThis := func(other *unstructured.Unstructured) bool {
		return other != nil && other.GetUID() == resource.GetUID()
	}
	switch {
	case isThis(found.Ours):
		return g.mayDeleteOurs(ctx, c, resource)
	case found.Ours == nil && slices.ContainsFunc(found.Foreign, isThis):
		return g.mayDeleteUsers(ctx, c, resource)
	}
	return nil
}

// mayDeleteUsers guards a hand-written resource that is in HCO's way. With no strategy set, its operator would remove every workload.
// One without a finalizer is served by no operator.
func (g guard) mayDeleteUsers(ctx context.Context, c component.Component, resource *unstructured.Unstructured) error {
	if !g.hasHyperConverged() || len(resource.GetFinalizers()) == 0 || removesWorkloads(c, resource) || keepsEverything(c, resource) {
		return nil
	}
	return g.refuseIfAny(ctx, g.workloadsOf(c), "this would remove "+c.Kind, "destroy them by setting its spec.uninstallStrategy to RemoveWorkloads")
}

// keepsEverything reports whether the stub has been told to leave all in place. The real CDI does not know that annotation.
func keepsEverything(c component.Component, resource *unstructured.Unstructured) bool {
	return c.Report(resource).IsKeelsons() && resource.GetAnnotations()[cdiv1.AnnotationAbandonUninstall] == "true"
}

func (g guard) mayDeleteOurs(ctx context.Context, c component.Component, resource *unstructured.Unstructured) error {
	if c.CRD == cdiv1.CDICRDName {
		if err := g.mayCollectBackup(ctx); err != nil {
			return err
		}
	}
	// Without a HyperConverged nobody makes the component again, so this deletion is its uninstall.
	if keepsEverything(c, resource) || !g.hasHyperConverged() && removesWorkloads(c, resource) {
		return nil
	}
	return g.refuseIfAny(ctx, g.workloadsOf(c), "this would remove "+c.Kind, g.uninstallAdvice())
}

// mayCollectBackup guards what a takeover by release 0.2.0 gave to the CDI resource. Only the plugin has the rights to move that into an inventory.
func (g guard) mayCollectBackup(ctx context.Context) error {
	if !g.hasHyperConverged() || kube.Deleting(g.hc) {
		return nil
	}
	backup, err := kube.GetMetadata(ctx, g.live, kube.Secret, client.ObjectKey{Namespace: g.hc.Namespace, Name: takenover.Name})
	if backup != nil && takenover.IsOwnedByCDI(backup) {
		return admission.Refusal("the CDI resource would take the takeover's backup and upstream's extras along: run 'kubectl hco takeover' first, which frees them")
	}
	return err
}

// protects reports whether a component's workloads are the stack's to guard. They are not once their removal has been ordered
// on the component's own resource, since its operator must then be able to remove its CRDs.
func (g guard) protects(ctx context.Context, c component.Component) (bool, error) {
	found, err := installed.List(ctx, g.live, c, g.hc.HyperConverged, g.kubeVirtNamespace)
	if err != nil {
		return false, err
	}
	isBeingRemoved := func(resource *unstructured.Unstructured) bool {
		return kube.Deleting(resource) && removesWorkloads(c, resource)
	}
	if g.hasHyperConverged() {
		return !slices.ContainsFunc(found.Foreign, isBeingRemoved), nil
	}
	return found.Ours != nil && !isBeingRemoved(found.Ours), nil
}

// removesWorkloads is true of a component that has no strategy, since nothing on its resource could lift a guard.
func removesWorkloads(c component.Component, resource *unstructured.Unstructured) bool {
	strategy, _, _ := unstructured.NestedString(resource.Object, "spec", "uninstallStrategy")
	return !c.GuardsWorkloads || strategy == string(api.RemoveWorkloads)
}

func (g guard) workloadsOf(c component.Component) workloads.Search {
	return losses.Search(g.hc.Spec, workloads.InGroup(c.Group)...)
}

// refuseIfAny also refuses if the search fails. Nothing checks again after these deletions, and none can be taken back.
func (g guard) refuseIfAny(ctx context.Context, search workloads.Search, cause, wayOut string) error {
	found, err := search.Find(ctx, g.live)
	switch {
	case err != nil:
		return admission.Refusal(fmt.Sprintf("%s, and workloads may exist: %v; mend that, or %s", cause, err, wayOut))
	case len(found) > 0:
		return admission.Refusal(fmt.Sprintf("%s, and workloads exist: %s; move or delete them first, or %s", cause, found, wayOut))
	}
	return nil
}

func (g guard) uninstallAdvice(flags ...string) string {
	command := slices.Concat([]string{"kubectl hco uninstall -n", g.hc.Namespace, "--remove-workloads"}, flags)
	return fmt.Sprintf("destroy them with the whole stack by '%s'", strings.Join(command, " "))
}
