// Package install plans an install or an upgrade of the whole stack: the peers' operators, Keelson's, and the HyperConverged.
package install

import (
	"cmp"
	"context"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

// Request is what the user has asked for.
type Request struct {
	Sources
	// Registry holds Keelson's images, and PeerRegistry those of the peers. With "", what is installed keeps its own.
	Registry, PeerRegistry string
	Stub, Emulation        bool
	AllowDowngrade         bool
	// ForceConflicts lets an upgrade undo what others have changed in the operators' Deployments.
	ForceConflicts bool
	// File is nil unless the user has given a HyperConverged.
	File *manifest.File
}

// Plan is what a run will do. It is decided once, and its Steps then say what is left of that.
type Plan struct {
	// Objects are what the steps write, in their order.
	Objects plan.Inventory
	// HyperConverged is the one that will be in force.
	HyperConverged *hcov1.HyperConverged
	// Versions are what the components must report before the run is over, by kind.
	Versions map[string]string
	// KubeVirt is empty if that stays as it is.
	KubeVirt Release
	// Notes say what is left alone, and Warnings what the user may not expect.
	Notes, Warnings []string

	request Request
	options Options
	// before is the cluster as it was found.
	before state
	parts  []part
	// settings returns the step that writes the HyperConverged. It is nil if that stays as it is.
	settings func(cluster.Snapshot) plan.Step
}

// part is the manifest of Keelson or of one peer.
type part struct {
	plan.Installer
	what string
}

// NewPlan makes no request but through fetch, which it calls only for a peer that it is to install.
func NewPlan(s cluster.Snapshot, r Request, fetch func(*Peer) (Manifest, error)) (_ *Plan, err error) {
	p := &Plan{request: r, before: stateOf(s), Versions: map[string]string{}}
	if p.options, err = p.before.keelsonOptions(r, manager.Version()); err != nil {
		return nil, err
	}
	for _, peer := range Peers {
		if err := p.addPeer(peer, fetch); err != nil {
			return nil, err
		}
	}
	if err := p.addKeelson(); err != nil {
		return nil, err
	}
	return p, p.addHyperConverged()
}

func (p *Plan) addPeer(peer *Peer, fetch func(*Peer) (Manifest, error)) error {
	found := peer.stateIn(p.before.Snapshot)
	if found.inTheWay != nil { // HCO would only report that, after everything else has been installed.
		return plan.Refuse("%s", component.Named(peer.Kind).InTheWay(kube.Name(peer.Kind, found.inTheWay)).Message)
	}
	if peer == CDI && p.options.Stub {
		return nil
	}
	var installed string
	if found.operator != nil {
		installed = peer.version(found.operator)
		p.Versions[peer.Kind] = installed // An interrupted run may have left its rollout unfinished.
	}
	why, err := peer.whyKept(found, *p.request.Choices[peer], p.request.PeerRegistry)
	if err != nil {
		return err
	}
	if why != "" {
		p.Notes = append(p.Notes, why)
		return nil
	}

	m, err := fetch(peer)
	if err != nil {
		return err
	}
	wanted := peer.version(m.operator)
	// The two differ while a rollout is unfinished, or after the Deployment was deleted.
	if err := cmp.Or(peer.CheckUpgrade(installed, wanted), peer.CheckUpgrade(found.running, wanted)); err != nil {
		return err
	}
	p.adapt(m, found)
	objects, err := m.objects()
	p.Versions[peer.Kind] = wanted
	if peer == KubeVirt {
		p.KubeVirt = Release{Version: wanted, Images: m.Images()}
	}
	p.addPart(peer.Name(), describe(peer.deployment, installed, wanted), objects, isMarked)
	return err
}

// adapt fits a peer's manifest to the cluster's nodes and registry.
func (p *Plan) adapt(m Manifest, found peerState) {
	lacksControlPlane := p.before.Nodes.Nodes > 0 && p.before.Nodes.ControlPlaneNodes == 0
	if lacksControlPlane && m.needsControlPlane() {
		m.operator.Spec.Template.Spec.Affinity.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution = nil
		p.Notes = append(p.Notes, m.peer.deployment+" may run on any node, since the cluster has no control-plane node")
	}
	registry := p.request.PeerRegistry
	if plan.RegistryOf(m.operator) == peerRegistry {
		registry = cmp.Or(registry, plan.RegistryOf(found.operator))
	}
	if registry != "" {
		m.moveTo(registry)
	}
}

func (p *Plan) addKeelson() error {
	objects, err := Objects(p.options)
	what := describe("Keelson", p.before.keelsonVersion(), manager.Version())
	if p.options.Stub {
		what += ", with the CDI stub, which moves no data"
	}
	p.addPart(keelsonName, what, append(plan.Named(kube.Namespace, "", p.options.Namespace), objects...), isKeelsons)
	return err
}

func (p *Plan) addPart(name, what string, objects plan.Inventory, isOwn func(metav1.Object) bool) {
	for _, obj := range objects {
		if !plan.Is(obj, kube.Namespace) { // Others may use the namespace too, so it is never ours to delete.
			obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{Label: name}))
		}
	}
	p.parts = append(p.parts, part{plan.Installer{Objects: objects, IsOwn: isOwn}, what})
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

// Check refuses, before the first write, what would stop a run halfway or undo someone's edit. It completes Objects.
func (p *Plan) Check(ctx context.Context, c *cluster.Client) error {
	s := p.before.Snapshot
	var operators plan.Inventory
	for _, each := range p.parts {
		if err := s.Read(ctx, c, each.Objects.Read()); err != nil {
			return err
		}
		selected, err := each.Select(s)
		if err == nil && !p.request.ForceConflicts {
			err = each.CheckConflicts(ctx, c, s)
		}
		if err != nil {
			return err
		}
		operators = append(operators, selected...)
	}
	p.Objects = append(operators, p.Objects...)
	return nil
}
