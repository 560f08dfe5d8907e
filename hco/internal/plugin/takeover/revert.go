package takeover

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/steps"
)

var errNothingToReturn = steps.Refuse("the HyperConverged is gone, so there is nothing to give back")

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
		return Plan{}, steps.Refuse("there is no backup to revert to: the Secret %s/%s does not exist", c.Namespace, takenover.Name)
	}
	if b.Reverted == 0 { // Once Keelson is stopped, a refusal would leave the cluster with no operator.
		if _, hc, err := c.readHyperConverged(ctx); hc == nil {
			return Plan{}, cmp.Or(err, errNothingToReturn)
		}
	}
	r := reversal{Cluster: c, backup: b}
	if r.manifests, err = install.Objects(install.Options{Namespace: c.Namespace}); err != nil {
		return Plan{}, err
	}
	running := slices.Concat(r.manifests.ofKind(upstream.ValidatingKind), r.manifests.ofKind(upstream.DeploymentKind))
	all := []steps.Step{
		{What: "Stop Keelson", Details: running.names(), Do: func(ctx context.Context) error { return c.remove(ctx, running, isNotKeelsons) }},
		{What: "Undo the takeover's edit of the HyperConverged, and store it as upstream did", Do: r.returnHyperConverged},
		{What: "Remove what only Keelson has used", Do: r.removeKeelson},
		{What: "Restore upstream " + b.UpstreamVersion, Details: r.restorable().names(), Do: r.restore},
		{What: "Wait until upstream runs", Do: r.awaitUpstream},
	}

	var p Plan
	for i := min(b.Reverted, len(all)); i < len(all); i++ {
		p.Steps = append(p.Steps, r.recorded(all[i], i))
	}
	p.Steps = append(p.Steps, steps.Step{What: "Delete the backup", Do: func(ctx context.Context) error {
		return client.IgnoreNotFound(c.Client.Delete(ctx, b.secret))
	}})
	if len(b.Overwritten) > 0 {
		p.warn("Keelson's manifests had overwritten %s before the backup was made: apply upstream's manifests again when this has "+
			"come to its wait, or is over", strings.Join(b.Overwritten, ", "))
	}
	if r.hadSubscription() {
		p.warn("OLM installs upstream again, which may restart the peers' operators; approve its InstallPlan if it waits for that")
	}
	return p, nil
}

// recorded notes in the backup that the step is done. The later steps undo what the earlier ones need, so none is taken twice.
func (r reversal) recorded(step steps.Step, index int) steps.Step {
	do := step.Do
	step.Do = func(ctx context.Context) error {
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

func (r reversal) hadSubscription() bool { return len(r.Objects.ofKind(subscriptionKind)) > 0 }
