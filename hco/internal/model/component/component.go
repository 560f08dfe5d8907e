// Package component lists the resources that a HyperConverged is made of, and puts each together from its
// rendered spec, the user's patch and override, and our marks. Nothing here uses a client, a clock or the environment.
//
// To add a component, render its spec in a package under render, write a file like ssp.go, and add it to All.
package component

import (
	"cmp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/goldenimages"
	"keelson.dev/hco/internal/model/override"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// All drives watching, applying, health and teardown. Its order is only that of the status.
var All = []Component{
	kubeVirt,
	cdi,
	networkAddons,
	ssp,
	migController,
	aaq,
	fileRestore,
}

// Owner is HCO as the writer of the components.
var Owner = ownership.Owner{
	Operator:         "hco-operator",
	FieldManager:     "hco-operator",
	Parent:           hcov1.GroupVersion.WithKind("HyperConverged").GroupKind(),
	UpstreamLabels:   map[string]string{hcov1.LabelApp: hcov1.Name, ownership.ManagedByLabel: "hco-operator"},
	UpstreamManagers: []string{"hyperconverged-cluster-operator"},
}

// Component is one child resource of a HyperConverged, which another operator serves.
type Component struct {
	schema.GroupVersionKind
	CRD        string
	Name       string
	Namespaced bool
	// Role is the value of its app.kubernetes.io/component label.
	Role string

	// Peer is set if another project ships the component, or may.
	Peer *Peer
	// Operator names Keelson's own operator for it, if there is one.
	Operator string
	// BesideVirtOperator puts it in the namespace of virt-operator, which serves no other.
	BesideVirtOperator bool
	// Required makes a missing CRD a failure. Otherwise the component is just not installed.
	Required bool
	// Enabled, if set, makes it optional. It is deleted while this is false.
	Enabled func(hcov1.HyperConvergedSpec) bool
	// OmitIfAbsent keeps it out of the status, the metrics and the plugin's notes in a cluster that has never had it.
	OmitIfAbsent bool
	// GuardsWorkloads is set if its spec has an uninstallStrategy.
	GuardsWorkloads bool
	// TakesPause is set if its operator stops its own repairs for a resource from WithPause.
	TakesPause bool
	// ReportsGeneration is set if its status has an observedGeneration.
	ReportsGeneration bool
	// VersionField is the status field that reports its version, and VersionEnv the variable that says
	// which one HCO expects.
	VersionField, VersionEnv string

	// OverrideField names its entry in the HyperConverged's spec.overrides.
	OverrideField string
	// Gates says where its spec lists feature gates, if it does.
	Gates override.Gates
	// Lint, if set, says why a spec that the user has changed cannot work, although its schema admits it.
	Lint func(spec map[string]any) []string

	// PatchAnnotation on the HyperConverged holds a JSON patch for it. A patch may add below the fields
	// in AlwaysPatchable although we leave them out, because upstream writes them as {}.
	PatchAnnotation string
	AlwaysPatchable []string

	// FieldsWithQuantities names the fields of the HyperConverged's spec that feed it and hold quantities, of which the
	// schema admits some that cannot be decoded. A bad field that no component names holds them all back.
	FieldsWithQuantities []string

	// TLSField is the path in its spec at which the TLS profile lands.
	TLSField []string

	// Spec returns a pointer to the wanted spec, which is of no use if anything is wrong with the input.
	Spec func(settings.Input) (any, field.ErrorList)
	// AfterPatch, if set, fits the spec to the cluster. It comes last, so that a patch which is valid
	// in one cluster is valid in all.
	AfterPatch func(spec map[string]any, in settings.Input)
	// Warn, if set, adds to ClusterWarnings.
	Warn func(settings.Input) []string
	// Annotations, if set, returns the wanted annotations.
	Annotations func(settings.Input) map[string]string
}

// WithPreviousValues adds to the input what only the existing components remember.
func WithPreviousValues(in settings.Input, existing []*unstructured.Unstructured) settings.Input {
	in.Schedule, in.LastArchitectures = goldenimages.Schedule(in.HyperConverged, existing), goldenimages.LastArchitectures(existing)
	in.Existing = map[string]*unstructured.Unstructured{}
	for _, obj := range existing {
		in.Existing[obj.GetKind()] = obj
	}
	return in
}

// Key returns the usual place of the component's resource, for a HyperConverged in the given namespace.
func (c Component) Key(namespace string) types.NamespacedName {
	if !c.Namespaced {
		namespace = ""
	}
	return types.NamespacedName{Namespace: namespace, Name: c.Name}
}

// APIKind returns the component's kind.
func (c Component) APIKind() kube.Kind { return kube.KindOf(c.GroupVersionKind) }

// Empty returns an object of the component's kind, to read into or to watch.
func (c Component) Empty() *unstructured.Unstructured { return c.APIKind().Empty() }

// LastSeen returns the reference to the component's resource in the HyperConverged's status, which is its inventory.
func (c Component) LastSeen(hc *hcov1.HyperConverged) (ref corev1.ObjectReference, listed bool) {
	i := slices.IndexFunc(hc.Status.RelatedObjects, func(ref corev1.ObjectReference) bool { return ref.Kind == c.Kind })
	if i < 0 {
		return corev1.ObjectReference{}, false
	}
	return hc.Status.RelatedObjects[i], true
}

// Render returns the component's resource as the input calls for it.
func (c Component) Render(in settings.Input) (*unstructured.Unstructured, error) {
	spec, problems := c.renderSpec(in)
	if len(problems) > 0 {
		return nil, problems.ToAggregate()
	}
	in.Schemas[c.Kind].Prune(spec)
	spec = c.keepSpelling(spec, in)
	if c.GuardsWorkloads && in.DeletionTimestamp != nil {
		spec["uninstallStrategy"] = string(settings.ComponentStrategy(in)) // Nothing overrides the strategy of an uninstall.
	}
	obj := c.Empty()
	obj.Object["spec"] = spec
	obj.SetName(c.Name)
	obj.SetNamespace(c.Key(cmp.Or(in.Homes[c.Kind], in.Namespace)).Namespace)
	if c.BesideVirtOperator && in.VirtOperator.Namespace != "" {
		obj.SetNamespace(in.VirtOperator.Namespace)
	}
	if c.Annotations != nil {
		obj.SetAnnotations(c.Annotations(in))
	}
	obj.SetLabels(c.labels(in))
	Owner.Mark(obj, in)
	return obj, nil
}

// RenderOver is Render for a component that may exist already. An adopted resource keeps its name.
func (c Component) RenderOver(existing *unstructured.Unstructured, in settings.Input) (*unstructured.Unstructured, error) {
	wanted, err := c.Render(in)
	if err != nil {
		return nil, err
	}
	if existing != nil {
		wanted.SetNamespace(existing.GetNamespace())
		wanted.SetName(existing.GetName())
	}
	if c.Enabled != nil {
		ownership.Stamp(c.Kind, wanted) // Its deletion will need proof, also after a restore that has lost the inventory.
	}
	return wanted, nil
}

func (c Component) renderSpec(in settings.Input) (map[string]any, field.ErrorList) {
	typed, problems := c.Spec(in.WithClusterTLS())
	problems = slices.Concat(c.undecodable(in), problems)
	if len(problems) > 0 {
		return nil, problems
	}
	spec, problems := c.customized(typed, in)
	if len(problems) > 0 {
		return nil, problems
	}
	c.keepTLS(spec, in)
	if c.AfterPatch != nil {
		c.AfterPatch(spec, in)
	}
	return spec, c.applyOverride(spec, in) // AfterPatch has seen the override, but it has the last word.
}

func (c Component) undecodable(in settings.Input) field.ErrorList {
	return slices.DeleteFunc(slices.Clone(in.Undecodable), func(problem *field.Error) bool {
		feeds := func(c Component) bool {
			return slices.Contains(c.FieldsWithQuantities, strings.TrimPrefix(problem.Field, "spec."))
		}
		return !feeds(c) && slices.ContainsFunc(All, feeds)
	})
}

// labels leaves a peer that its user has handed over with the app labels that it has, since CDI and the network add-ons copy those into their pods.
func (c Component) labels(in settings.Input) map[string]string {
	wanted, existing := appLabels(c.Role, c.versionLabel(in)), in.ExistingOrEmpty(c.Kind)
	if c.Peer == nil || existing.GetAnnotations()[ownership.AdoptAnnotation] != "true" {
		return wanted
	}
	for key := range wanted {
		value, has := existing.GetLabels()[key]
		if has {
			wanted[key] = value
		} else {
			delete(wanted, key)
		}
	}
	return wanted
}

func appLabels(role, version string) map[string]string {
	labels := map[string]string{
		hcov1.LabelApp:           hcov1.Name,
		ownership.ManagedByLabel: Owner.Operator,
		ownership.PartOfLabel:    settings.ProductName,
		ownership.ComponentLabel: role,
	}
	if version != "" {
		labels[ownership.VersionLabel] = version
	}
	return labels
}

// Intent claims the whole spec of a rendered component, so that fields added by hand are removed. It ends the component's pause.
func Intent(rendered *unstructured.Unstructured) apply.Intent {
	return apply.Intent{
		Object: rendered, Whole: []string{"spec"}, RemovedAnnotations: []string{sspv1.AnnotationPausedUntil},
		Normalize: func(content map[string]any) {
			dropEmpty("spec", content["spec"], IsMeaninglessIfEmpty)
		},
	}
}

// WorkloadsBlockDeletion reports whether a request to delete the HyperConverged must be refused while workloads exist.
func WorkloadsBlockDeletion(hc *hcov1.HyperConverged) bool {
	return settings.UninstallStrategy(hc.Spec) != api.RemoveWorkloads && hc.Annotations[hcov1.AnnotationAbandonUninstall] != "true"
}
