package operand

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/templates"
)

// +kubebuilder:rbac:groups=template.openshift.io,resources=templates,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch

// commonTemplates are the bundle of VM templates, and what earlier bundles have left.
var commonTemplates = Operand{
	Owns:    []*Kind{Template},
	Follows: []Subscription{{Kind: Namespace}},
	Needs:   []*Kind{Template},
	app:     app{name: "common-templates", component: "templating"},
	reads:   func(in Input) []Ref { return []Ref{Namespace.Ref("", in.SSP.Spec.CommonTemplates.Namespace)} },
	lists:   listBaseTemplates,
	decide:  planCommonTemplates,
}

var bundleVersion = version.MustParseGeneric(templates.Version)

func listBaseTemplates(in Input) []Listing {
	return []Listing{{
		Kind:      Template,
		Namespace: in.SSP.Spec.CommonTemplates.Namespace,
		Labels:    map[string]string{templates.LabelType: templates.TypeBase},
	}}
}

func planCommonTemplates(in Input, observed Observed) Plan {
	options := bundleOptions(in)
	bundle := templates.Bundle(options)
	if len(bundle) == 0 {
		return Plan{
			Off:    fmt.Sprintf("there are no templates for architecture %q", architecture(in)),
			Spared: observed.Ours(Template),
		}
	}

	var plan Plan
	switch namespace := Namespace.Ref("", options.Namespace); {
	case !observed.exists(namespace):
		plan.Off = fmt.Sprintf("namespace %s does not exist", namespace.Name)
	case observed.isTerminating(namespace):
		plan.Off = fmt.Sprintf("namespace %s is being deleted", namespace.Name)
	}

	others := maps.Clone(observed)
	for _, obj := range bundle {
		delete(others, Template.refTo(obj))
		plan.addTemplate(wantBundled(obj, observed))
	}
	maps.DeleteFunc(others, func(ref Ref, _ client.Object) bool { return ref.Kind != Template })
	for _, ref := range slices.SortedFunc(maps.Keys(others), Ref.Compare) {
		plan.addUnbundled(ref, options, observed)
	}
	return plan
}

func bundleOptions(in Input) templates.Options {
	options := templates.Options{Namespace: in.SSP.Spec.CommonTemplates.Namespace, Architectures: []string{architecture(in)}}
	if several := imageArchitectures(in); len(several) > 0 {
		options.Architectures, options.ImagePerArchitecture = several, true
	}
	return options
}

// addTemplate only names the template while nothing can be written, which keeps it in the Footprint.
func (p *Plan) addTemplate(want Want) {
	if p.Off != "" {
		p.Spared = append(p.Spared, want.Ref())
	} else {
		p.Wants = append(p.Wants, want)
	}
}

// addUnbundled decides on a template that is not wanted where it is. One of ours that it leaves out is pruned.
func (p *Plan) addUnbundled(ref Ref, options templates.Options, observed Observed) {
	obj := observed[ref]
	arch, hasArch := observed.label(ref, sspv1.LabelArchitecture)
	archIsAbsent := hasArch && !slices.Contains(options.Architectures, arch)

	switch origin := originOf(obj); {
	case origin == fromUser:
		p.Spared = append(p.Spared, ref) // A copy of one of ours bears our marks.
	case ref.Namespace != options.Namespace:
	case origin == fromNewerBundle:
		p.Spared = append(p.Spared, ref)
	case origin == fromOlderBundle && (!archIsAbsent || !observed.isOurs(ref)): // Only what is adopted can be pruned.
		p.addTemplate(wantDeprecated(ref, observed))
	}
}

type templateOrigin int

const (
	fromUser templateOrigin = iota
	fromOlderBundle
	fromThisBundle
	fromNewerBundle
)

func originOf(obj client.Object) templateOrigin {
	labelled, err := version.ParseGeneric(obj.GetLabels()[templates.LabelVersion])
	switch {
	case err != nil || ownership.IsCopy(obj) || obj.GetLabels()[templates.LabelType] != templates.TypeBase:
		return fromUser
	case labelled.LessThan(bundleVersion):
		return fromOlderBundle
	case labelled.GreaterThan(bundleVersion):
		return fromNewerBundle
	case templates.Has(obj.GetName()):
		return fromThisBundle
	}
	return fromUser
}

func wantBundled(obj *unstructured.Unstructured, observed Observed) Want {
	// A Template's top-level labels go on the objects that are made from it.
	intent := apply.Intent{Object: obj, Whole: []string{"objects", "parameters", "labels"}}
	for _, key := range []string{templates.LabelDefault, templates.Deprecated} {
		if _, wanted := obj.GetLabels()[key]; !wanted {
			intent.RemovedLabels = append(intent.RemovedLabels, key)
		}
	}
	if ref := Template.refTo(obj); observed.isForeign(ref) && originOf(observed[ref]) == fromOlderBundle {
		intent.Adopt, intent.IfVersion = true, observed.version(ref)
	}
	return Want{Kind: Template, Intent: intent}
}

// wantDeprecated hides a template from searches, and keeps it for the VMs that name it. We no longer
// know what it should hold, so we write as a guest, and never make it again.
func wantDeprecated(ref Ref, observed Observed) Want {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(Template.GVK())
	obj.SetNamespace(ref.Namespace)
	obj.SetName(ref.Name)
	obj.SetLabels(map[string]string{templates.Deprecated: "true"})
	obj.SetAnnotations(map[string]string{templates.Deprecated: "true"})

	searchLabels := slices.DeleteFunc(slices.Sorted(maps.Keys(observed[ref].GetLabels())), func(key string) bool { return !templates.IsSearchLabel(key) })
	return Want{Kind: Template, Intent: apply.Intent{Object: obj, Guest: true, RemovedLabels: searchLabels, IfVersion: observed.version(ref)}}
}
