package takeover

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cli/install"
	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/hco/internal/cli/removal"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/convert"
	"keelson.dev/hco/internal/upstream"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// reversal is all that the steps of a revert work from. None of them needs a running Keelson.
type reversal struct {
	Cluster
	*backup
	manifests objects
}

// PlanRevert changes nothing. It leaves out the steps that an earlier run has finished.
func (c Cluster) PlanRevert(ctx context.Context) (Plan, error) {
	b, err := c.loadBackup(ctx)
	if err != nil {
		return Plan{}, err
	}
	if !b.exists() {
		return Plan{}, refuse("there is no backup to revert to: the Secret %s/%s does not exist", c.Namespace, BackupName)
	}
	r := reversal{Cluster: c, backup: b}
	if r.manifests, err = install.Objects(install.Options{Namespace: c.Namespace}); err != nil {
		return Plan{}, err
	}
	running := slices.Concat(r.manifests.ofKind(upstream.ValidatingKind), r.manifests.ofKind(upstream.DeploymentKind))
	steps := []Step{
		{What: "Stop Keelson", Details: running.names(), do: func(ctx context.Context) error { return c.remove(ctx, running, isNotKeelsons) }},
		{What: "Undo the takeover's edit of the HyperConverged, and store it as upstream did", do: r.returnHyperConverged},
		{What: "Remove what only Keelson has used", do: r.removeKeelson},
		{What: "Restore upstream " + b.UpstreamVersion, Details: r.restorable().names(), do: r.restore},
		{What: "Wait until upstream runs", do: r.awaitUpstream},
	}

	var p Plan
	for i := min(b.Reverted, len(steps)); i < len(steps); i++ {
		p.Steps = append(p.Steps, r.recorded(steps[i], i))
	}
	p.Steps = append(p.Steps, Step{What: "Delete the backup", do: func(ctx context.Context) error {
		return client.IgnoreNotFound(c.Client.Delete(ctx, b.secret))
	}})
	if len(b.Overwritten) > 0 {
		p.warn("Keelson's manifests had overwritten %s before the backup was made: apply upstream's manifests again when this has "+
			"come to its wait, or is over", strings.Join(b.Overwritten, ", "))
	}
	if r.wasOLMs() {
		p.warn("OLM installs upstream again, which may restart the peers' operators; approve its InstallPlan if it waits for that")
	}
	return p, nil
}

// recorded notes in the backup that the step is done. The later steps undo what the earlier ones need, so none is taken twice.
func (r reversal) recorded(step Step, index int) Step {
	do := step.do
	step.do = func(ctx context.Context) error {
		if r.Reverted <= index {
			if err := do(ctx); err != nil {
				return err
			}
		}
		r.Reverted, r.Returning = index+1, nil
		return r.save(ctx, r.backup)
	}
	return step
}

func isNotKeelsons(obj *unstructured.Unstructured) bool { return !isKeelsons(obj) }

func (r reversal) wasOLMs() bool { return len(r.Objects.ofKind(subscriptionKind)) > 0 }

// returnHyperConverged converts the HyperConverged itself. From the change of the CRD until the write, what the
// API server holds would be misread, so the backup has it first.
func (r reversal) returnHyperConverged(ctx context.Context) error {
	if r.Returning == nil {
		crd, hc, err := r.readHyperConverged(ctx)
		if hc == nil {
			return cmp.Or(err, refuse("the HyperConverged is gone, so there is nothing to give back"))
		}
		hc = convert.ToV1beta1(hc).DeepCopy()
		if r.After != nil {
			if _, err := replay(hc, r.After, r.Before); err != nil {
				return err
			}
		}
		// Upstream would take Keelson's version for an old one of its own, and rewrite settings as in an upgrade.
		hc.Object["status"] = r.HyperConverged.Object["status"]
		if minorOf(r.UpstreamVersion).AtLeast(storesV1Since) && hasV1(crd) {
			hc = convert.ToV1(hc)
		} else {
			hc.SetManagedFields(convert.OwnersInV1beta1(hc))
		}
		r.Returning = hc
	}
	version := r.Returning.GroupVersionKind().Version
	if err := r.save(ctx, r.backup); err != nil {
		return err
	}
	if err := r.serveOnly(ctx, version); err != nil {
		return err
	}
	if err := r.overwrite(ctx, r.Returning); err != nil {
		return err
	}
	crd, err := r.get(ctx, hyperConvergedCRD())
	if crd == nil || storesOnly(crd, version) {
		return err
	}
	if err := unstructured.SetNestedStringSlice(crd.Object, []string{version}, "status", "storedVersions"); err != nil {
		return err
	}
	return r.Client.Status().Update(ctx, crd)
}

func (r reversal) overwrite(ctx context.Context, wanted *unstructured.Unstructured) error {
	now, err := r.get(ctx, wanted)
	if now == nil {
		return cmp.Or(err, refuse("%s is gone", nameOf(wanted)))
	}
	written := wanted.DeepCopy()
	written.SetResourceVersion(now.GetResourceVersion())
	if err := r.Client.Update(ctx, written); err != nil {
		return err
	}
	written.Object["status"] = wanted.Object["status"]
	return r.Client.Status().Update(ctx, written)
}

func (r reversal) removeKeelson(ctx context.Context) error {
	s, err := removal.Cluster(r.Cluster).Observe(ctx)
	if err != nil {
		return err
	}
	ssp := component.Named("SSP").APIKind()
	hadSSP := len(r.Components.ofKind(ssp)) > 0

	var made objects
	for _, obj := range s.Owned {
		if isKeelsonsAlone(obj, hadSSP) {
			made = append(made, named(kube.KindOf(obj.GetObjectKind().GroupVersionKind()), obj.GetNamespace(), obj.GetName()))
		}
	}
	if !hadSSP {
		made = append(made, objects(s.Components).ofKind(ssp)...)
	}
	made = append(made, r.manifests.where(func(obj *unstructured.Unstructured) bool {
		return obj.GetKind() != kube.CRD.Kind && r.Objects.find(obj) == nil
	})...)
	err = made.ofKind(ssp).each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		return r.edit(ctx, like, func(obj *unstructured.Unstructured) error {
			controllerutil.RemoveFinalizer(obj, sspv1.Finalizer)
			return nil
		})
	})
	if err != nil {
		return err
	}
	if err := r.remove(ctx, made, isNotKeelsons); err != nil {
		return err
	}
	if err := r.remove(ctx, r.in(operatorsOwn), func(*unstructured.Unstructured) bool { return false }); err != nil {
		return err
	}
	return slices.Concat(s.Components, r.Extras).each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		return r.edit(ctx, like, unmark)
	})
}

// operatorsOwn are what Keelson's operators make for themselves.
var operatorsOwn = inventory{
	{kube.NewKind(coordinationv1.SchemeGroupVersion, "Lease"), []string{operators.HCO, operators.SSP}},
	{secretKind, []string{operators.HCO + "-self-issued", operators.SSP + "-self-issued"}},
}

// isKeelsonsAlone reports whether upstream has no use for an object of our operators'. Golden images, and all that serves them, stay.
func isKeelsonsAlone(obj client.Object, hadSSP bool) bool {
	kind := obj.GetObjectKind().GroupVersionKind()
	switch {
	case obj.GetLabels()[ownership.OwnerLabel] == operators.HCO:
		return kind.Kind != component.PriorityClass.Kind.Kind
	case obj.GetLabels()[ownership.OwnerLabel] != operators.SSP:
		return false
	case hadSSP:
		return kind.Kind == secretKind.Kind
	}
	return kind.Group != cdiv1.GroupVersion.Group && kind.Kind != "PersistentVolumeClaim" && obj.GetNamespace() != sspv1.GoldenImagesNamespace
}

// unmark removes what says that an object is Keelson's.
func unmark(obj *unstructured.Unstructured) error {
	for _, marks := range []string{"labels", "annotations"} {
		all, _ := valueAt(obj.Object, []string{"metadata", marks}).(map[string]any)
		maps.DeleteFunc(all, func(key string, _ any) bool { return strings.HasPrefix(key, "keelson.dev/") })
	}
	if owners := withoutOwner(obj, component.Named("CDI").Kind); len(owners) < len(obj.GetOwnerReferences()) {
		obj.SetOwnerReferences(owners)
	}
	return nil
}

// restorable leaves out what upstream's operators, or OLM, make again by themselves. The rest is in the order of its needs.
func (r reversal) restorable() objects {
	list := r.Objects.where(func(obj *unstructured.Unstructured) bool {
		if r.wasOLMs() {
			return obj.GetKind() == subscriptionKind.Kind
		}
		return len(obj.GetOwnerReferences()) == 0
	})
	last := []string{upstream.DeploymentKind.Kind, upstream.MutatingKind.Kind, upstream.ValidatingKind.Kind}
	slices.SortStableFunc(list, func(a, b *unstructured.Unstructured) int {
		return cmp.Compare(slices.Index(last, a.GetKind()), slices.Index(last, b.GetKind()))
	})
	return list
}

func (r reversal) restore(ctx context.Context) error {
	list := r.restorable()
	// A CSV that is still there is not installed again, so it needs its CRDs as they were.
	if csvs, err := r.list(ctx, csvKind, client.InNamespace(r.Namespace)); err != nil {
		return err
	} else if r.wasOLMs() && slices.ContainsFunc(csvs, isUpstreamsCSV) {
		list = slices.Concat(r.Objects.ofKind(kube.CRD), list)
	}
	return list.each(ctx, func(ctx context.Context, saved *unstructured.Unstructured) error {
		obj := asManifest(saved)
		switch now, err := r.get(ctx, obj); {
		case err != nil:
			return err
		case now == nil:
			return r.Client.Create(ctx, obj)
		case kube.Deleting(now):
			return errors.New("it is still being deleted")
		case isKeelsons(now) || obj.GetKind() == kube.CRD.Kind:
			obj.SetResourceVersion(now.GetResourceVersion())
			return r.Client.Update(ctx, obj)
		}
		return nil
	})
}

// asManifest returns a saved object without what the cluster had added to it.
func asManifest(saved *unstructured.Unstructured) *unstructured.Unstructured {
	obj := saved.DeepCopy()
	if installed := textAt(obj.Object, "status", "installedCSV"); installed != "" {
		specOf(obj)["startingCSV"] = installed
	}
	delete(obj.Object, "status")
	delete(specOf(obj), "clusterIP")
	delete(specOf(obj), "clusterIPs")
	for _, key := range []string{"uid", "resourceVersion", "generation", "creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "finalizers"} {
		unstructured.RemoveNestedField(obj.Object, "metadata", key)
	}
	return obj
}

func (r reversal) awaitUpstream(ctx context.Context) error {
	return r.Objects.ofKind(upstream.DeploymentKind).each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
		deployment, err := r.get(ctx, like)
		if deployment == nil {
			return cmp.Or(err, errors.New("it does not exist yet"))
		}
		wanted, _, _ := unstructured.NestedInt64(deployment.Object, "spec", "replicas")
		if available, _, _ := unstructured.NestedInt64(deployment.Object, "status", "availableReplicas"); available == 0 && wanted > 0 {
			return errors.New("it has no available pod")
		}
		return nil
	})
}
