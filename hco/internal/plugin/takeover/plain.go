package takeover

import (
	"cmp"
	"fmt"
	"reflect"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/model/derive"
	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/shared/kube"
)

// Plain is the takeover of resources that someone has written by hand, in a cluster with no HyperConverged.
type Plain struct {
	Run
	// HyperConverged renders the specs that those have. It is nil if an earlier run has made it.
	HyperConverged *unstructured.Unstructured

	// resources are as they were when the plan was made.
	resources plan.Inventory
	// installs is false if Keelson was there before.
	installs bool
}

var networkAddonsCRD = plan.Identity(kube.CRD, "", component.Named(networkaddons.Kind).CRD)

// Renderer observes what HCO would render from, once some resources have been handed over.
type Renderer func(hc stored.HyperConverged, offered plan.Inventory) (cluster.Rendering, error)

// IsPlain reports whether the cluster of a snapshot of [Query] is one for [NewPlain].
func IsPlain(s cluster.Snapshot) bool {
	b, _ := backupIn(s) // Both takeovers refuse one that cannot be read.
	if s.HyperConverged != nil {
		return b.Plain
	}
	hasStrays := len(plan.Inventory(s.Objects).OfKind(stored.Kind, stored.KindV1)) > 0
	return (b.Plain || !b.exists()) && !hasStrays && len(handWritten(s).Except(isOptional)) > 0
}

// handWritten returns the resources that a plain takeover is about, and that are not HCO's yet.
func handWritten(s cluster.Snapshot) (resources plan.Inventory) {
	for _, kind := range derive.Kinds {
		if found := s.Resources[kind]; found.Ours == nil {
			resources = append(resources, found.Foreign...)
		}
	}
	return resources
}

func isOptional(resource *unstructured.Unstructured) bool {
	return component.Named(resource.GetKind()).IsOptional()
}

// NewPlain refuses whatever would change a setting.
func NewPlain(s cluster.Snapshot, o Options, render Renderer) (*Plain, error) {
	b, err := backupIn(s)
	if err != nil {
		return nil, err
	}
	p := &Plain{Run: Run{options: o, namespace: s.Namespace}, resources: handWritten(s)}
	if o.LeaveNetworkAddons || s.HyperConverged != nil {
		p.resources = p.resources.Except(func(obj *unstructured.Unstructured) bool {
			return obj.GetKind() == networkaddons.Kind && !b.Components.Has(obj)
		})
	}
	p.installs = b.OwnsKeelson || !b.exists() && s.Operators[cluster.HCO].State == cluster.NotFound
	if err := cmp.Or(p.check(s, b), p.chooseManifests(s)); err != nil {
		return nil, err
	}
	if s.HyperConverged != nil {
		return p, nil
	}
	return p, p.derive(s, render)
}

func (p *Plain) check(s cluster.Snapshot, b backup) error {
	lacksOverrides := s.CRD != nil && len(plan.Edit(s.CRD, admitOverrides)) > 0
	switch {
	case b.Reverted > 0:
		return errReverting
	case lacksOverrides && !hasKeelsonsLabels(s.CRD):
		return plan.Refuse("the cluster has upstream's CRD %s, but no HyperConverged: remove what is left of upstream's HCO first", s.CRD.Name)
	case lacksOverrides && !p.installs:
		return plan.Refuse("the Keelson in this cluster is too old to keep all your settings: upgrade it first")
	case p.installs && !b.exists() && s.Operators[cluster.SSP].State != cluster.NotFound: // A revert would remove that too.
		return plan.Refuse("%s is installed without %s: install that in the same way, and run this again", cluster.SSP, cluster.HCO)
	case len(s.Resources["SSP"].Foreign) > 0 && s.Resources["SSP"].Ours == nil:
		return plan.Refuse("%s is yours too, and a takeover cannot keep its settings: make a HyperConverged with 'kubectl hco convert', and hand them over",
			cluster.NameOf(s.Resources["SSP"].Foreign[0]))
	case s.CDI.Overwritten().Found():
		return plan.Refuse("%s: %s", s.CDI.Overwritten().Message, s.CDI.Overwritten().Next)
	case s.CDI.Real == "" && !s.CDI.StubsCRD:
		return plan.Refuse("Keelson needs CDI, and the cluster has none: apply the cdi-operator.yaml of a release of CDI, and run this again")
	}
	for _, resource := range p.resources {
		if others := p.resources.OfKind(cluster.KindOf(resource)); len(others) > 1 {
			return plan.Refuse("the cluster has %v, and only one of them can be served: delete the other first", plan.Names(others))
		}
		if kube.Deleting(resource) {
			return plan.Refuse("%s is being deleted", cluster.NameOf(resource))
		}
	}
	return nil
}

// chooseManifests labels them as an install does, so that one can upgrade or remove them.
func (p *Plain) chooseManifests(s cluster.Snapshot) error {
	if !p.installs {
		return nil
	}
	begun := plan.As[appsv1.Deployment](s.Find(plan.Identity(kube.Deployment, s.Namespace, cluster.HCO)))
	manifests, err := install.Objects(install.Options{Namespace: s.Namespace, Registry: cmp.Or(p.options.Registry, plan.RegistryOf(begun)), V1: s.GetsV1()})
	for _, obj := range manifests {
		obj.SetLabels(labels.Merge(obj.GetLabels(), labels.Set{plan.InstalledLabel: plan.KeelsonPart}))
	}
	p.Keelson = plan.Installer{Objects: manifests, IsOwn: hasKeelsonsLabels}
	return err
}

func (p *Plain) derive(s cluster.Snapshot, render Renderer) error {
	deriver, err := derive.New()
	if err != nil {
		return err
	}
	specs := derive.Guarded(derive.SpecsOf(p.resources))
	if addons := s.Resources[networkaddons.Kind]; s.Find(networkAddonsCRD) != nil && addons.Ours == nil && len(addons.Foreign) == 0 {
		specs[networkaddons.Kind] = nil // HCO makes their resource, which must then deploy nothing.
	}
	hc, err := deriver.HyperConverged(s.Namespace, specs)
	if err != nil {
		return plan.Refuse("the settings cannot be kept: %v", err)
	}
	rendering, err := render(stored.Decode(hc), p.resources)
	if err != nil {
		return err
	}
	for _, c := range component.All {
		if err := c.CheckAge(rendering.Input); err != nil {
			return plan.Refuse("%v", err)
		}
	}
	if err := cmp.Or(deriver.Fit(hc, specs, rendering.Input), deriver.Verify(hc, specs, rendering.Input)); err != nil {
		return plan.Refuse("the settings cannot be kept: %v", err)
	}
	if p.options.ImportImages {
		derive.ImportImages(hc)
	}
	p.HyperConverged = hc
	if s.GetsV1() {
		p.HyperConverged = convert.ToV1(hc)
	}
	p.Warnings = p.warnings(rendering, specs)
	return nil
}

func (p *Plain) warnings(rendering cluster.Rendering, specs derive.Specs) (warnings []string) {
	for _, resource := range p.resources {
		if !reflect.DeepEqual(preview.Spec(resource), specs[resource.GetKind()]) {
			warnings = append(warnings, cluster.NameOf(resource)+" gets the one change: it now refuses its deletion while there are workloads")
		}
		if advice := gitops.HowToRelease(resource); advice.Found() {
			warnings = append(warnings, advice.Message+". First, "+advice.Next)
		}
	}
	for _, m := range rendering.Managed {
		if m.Live == nil && m.Peer != nil {
			warnings = append(warnings, fmt.Sprintf("the operator of %s is installed, and has no resource: HCO makes one", m.Kind))
		}
	}
	return warnings
}
