package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cli/install"
	"keelson.dev/hco/internal/cli/operators"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/convert"
	"keelson.dev/hco/internal/stored"
	"keelson.dev/hco/internal/upstream"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/kube"
)

// Options are the user's choices.
type Options struct {
	// Registry holds Keelson's images. If it is "", that of a Keelson which is installed is used, or else the default.
	Registry string
	// BackupFile, if set, gets a copy of the backup.
	BackupFile string
	// ImportImages lets Keelson import golden images that upstream does not.
	ImportImages bool
	// AllowRestarts lets a takeover go on although a peer would replace its pods.
	AllowRestarts bool
}

// takeover is all that the steps work from.
type takeover struct {
	Cluster
	Options
	state
	outcome
	// manifests are Keelson's, and inTheirPlace the objects that have those names now.
	manifests, inTheirPlace objects
}

// PlanTakeover changes nothing. The plan has no steps if Keelson has taken over already, or never had to.
// With a Refusal, it may still hold what the user needs to see.
func (c Cluster) PlanTakeover(ctx context.Context, o Options) (Plan, error) {
	s, err := c.observe(ctx)
	if err != nil {
		return Plan{}, err
	}
	if err := c.check(ctx, s); err != nil || s.keelson != nil && !s.hasUpstream() && !s.backup.exists() {
		return Plan{}, err
	}
	t := &takeover{Cluster: c, Options: o, state: s}
	v1 := hasV1(s.crd) || minorOf(s.upstreamVersion()).AtLeast(servesV1Since) && !s.backup.Installed
	if t.manifests, err = install.Objects(install.Options{Namespace: c.Namespace, Registry: cmp.Or(o.Registry, s.registry()), V1: v1}); err != nil {
		return Plan{}, err
	}
	if t.inTheirPlace, err = c.existing(ctx, t.manifests); err != nil {
		return Plan{}, err
	}
	if t.outcome, err = c.foresee(ctx, s, o, v1); err != nil {
		return Plan{}, err
	}
	if len(t.restarts) > 0 && !o.AllowRestarts {
		return Plan{Diff: t.diff}, refuse("pods would restart: %s. Change the HyperConverged or its patches until the diff "+
			"leaves those fields alone, or give --allow-restarts", strings.Join(t.restarts, "; "))
	}
	return t.plan(), c.checkInstall(ctx, t.manifests)
}

func (t *takeover) plan() Plan {
	p := Plan{Diff: t.diff, Warnings: t.skipped}
	untouched := t.inTheirPlace.where(func(obj *unstructured.Unstructured) bool { return !isKeelsons(obj) })
	installing := !t.backup.Installed || len(untouched) > 0 || len(t.inTheirPlace) < len(t.manifests)
	if !installing && !t.hasUpstream() && t.whyNotManaged() == nil {
		return Plan{}
	}

	p.Steps = []Step{{What: fmt.Sprintf("Save a backup in the Secret %s/%s", t.Namespace, BackupName), do: t.backUp}}
	p.add("Take upstream out of OLM's hands, and keep all that it has installed", slices.Concat(t.olm.subscriptions, t.olm.csvs),
		func(ctx context.Context) error { return t.leaveOLM(ctx, t.olm) })
	p.add("Remove upstream's webhooks, which refuse all requests once it has stopped", t.webhooks, t.removeWebhooks)
	// This precedes the stop, since a Keelson that was applied by hand begins as soon as upstream is gone.
	if len(t.reasons) > 0 {
		p.Steps = append(p.Steps, Step{What: "Edit the HyperConverged", Details: t.reasons, do: t.editHyperConverged})
	}
	p.add("Stop upstream's HCO and SSP", t.operators, func(ctx context.Context) error { return t.remove(ctx, t.operators, isKeelsons) })
	p.add("Remove what only they have used", t.leftovers, func(ctx context.Context) error { return t.remove(ctx, t.leftovers, isKeelsons) })
	p.add("Keep until an uninstall what Keelson does not manage", t.extras, func(ctx context.Context) error { return t.tie(ctx, t.extras) })
	if installing {
		p.Steps = append(p.Steps, Step{What: "Install Keelson", Details: t.describeInstall(), do: t.install})
	}
	p.Steps = append(p.Steps, Step{What: "Wait until Keelson manages the stack", do: t.awaitKeelson})
	t.addWarnings(&p)
	return p
}

func (t *takeover) addWarnings(p *Plan) {
	for _, restart := range t.restarts {
		p.warn("pods will restart: %s", restart)
	}
	for _, obj := range slices.Concat(t.olm.subscriptions, t.operators.where(func(obj *unstructured.Unstructured) bool { return !isMadeByOLM(obj) })) {
		if tool := gitOpsTool(obj); tool != "" {
			p.warn("%s has applied %s, and would bring upstream back: suspend it first", tool, nameOf(obj))
			break
		}
	}
	if tool := gitOpsTool(t.hc); tool != "" && len(t.reasons) > 0 {
		p.warn("%s applies the HyperConverged: make the same edit in Git", tool)
	}
	if len(t.olm.csvs) > 0 {
		p.warn("OLM will no longer upgrade virt-operator, CDI and the other operators of the CSV, nor renew their certificates")
	}
}

func (t *takeover) describeInstall() (details []string) {
	for _, deployment := range t.manifests.ofKind(upstream.DeploymentKind) {
		details = append(details, textAt(objectsAt(deployment.Object, "spec", "template", "spec", "containers")[0], "image"))
	}
	if hasV1(t.manifests.find(t.crd)) {
		details = append(details, "with "+stored.KindV1.GroupVersion().String()+" on")
	}
	return details
}

func (t *takeover) backUp(ctx context.Context) error {
	b := t.backup
	if b.HyperConverged == nil {
		b.UpstreamVersion, b.HyperConverged = t.upstreamVersion(), t.hc.DeepCopy()
		b.HyperConverged.SetManagedFields(nil)
		include(&b.Components, t.components)
		b.Overwritten = t.inTheirPlace.where(isKeelsons).where(isUpstreamsName).names()
	}
	if len(t.reasons) > 0 {
		b.Before, b.After = cmp.Or(b.Before, t.before), t.after
	}
	include(&b.Objects, slices.Concat(t.inTheirPlace, t.leftovers, t.operators, t.webhooks, t.olm.subscriptions).
		where(func(obj *unstructured.Unstructured) bool { return !isKeelsons(obj) && !isStubs(obj) }))
	for _, extra := range t.extras {
		include(&b.Extras, objects{identity(extra)})
	}
	if err := t.save(ctx, b); err != nil {
		return err
	}
	if t.BackupFile != "" {
		text, err := b.manifest()
		if err := errors.Join(err, os.WriteFile(t.BackupFile, text, 0o600)); err != nil {
			return Refusal{err}
		}
	}
	return t.tie(ctx, objects{named(secretKind, t.Namespace, BackupName)})
}

// isUpstreamsName reports whether upstream's manifests have an object of the same name as one of ours.
func isUpstreamsName(obj *unstructured.Unstructured) bool {
	return obj.GetKind() == kube.CRD.Kind || obj.GetName() == operators.SSP && obj.GetKind() != upstream.ValidatingKind.Kind
}

// removeWebhooks looks again, because OLM may have made some anew until its CSV was gone.
func (t *takeover) removeWebhooks(ctx context.Context) error {
	var now state
	if err := t.observeWebhooks(ctx, &now); err != nil {
		return err
	}
	return t.remove(ctx, now.webhooks, isKeelsons)
}

func (t *takeover) editHyperConverged(ctx context.Context) error {
	_, hc, err := t.readHyperConverged(ctx)
	if hc == nil {
		return cmp.Or(err, refuse("the HyperConverged is gone"))
	}
	edited := convert.ToV1beta1(hc).DeepCopy()
	if kept, err := replay(edited, t.before, t.after); err != nil {
		return err
	} else if len(kept) > 0 {
		return refuse("%s has changed since the plan was made: run this again", strings.Join(kept, ", "))
	}
	return t.Client.Patch(ctx, inVersion(edited, hc.GroupVersionKind().Version), client.MergeFromWithOptions(hc, client.MergeFromWithOptimisticLock{}))
}

// tie lets the garbage collector delete the objects in an uninstall. Their owner is the CDI resource,
// because every stack has one, and only an object without a namespace can own those of any.
func (t *takeover) tie(ctx context.Context, list objects) error {
	for _, cdi := range t.components.ofKind(component.Named("CDI").APIKind()) {
		owner := metav1.OwnerReference{APIVersion: cdi.GetAPIVersion(), Kind: cdi.GetKind(), Name: cdi.GetName(), UID: cdi.GetUID()}
		return list.each(ctx, func(ctx context.Context, like *unstructured.Unstructured) error {
			return t.edit(ctx, like, func(obj *unstructured.Unstructured) error {
				obj.SetOwnerReferences(append(withoutOwner(obj, owner.Kind), owner))
				return nil
			})
		})
	}
	return nil
}

func withoutOwner(obj *unstructured.Unstructured, kind string) []metav1.OwnerReference {
	return slices.DeleteFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.Kind == kind })
}

// upstreamsAnnotations would undo our work: two make an injector overwrite our CA, and one records upstream's manifest as applied.
var upstreamsAnnotations = []string{certs.InjectAnnotation, "cert-manager.io/inject-ca-from", corev1.LastAppliedConfigAnnotation}

func (t *takeover) install(ctx context.Context) error {
	err := t.manifests.each(ctx, func(ctx context.Context, wanted *unstructured.Unstructured) error {
		if err := t.edit(ctx, wanted, makeWay); err != nil {
			return err
		}
		return t.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(wanted.DeepCopy()), client.ForceOwnership)
	})
	if err != nil {
		return err
	}
	t.backup.Installed = true
	return t.save(ctx, t.backup)
}

// makeWay removes from an object what applying our manifest over it would leave, and what would do harm.
func makeWay(obj *unstructured.Unstructured) error {
	if !isKeelsons(obj) {
		for _, key := range upstreamsAnnotations {
			unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", key)
		}
	}
	// After install.yaml, HCO would wait for the real CDI to report the stub's version.
	for _, container := range objectsAt(obj.Object, "spec", "template", "spec", "containers") {
		if env, ok := container["env"].([]any); ok {
			container["env"] = slices.DeleteFunc(env, func(variable any) bool { return textAt(variable, "name") == component.Named("CDI").VersionEnv })
		}
	}
	return nil
}

func (t *takeover) awaitKeelson(ctx context.Context) (err error) {
	crd, hc, err := t.readHyperConverged(ctx)
	if hc == nil {
		return cmp.Or(err, refuse("the HyperConverged is gone"))
	}
	pending := state{crd: crd, hc: hc}.whyNotManaged()
	if pending == nil {
		return nil
	}
	if running, err := operators.Observe(ctx, t.Client, t.Namespace); err == nil && running[operators.HCO].State != operators.Running {
		return fmt.Errorf("%s is not running: %s", operators.HCO, running[operators.HCO].Why)
	}
	return pending
}

// whyNotManaged is nil once hco-operator has taken the HyperConverged on. Until then, its status is upstream's.
func (s state) whyNotManaged() error {
	status := stored.Decode(s.hc).Status
	if c := meta.FindStatusCondition(status.Conditions, hcov1.ConditionStandingBack); c != nil {
		return errors.New(c.Message)
	}
	if len(status.Components) == 0 {
		return errors.New("hco-operator has not reported yet")
	}
	if version := storageVersion(s.crd); !storesOnly(s.crd, version) {
		return fmt.Errorf("the HyperConverged is not stored in %s yet", version)
	}
	return nil
}
