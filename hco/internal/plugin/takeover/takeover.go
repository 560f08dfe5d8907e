// Package takeover puts a running stack under Keelson, and gives it back.
//
// A [Takeover] is planned from what is left of upstream's HCO and SSP, a [Plain] from resources that were written by hand,
// and a [Revert] from the backup, which is written before anything else. All are planned afresh after each step, so a run may end at any point.
package takeover

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/kube"
)

// Takeover is what a run has decided at its start, and has shown to its user. Its Steps say what is left of that.
type Takeover struct {
	Run
	// Diff is what changes in the HyperConverged and in its components.
	Diff    string
	outcome outcome
}

// New needs a snapshot of [Query], with its Rendering. It returns nil if Keelson has never had anything to take over.
// With a refusal, it may still return the Diff that the user needs to see.
func New(snapshot cluster.Snapshot, o Options) (*Takeover, error) {
	s, err := stateOf(snapshot)
	if err != nil {
		return nil, err
	}
	if err := checkFields(s.HyperConverged); err != nil {
		return nil, err
	}
	if !s.hasUpstream() && !s.backup.exists() {
		if err := checkNoneInTheWay(snapshot); err != nil || s.keelson != nil {
			return nil, err
		}
	}
	v1 := cluster.HasV1(s.CRD) || minorOf(s.upstreamVersion()).AtLeast(servesV1Since) && !s.backup.Installed
	manifests, err := install.Objects(install.Options{Namespace: s.Namespace, Registry: cmp.Or(o.Registry, plan.RegistryOf(s.keelson)), V1: v1})
	if err != nil {
		return nil, err
	}
	t := &Takeover{Run: Run{options: o, namespace: s.Namespace, Keelson: plan.Installer{Objects: manifests, Replace: removeConflicting}}}
	if t.outcome, err = previewOutcome(s, o, v1); err != nil {
		return nil, err
	}
	t.Diff = t.outcome.diff
	if len(t.outcome.restarts) > 0 && !o.AllowRestarts {
		return t, plan.Refuse("pods would restart: %s. Change the HyperConverged or its patches until the diff "+
			"leaves those fields alone, or give --allow-restarts", strings.Join(t.outcome.restarts, "; "))
	}
	t.Warnings = t.warnings(s)
	return t, nil
}

// checkNoneInTheWay refuses a plain install beside a HyperConverged, whose settings only its user can weigh against the others.
func checkNoneInTheWay(s cluster.Snapshot) error {
	inTheWay := handWritten(s).Except(isOptional)
	if len(inTheWay) == 0 {
		return nil
	}
	return plan.Refuse("there is a HyperConverged already, and it does not have %s. Put into it what this prints, and follow its next steps: "+
		"kubectl get kubevirt,cdi --all-namespaces -o yaml | kubectl hco convert -f -", strings.Join(plan.Names(inTheWay), " and "))
}

func (t *Takeover) warnings(s state) []string {
	warnings := slices.Clone(s.Rendering.Skipped)
	for _, restart := range t.outcome.restarts {
		warnings = append(warnings, "pods will restart: "+restart)
	}
	for _, obj := range slices.Concat(s.olm.subscriptions, s.operators.Except(isInstalledByOLM)) {
		if tool := gitops.Tool(obj); tool != "" {
			warnings = append(warnings, fmt.Sprintf("%s has applied %s, and would bring upstream back: suspend it first", tool, cluster.NameOf(obj)))
			break
		}
	}
	if tool := gitops.Tool(s.HyperConverged); tool != "" && len(t.outcome.reasons) > 0 {
		warnings = append(warnings, tool+" applies the HyperConverged: make the same edit in Git")
	}
	if len(s.olm.csvs) > 0 {
		warnings = append(warnings, "OLM will no longer upgrade virt-operator, CDI and the other operators of the CSV, nor renew their certificates")
	}
	return warnings
}

// Steps returns what remains of the takeover.
func (t *Takeover) Steps(snapshot cluster.Snapshot) []plan.Step {
	s, err := stateOf(snapshot)
	if err != nil {
		return plan.Stop(err)
	}
	return []plan.Step{
		t.saveBackup(s),
		t.copyBackup(s.backup),
		s.leaveOLM(),
		plan.Deletion("Remove upstream's webhooks, which refuse all requests once it has stopped", s.webhooks),
		// The edit precedes the stop, since a Keelson that was applied by hand begins as soon as upstream is gone.
		t.editHyperConverged(s),
		t.writeOverrides(s),
		plan.Deletion("Stop upstream's HCO and SSP", s.operators),
		// The extras precede the leftovers, some of which own an extra.
		s.keepExtras(),
		plan.Deletion("Remove what only they have used", s.leftovers),
		t.install(s.Snapshot, s.backup),
		plan.Step{What: "Wait until Keelson manages the stack"}.Until(s.whyNotManaged()),
	}
}

// saveBackup comes first in every round, so whatever upstream or OLM makes meanwhile is saved before it is deleted.
func (t *Takeover) saveBackup(s state) plan.Step {
	step := plan.Step{What: fmt.Sprintf("Save a backup in the Secret %s/%s", s.Namespace, takenover.Name)}
	b, replaced := s.backup, t.Keelson.Objects.In(s.Snapshot)
	if !b.exists() {
		b.UpstreamVersion, b.HyperConverged = s.upstreamVersion(), withoutManagedFields(s.HyperConverged)
		b.Components = including(nil, s.Components())
		b.Overwritten = plan.Names(replaced.Where(isKeelsons).Where(isUpstreamsName))
	}
	if len(t.outcome.reasons) > 0 {
		step.Err = b.recordEdit(t.outcome.before, t.outcome.after)
	}
	lost := slices.Concat(replaced, s.leftovers, s.operators, s.webhooks, s.olm.subscriptions, s.olm.csvs)
	b.Objects = including(b.Objects, lost.Except(isKeelsons).Except(isStubs))
	for _, extra := range s.extras {
		entry := plan.Identity(cluster.KindOf(extra), extra.GetNamespace(), extra.GetName())
		entry.SetOwnerReferences(stackOwners(extra))
		b.Extras = including(b.Extras, plan.Inventory{entry})
	}
	if !bytes.Equal(encode(b), encode(s.backup)) {
		step.Writes = []plan.Write{b.save()}
	}
	return step
}

// IsCopyOfBackup reports whether the content of a file is what an earlier run has written.
func IsCopyOfBackup(s cluster.Snapshot, content []byte) bool {
	b, err := backupIn(s)
	if err != nil || !b.exists() {
		return false
	}
	text, err := b.manifest()
	return err == nil && bytes.Equal(content, text)
}

func (t *Takeover) editHyperConverged(s state) plan.Step {
	step := plan.Step{What: "Edit the HyperConverged", Details: t.outcome.reasons, Once: "edit"}
	if len(t.outcome.reasons) == 0 {
		return step
	}
	edited := convert.ToV1beta1(s.HyperConverged).DeepCopy()
	changedMeanwhile, err := replay(edited, t.outcome.before, t.outcome.after)
	if len(changedMeanwhile) > 0 {
		err = plan.Refuse("%s has changed since the plan was made: run this again", strings.Join(changedMeanwhile, ", "))
	}
	patch := client.MergeFromWithOptions(s.HyperConverged, client.MergeFromWithOptimisticLock{})
	step.Writes, step.Err = []plan.Write{plan.Patch(inVersionOf(s.HyperConverged, edited), patch)}, err
	return step
}

// upstreamsAnnotations would undo our work: two make an injector overwrite our CA, and one records upstream's manifest as applied.
var upstreamsAnnotations = []string{certs.InjectAnnotation, "cert-manager.io/inject-ca-from", corev1.LastAppliedConfigAnnotation}

// removeConflicting removes from an object what applying our manifest over it would leave, and what would do harm.
func removeConflicting(live *unstructured.Unstructured) []plan.Write {
	if !isKeelsons(live) {
		return plan.Edit(live, func(obj *unstructured.Unstructured) {
			for _, key := range upstreamsAnnotations {
				unstructured.RemoveNestedField(obj.Object, "metadata", "annotations", key)
			}
		})
	}
	if !plan.Is(live, kube.Deployment) {
		return nil
	}
	// After install.yaml, HCO would wait for the real CDI to report the stub's version.
	return plan.Edit(plan.As[appsv1.Deployment](live), func(operator *appsv1.Deployment) {
		container := plan.ContainerOf(operator)
		container.Env = slices.DeleteFunc(container.Env, func(v corev1.EnvVar) bool { return v.Name == component.Named("CDI").VersionEnv })
	})
}
