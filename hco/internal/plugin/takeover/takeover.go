package takeover

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/takenover"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/imageref"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/steps"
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
	// copying means that BackupFile is yet to be written.
	copying bool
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
		return Plan{Diff: t.diff}, steps.Refuse("pods would restart: %s. Change the HyperConverged or its patches until the diff "+
			"leaves those fields alone, or give --allow-restarts", strings.Join(t.restarts, "; "))
	}
	if o.BackupFile != "" {
		copied, err := t.hasCopy()
		if err != nil {
			return Plan{}, err
		}
		t.copying = !copied
	}
	return t.plan(), c.checkInstall(ctx, t.manifests)
}

func (t *takeover) plan() Plan {
	p := Plan{Diff: t.diff, Warnings: t.skipped}
	untouched := t.inTheirPlace.where(func(obj *unstructured.Unstructured) bool { return !isKeelsons(obj) })
	installing := !t.backup.Installed || len(untouched) > 0 || len(t.inTheirPlace) < len(t.manifests) || t.movesRegistry()
	keeping := len(t.extras) > 0 || takenover.IsOwnedByCDI(t.backup.secret)
	if !installing && !keeping && !t.copying && !t.hasUpstream() && t.whyNotManaged() == nil {
		return Plan{}
	}

	p.Steps = []steps.Step{{What: fmt.Sprintf("Save a backup in the Secret %s/%s", t.Namespace, takenover.Name), Do: t.backUp}}
	if t.copying {
		p.Steps = append(p.Steps, steps.Step{What: "Write a copy of it to " + t.BackupFile, Do: t.writeCopy})
	}
	p.add("Take upstream out of OLM's hands, and keep all that it has installed", slices.Concat(t.olm.subscriptions, t.olm.csvs),
		func(ctx context.Context) error { return t.leaveOLM(ctx, t.olm) })
	p.add("Remove upstream's webhooks, which refuse all requests once it has stopped", t.webhooks, t.removeWebhooks)
	// This precedes the stop, since a Keelson that was applied by hand begins as soon as upstream is gone.
	if len(t.reasons) > 0 {
		p.Steps = append(p.Steps, steps.Step{What: "Edit the HyperConverged", Details: t.reasons, Do: t.editHyperConverged})
	}
	p.add("Stop upstream's HCO and SSP", t.operators, func(ctx context.Context) error { return t.remove(ctx, t.operators, isKeelsons) })
	// This precedes the removal of the leftovers, some of which own an extra.
	if keeping {
		p.Steps = append(p.Steps, steps.Step{What: "Keep until an uninstall what Keelson does not manage", Details: t.extras.names(), Do: t.keepExtras})
	}
	p.add("Remove what only they have used", t.leftovers, func(ctx context.Context) error { return t.remove(ctx, t.leftovers, isKeelsons) })
	if installing {
		p.Steps = append(p.Steps, steps.Step{What: "Install Keelson", Details: t.describeInstall(), Do: t.install})
	}
	p.Steps = append(p.Steps, steps.Step{What: "Wait until Keelson manages the stack", Do: t.awaitKeelson})
	t.addWarnings(&p)
	return p
}

// movesRegistry reports whether an operator that is installed has its image elsewhere than the user now says.
func (t *takeover) movesRegistry() bool {
	return t.Registry != "" && slices.ContainsFunc(t.inTheirPlace.ofKind(upstream.DeploymentKind), func(present *unstructured.Unstructured) bool {
		return imageref.Registry(imageOf(present)) != imageref.Registry(imageOf(t.manifests.find(present)))
	})
}

func (t *takeover) addWarnings(p *Plan) {
	for _, restart := range t.restarts {
		p.warn("pods will restart: %s", restart)
	}
	for _, obj := range slices.Concat(t.olm.subscriptions, t.operators.where(func(obj *unstructured.Unstructured) bool { return !isMadeByOLM(obj) })) {
		if tool := gitops.Tool(obj); tool != "" {
			p.warn("%s has applied %s, and would bring upstream back: suspend it first", tool, nameOf(obj))
			break
		}
	}
	if tool := gitops.Tool(t.hc); tool != "" && len(t.reasons) > 0 {
		p.warn("%s applies the HyperConverged: make the same edit in Git", tool)
	}
	if len(t.olm.csvs) > 0 {
		p.warn("OLM will no longer upgrade virt-operator, CDI and the other operators of the CSV, nor renew their certificates")
	}
}

func (t *takeover) describeInstall() (details []string) {
	for _, deployment := range t.manifests.ofKind(upstream.DeploymentKind) {
		details = append(details, imageOf(deployment))
	}
	if hasV1(t.manifests.find(t.crd)) {
		details = append(details, "with "+stored.KindV1.GroupVersion().String()+" on")
	}
	return details
}
