package install

import (
	"cmp"
	"context"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/steps"
	"keelson.dev/shared/manager"
)

// Request is what the user has asked for.
type Request struct {
	Sources
	Namespace string
	// Registry holds Keelson's images, and PeerRegistry those of the peers. With "", what is installed keeps its own.
	Registry, PeerRegistry string
	Stub, Emulation        bool
	AllowDowngrade         bool
	// ForceConflicts lets an upgrade undo what others have changed in the operators' Deployments.
	ForceConflicts bool
	// File is nil unless the user has given a HyperConverged.
	File *manifest.File
}

// Plan is what a run will do.
type Plan struct {
	Steps []steps.Step
	// Objects are what the steps write, in their order.
	Objects []*unstructured.Unstructured
	// HyperConverged is the one that will be in force.
	HyperConverged *hcov1.HyperConverged
	// Versions are what the components must report before the run is over, by kind.
	Versions map[string]string
	// Notes say what is left alone, and Warnings what the user may not expect.
	Notes, Warnings []string
}

type planner struct {
	Request
	state
	client client.Client
	plan   Plan
}

// NewPlan changes nothing. Its error may be a [steps.Refusal] or a [SourceError].
func NewPlan(ctx context.Context, c client.Client, r Request) (Plan, error) {
	s, err := observe(ctx, c, r.Namespace)
	if err != nil {
		return Plan{}, err
	}
	options, err := s.keelsonOptions(r, manager.Version())
	if err != nil {
		return Plan{}, err
	}
	p := &planner{Request: r, state: s, client: c, plan: Plan{Versions: map[string]string{}}}
	for _, peer := range Peers {
		if err := peer.checkResource(s.peers[peer]); err != nil {
			return Plan{}, err
		}
		if peer == CDI && options.Stub {
			continue
		}
		if err := p.addPeer(ctx, peer); err != nil {
			return Plan{}, err
		}
	}
	if err := p.addKeelson(ctx, options); err != nil {
		return Plan{}, err
	}
	p.addWait(options)
	if err := p.addHyperConverged(options.V1); err != nil {
		return Plan{}, err
	}
	err = p.addHandOvers(ctx)
	return p.plan, err
}

func (p *planner) addPeer(ctx context.Context, peer *Peer) error {
	found := p.peers[peer]
	var installed string
	if found.operator != nil {
		installed = peer.version(found.operator)
		p.plan.Versions[peer.Kind] = installed // An interrupted run may have left its rollout unfinished.
	}
	switch why, err := peer.whyKept(found, *p.Choices[peer], p.PeerRegistry); {
	case err != nil:
		return err
	case why != "":
		p.plan.Notes = append(p.plan.Notes, why)
		return nil
	}

	m, err := p.Fetch(ctx, peer)
	if err != nil {
		return err
	}
	wanted := peer.version(m.operator)
	// The two differ while a rollout is unfinished, or after the Deployment was deleted.
	if err := cmp.Or(peer.checkUpgrade(installed, wanted), peer.checkUpgrade(found.running, wanted)); err != nil {
		return err
	}
	if p.nodes.Nodes > 0 && p.nodes.ControlPlaneNodes == 0 && m.leaveControlPlane() {
		p.plan.Notes = append(p.plan.Notes, peer.deployment+" may run on any node, since the cluster has no control-plane node")
	}
	registry := p.PeerRegistry
	if found.operator != nil && registryOf(m.operator) == peerRegistry {
		registry = cmp.Or(registry, registryOf(found.operator))
	}
	if registry != "" {
		m.moveTo(registry)
	}
	objects, err := m.objects()
	if err != nil {
		return err
	}
	p.plan.Versions[peer.Kind] = wanted
	return p.addPart(ctx, part{name: peer.Name(), what: describe(peer.deployment, installed, wanted), objects: objects, mayReplace: isMarked})
}

func (p *planner) addKeelson(ctx context.Context, o Options) error {
	objects, err := Objects(o)
	if err != nil {
		return err
	}
	what := describe("Keelson", p.keelsonVersion(), manager.Version())
	if o.Stub {
		what += ", with the CDI stub, which moves no data"
	}
	objects = append([]*unstructured.Unstructured{namespaceNamed(o.Namespace)}, objects...)
	return p.addPart(ctx, part{name: keelsonName, what: what, objects: objects, mayReplace: isKeelsons})
}

func describe(name, installed, wanted string) string {
	switch installed {
	case "":
		return fmt.Sprintf("Install %s %s", name, wanted)
	case wanted:
		return fmt.Sprintf("Apply %s %s again", name, wanted)
	}
	return fmt.Sprintf("Move %s from %s to %s", name, installed, wanted)
}

// addWait names the cause if a pod cannot start, which is most often an image that cannot be pulled.
func (p *planner) addWait(o Options) {
	applied := p.plan.Objects
	p.plan.Steps = append(p.plan.Steps, steps.Step{What: "Wait for the operators", Do: func(ctx context.Context) error {
		running, err := operators.Observe(ctx, p.client, o.Namespace)
		if err != nil {
			return err
		}
		for _, name := range o.operators() {
			if running[name].State != operators.Running {
				return fmt.Errorf("%s is not running: %s", name, running[name].Why)
			}
		}
		for _, peer := range Peers {
			switch found, err := peer.find(ctx, p.client); {
			case err != nil:
				return err
			case found != nil && found.State != operators.Running:
				return fmt.Errorf("%s is not running: %s", found.Deployment, found.Why)
			}
		}
		return awaitRollouts(ctx, p.client, applied)
	}})
}
