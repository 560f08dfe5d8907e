// Package install plans an install or an upgrade of the whole stack: the peers' operators, Keelson's, and the HyperConverged.
package install

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/peers"
)

// Request is what the user has asked for.
type Request struct {
	Sources
	// Registry holds Keelson's images, and PeerRegistry those of the peers. With "", what is installed keeps its own.
	Registry, PeerRegistry string
	Stub, Emulation        bool
	NetworkAddons          bool
	AllowDowngrade         bool
	// ForceConflicts lets an upgrade undo what others have changed in the operators' Deployments.
	ForceConflicts bool
	// File is nil unless the user has given a HyperConverged.
	File *manifest.File
}

// Wants reports whether the user's flags call for a peer.
func (r Request) Wants(p *Peer) bool {
	switch p {
	case CDI:
		return !r.Stub
	case NetworkAddons:
		return r.NetworkAddons || r.IsChosen(p)
	}
	return true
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
	site   Site
	// peers are those that the run installs, or relies on.
	peers []*Peer
	parts []part
	// settings returns the step that writes the HyperConverged. It is nil if that stays as it is.
	settings func(cluster.Snapshot) plan.Step
}

// part is the manifest of Keelson or of one peer.
type part struct {
	plan.Installer
	what string
}

// Fetcher returns the manifest of a peer that the user has chosen, or else that of the release.
type Fetcher func(p *Peer, release string) (peers.Manifest, error)

// NewPlan makes no request but through fetch, which it calls only for a peer that it is to install.
func NewPlan(s cluster.Snapshot, kubernetes string, r Request, fetch Fetcher) (_ *Plan, err error) {
	p := &Plan{request: r, before: stateOf(s), site: Site{kubernetes, storageClasses(s)}, Versions: map[string]string{}}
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

func (p *Plan) addPeer(peer *Peer, fetch Fetcher) error {
	found := peer.stateIn(p.before.Snapshot)
	if peer == NetworkAddons && !p.request.Wants(peer) && found.operator == nil { // Once installed, they are upgraded too.
		return nil
	}
	if found.inTheWay != nil && component.Named(peer.Kind).IsOptional() { // It stays the user's, so the run waits for no version of it.
		defer delete(p.Versions, peer.Kind)
	} else if found.inTheWay != nil { // HCO would only report that, after everything else has been installed.
		return plan.Refuse("%s", component.Named(peer.Kind).InTheWay(kube.Name(peer.Kind, found.inTheWay)).Message)
	}
	if peer == CDI && p.options.Stub {
		return nil
	}
	p.peers = append(p.peers, peer)
	var installed string
	if found.operator != nil {
		installed = peer.Version(found.operator)
		p.Versions[peer.Kind] = installed // An interrupted run may have left its rollout unfinished.
	}
	release := peer.Default(p.site)
	why, err := peer.whyKept(found, *p.request.Choices[peer], release, p.request.PeerRegistry)
	if err != nil {
		return err
	}
	if why != "" {
		p.Notes = append(p.Notes, why)
		return nil
	}

	if isOlder(release, installed) { // Only its registry is to change.
		release = "v" + strings.TrimPrefix(installed, "v")
	}
	m, err := fetch(peer, release)
	if err != nil {
		return err
	}
	wanted := m.Version()
	// The two differ while a rollout is unfinished, or after the Deployment was deleted.
	if err := cmp.Or(peer.CheckUpgrade(installed, wanted), peer.CheckUpgrade(found.running, wanted)); err != nil {
		return err
	}
	if why, _ := peer.Misfit(wanted, p.site); why != "" && peer != KubeVirt { // The checks are told KubeVirt's release.
		p.Warnings = append(p.Warnings, why)
	}
	p.adapt(m, found)
	objects, err := m.Objects()
	p.Versions[peer.Kind] = wanted
	if peer == KubeVirt {
		p.KubeVirt = ReleaseOf(m)
	}
	p.addPart(peer.Name, describe(peer.Deployment, installed, wanted), objects, isMarked)
	return err
}

// adapt fits a peer's manifest to the cluster's nodes and registry.
func (p *Plan) adapt(m peers.Manifest, found peerState) {
	lacksControlPlane := p.before.Nodes.Nodes > 0 && p.before.Nodes.ControlPlaneHosts == 0
	if lacksControlPlane && m.NeedsControlPlane() {
		m.PreferControlPlane()
		p.Notes = append(p.Notes, m.Peer.Deployment+" may run on any node, since the cluster has no control-plane node that admits it")
	}
	if m.Peer == peers.NetworkAddons {
		m.AllowPrivilegedPods() // Its DaemonSets are privileged, and its manifest does not say so.
	}
	registry, installedFrom := p.request.PeerRegistry, plan.RegistryOf(found.operator)
	// The network add-ons publish in several registries, so the default one is no place to move them to.
	if m.Registry() == peerRegistry && installedFrom != peerRegistry {
		registry = cmp.Or(registry, installedFrom)
	}
	if registry != "" {
		m.MoveTo(registry)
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

// HasNetworkAddons reports whether the run installs them, or has done so before.
func (p *Plan) HasNetworkAddons() bool { return slices.Contains(p.peers, NetworkAddons) }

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
