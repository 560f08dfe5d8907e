package takeover

import (
	"reflect"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/shared/kube"
)

// The steps of a revert. The backup counts those that are done: the later ones undo what the earlier ones need, so none is taken twice.
const (
	stopKeelson = iota
	returnHyperConverged
	removeKeelson
	restoreUpstream
	awaitUpstream
)

var errNothingToReturn = plan.Refuse("the HyperConverged is gone, so there is nothing to give back")

// Revert gives a cluster back, to upstream or to its user. None of its steps needs a running Keelson.
type Revert struct {
	namespace string
	manifests plan.Inventory
}

// NewRevert makes no request.
func NewRevert(namespace string) (Revert, error) {
	manifests, err := install.Objects(install.Options{Namespace: namespace})
	return Revert{namespace, manifests}, err
}

// Query returns what Steps needs. That depends on the step, since the others may have left it unreadable.
func (r Revert) Query() cluster.Query {
	while := func(isNeeded func(backup) bool, parts ...cluster.Part) cluster.Part {
		return cluster.If(func(s cluster.Snapshot) bool {
			b, _ := backupIn(s) // Steps refuses one that cannot be read.
			return b.HyperConverged != nil && isNeeded(b)
		}, parts...)
	}
	fromBackup := func(identities func(backup) plan.Inventory) cluster.Part {
		return cluster.ReadNamed(func(s cluster.Snapshot) plan.Inventory {
			b, _ := backupIn(s)
			return identities(b)
		})
	}
	return cluster.Query{Namespace: r.namespace, Parts: []cluster.Part{
		plan.Inventory{backupSecret(r.namespace)}.Read(), cluster.ReadCRD,
		while(func(b backup) bool { return b.Reverted == stopKeelson }, r.running().Read()),
		while(func(b backup) bool { return b.Reverted <= removeKeelson && b.Returning == nil }, cluster.ReadHyperConverged),
		while(func(b backup) bool { return b.Reverted == returnHyperConverged && b.Plain }, cluster.ReadOperators),
		while(func(b backup) bool { return b.Reverted == removeKeelson }, cluster.ReadResources, cluster.ReadOwned,
			slices.Concat(r.manifests, r.unlisted(), plan.Named(kube.Namespace, "", r.namespace)).Read(),
			fromBackup(func(b backup) plan.Inventory { return b.Extras })),
		while(func(b backup) bool { return b.Reverted >= restoreUpstream }, cluster.ReadAll(csvKind, client.InNamespace(r.namespace)),
			fromBackup(func(b backup) plan.Inventory {
				return slices.Concat(b.restorable(), b.Objects.OfKind(kube.CRD, kube.Deployment), b.Components)
			})),
	}}
}

// Steps returns what remains of the revert. Only the first of them is worked out.
func (r Revert) Steps(s cluster.Snapshot) []plan.Step {
	b, err := backupIn(s)
	if err != nil {
		return plan.Stop(err)
	}
	last := plan.Step{What: "Delete the backup", Once: "delete the backup", Writes: []plan.Write{plan.Delete(b.secret)}}
	if !b.exists() {
		return []plan.Step{last.Until(plan.Refuse("there is no backup to revert to: the Secret %s/%s does not exist", s.Namespace, takenover.Name))}
	}
	all := r.stages(b)
	if b.Plain {
		all = r.plainStages(b)
	}
	var steps []plan.Step
	for i := max(b.Reverted, 0); i < len(all); i++ {
		step := plan.Step{Awaits: "the step before it"}
		if i == b.Reverted {
			step = all[i].work(reversal{r, s, b})
		}
		step.What, step.Details = all[i].What, all[i].Details
		steps = append(steps, step)
	}
	return append(steps, last)
}

// stage is a step as it is announced, with what works it out when its turn has come.
type stage struct {
	plan.Step
	work func(reversal) plan.Step
}

func (r Revert) stages(b backup) []stage {
	return []stage{
		stopKeelson:          {plan.Step{What: "Stop Keelson", Details: plan.Names(r.running())}, reversal.stopKeelson},
		returnHyperConverged: {plan.Step{What: "Undo the takeover's edit of the HyperConverged, and store it as upstream did"}, reversal.returnHyperConverged},
		removeKeelson:        {plan.Step{What: "Remove what only Keelson has used"}, reversal.removeKeelson},
		restoreUpstream:      {plan.Step{What: "Restore upstream " + b.UpstreamVersion, Details: plan.Names(b.restorable())}, reversal.restoreUpstream},
		awaitUpstream:        {plan.Step{What: "Wait until upstream runs"}, reversal.awaitUpstream},
	}
}

// Warnings are for the user to act on.
func (r Revert) Warnings(s cluster.Snapshot) (warnings []string) {
	b, _ := backupIn(s) // Steps refuses one that cannot be read.
	if b.Plain {
		return plainWarnings(b, s.Namespace)
	}
	if len(b.Overwritten) > 0 {
		warnings = append(warnings, "Keelson's manifests had overwritten "+strings.Join(b.Overwritten, ", ")+
			" before the backup was made: apply upstream's manifests again when this has come to its wait, or is over")
	}
	if overrides := overridesOf(s.HyperConverged); overrides != nil && !reflect.DeepEqual(overrides, overridesOf(b.After)) {
		warnings = append(warnings, "upstream has no spec.overrides, so what you have set there is dropped: move it into a patch annotation first")
	}
	if b.hadSubscription() {
		warnings = append(warnings, "OLM installs upstream again, which may restart the peers' operators; approve its InstallPlan if it waits for that")
	}
	return warnings
}

// running are the objects through which Keelson acts.
func (r Revert) running() plan.Inventory {
	return slices.Concat(r.manifests.OfKind(upstream.ValidatingKind), r.manifests.OfKind(kube.Deployment))
}

// unlisted are what Keelson's operators make for themselves, and what the takeover has made for them.
func (r Revert) unlisted() plan.Inventory {
	return append(plan.SelfMade(r.namespace, cluster.HCO, cluster.SSP),
		plan.Identity(clusterRoleKind, "", takenover.Name), plan.Identity(kube.ClusterRoleBinding, "", takenover.Name))
}

// reversal is a revert at one moment.
type reversal struct {
	Revert
	cluster.Snapshot
	backup backup
}

// finish returns the last writes of a step, followed by the one that counts it as done.
func (r reversal) finish(writes ...plan.Write) plan.Step {
	r.backup.Reverted++
	r.backup.Returning = nil
	return plan.Step{Writes: append(writes, r.backup.save())}
}

func (r reversal) stopKeelson() plan.Step {
	if r.HyperConverged == nil { // Once Keelson is stopped, a refusal would leave the cluster with no operator.
		return plan.Step{Err: errNothingToReturn}
	}
	return r.stop()
}

func (r reversal) stop() plan.Step {
	return plan.FirstUnfinished("", plan.Deletion("", r.running().In(r.Snapshot).Where(isKeelsons)), r.finish())
}

func (r reversal) awaitUpstream() plan.Step {
	for _, saved := range r.backup.Objects.OfKind(kube.Deployment) {
		switch d := plan.As[appsv1.Deployment](r.Find(saved)); {
		case d == nil:
			return plan.Step{Awaits: cluster.NameOf(saved) + ": it does not exist yet"}
		case d.Status.AvailableReplicas == 0 && ptr.Deref(d.Spec.Replicas, 1) > 0:
			return plan.Step{Awaits: cluster.NameOf(saved) + ": it has no available pod"}
		}
	}
	return r.finish()
}
