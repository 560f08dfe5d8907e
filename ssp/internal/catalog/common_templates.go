package catalog

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
	"keelson.dev/ssp/internal/templates"
)

// +kubebuilder:rbac:groups=template.openshift.io,resources=templates,verbs=get;list;watch;create;patch;delete
// +kubebuilder:rbac:groups="",resources=namespaces,verbs=get;list;watch

// commonTemplates are the bundle of VM templates, and what earlier bundles have left.
var commonTemplates = operand.Operand{
	Name:  "common templates",
	Owns:  []*operand.Kind{operand.Template},
	Needs: []*operand.Kind{operand.Template},
	App:   operand.App{Name: "common-templates", Component: "templating"},
	Reads: func(in operand.Input) []operand.Ref {
		return []operand.Ref{operand.Namespace.Ref("", in.SSP.Spec.CommonTemplates.Namespace)}
	},
	Lists:  listBaseTemplates,
	Decide: planCommonTemplates,
}

var bundleVersion = version.MustParseGeneric(templates.Version)

// listBaseTemplates leaves out those with our label, which are observed only if they are proven.
func listBaseTemplates(in operand.Input) []operand.Listing {
	unlabelled, _ := labels.NewRequirement(ownership.OwnerLabel, selection.NotEquals, []string{operand.Owner.Operator}) // The arguments are constant.
	return []operand.Listing{{
		Kind:       operand.Template,
		Namespace:  in.SSP.Spec.CommonTemplates.Namespace,
		Selector:   labels.SelectorFromSet(labels.Set{templates.LabelType: templates.TypeBase}).Add(*unlabelled),
		FollowsAll: true,
	}}
}

func planCommonTemplates(in operand.Input, observed operand.Observed) operand.Plan {
	options := bundleOptions(in)
	bundle := templates.Bundle(options)
	if len(bundle) == 0 {
		return operand.Plan{
			Off:    fmt.Sprintf("there are no templates for architecture %q", operand.DefaultArchitecture(in)),
			Spared: observed.Ours(operand.Template),
		}
	}

	var plan operand.Plan
	switch namespace := operand.Namespace.Ref("", options.Namespace); {
	case !observed.Exists(namespace):
		plan.Off = fmt.Sprintf("namespace %s does not exist", namespace.Name)
	case observed.IsTerminating(namespace):
		plan.Off = fmt.Sprintf("namespace %s is being deleted", namespace.Name)
	}

	others, isComplete := maps.Clone(observed), plan.Off == ""
	for _, template := range bundle {
		ref := operand.Template.RefTo(template.Head)
		isComplete = isComplete && observed.Exists(ref)
		delete(others, ref)
		addTemplate(&plan, wantBundled(template, observed))
	}
	maps.DeleteFunc(others, func(ref operand.Ref, _ client.Object) bool { return ref.Kind != operand.Template })
	for _, ref := range slices.SortedFunc(maps.Keys(others), operand.Ref.Compare) {
		if ref.Namespace != options.Namespace && !isComplete { // The new namespace must work before the old one is emptied.
			plan.Spared = append(plan.Spared, ref)
			continue
		}
		addUnbundled(&plan, ref, in.Proves(operand.Template, observed[ref]), options, observed)
	}
	return plan
}

func bundleOptions(in operand.Input) templates.Options {
	options := templates.Options{Namespace: in.SSP.Spec.CommonTemplates.Namespace, Architectures: []string{operand.DefaultArchitecture(in)}}
	if several := operand.ImageArchitectures(in); len(several) > 0 {
		options.Architectures, options.ImagePerArchitecture = several, true
	}
	return options
}

// addTemplate only names the template while nothing can be written, which keeps it in the Footprint.
func addTemplate(p *operand.Plan, want operand.Want) {
	if p.Off != "" {
		p.Spared = append(p.Spared, want.Ref())
	} else {
		p.Wants = append(p.Wants, want)
	}
}

// addUnbundled decides on a template that is not wanted where it is. One that it leaves out is pruned, if it is proven ours.
func addUnbundled(p *operand.Plan, ref operand.Ref, isProven bool, options templates.Options, observed operand.Observed) {
	obj := observed[ref]
	arch, hasArch := observed.Label(ref, sspv1.LabelArchitecture)
	archIsAbsent := hasArch && !slices.Contains(options.Architectures, arch)

	switch origin := originOf(obj); {
	case origin == fromUser, !isProven && origin != fromOlderBundle:
		p.Spared = append(p.Spared, ref)
	case ref.Namespace != options.Namespace:
	case origin == fromNewerBundle:
		p.Spared = append(p.Spared, ref)
	case origin == fromOlderBundle && (!archIsAbsent || !isProven):
		addTemplate(p, wantDeprecated(ref, observed))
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

func wantBundled(template templates.Template, observed operand.Observed) operand.Want {
	obj := template.Head
	// A Template's top-level labels go on the objects that are made from it.
	intent := apply.Intent{Object: obj, Whole: []string{"objects", "parameters", "labels"}}
	for _, key := range []string{templates.LabelDefault, templates.Deprecated} {
		if _, wanted := obj.GetLabels()[key]; !wanted {
			intent.RemovedLabels = append(intent.RemovedLabels, key)
		}
	}
	if ref := operand.Template.RefTo(obj); observed.IsForeign(ref) && originOf(observed[ref]) == fromOlderBundle {
		intent.Adopt, intent.IfVersion = true, observed.Version(ref)
	}
	return operand.Want{Kind: operand.Template, Intent: intent, Body: template.Body, FromResourceAlone: true}
}

// wantDeprecated hides a template from searches, and keeps it for the VMs that name it. We no longer
// know what it should hold, and it may be a user's copy, so we neither claim it nor ever make it again.
func wantDeprecated(ref operand.Ref, observed operand.Observed) operand.Want {
	obj := &unstructured.Unstructured{}
	obj.SetGroupVersionKind(operand.Template.GroupVersionKind)
	obj.SetNamespace(ref.Namespace)
	obj.SetName(ref.Name)
	obj.SetLabels(map[string]string{templates.Deprecated: "true"})
	obj.SetAnnotations(map[string]string{templates.Deprecated: "true"})

	searchLabels := slices.DeleteFunc(slices.Sorted(maps.Keys(observed[ref].GetLabels())), func(key string) bool { return !templates.IsSearchLabel(key) })
	return operand.Want{Kind: operand.Template, Intent: apply.Intent{Object: obj, NotOwned: true, RemovedLabels: searchLabels, IfVersion: observed.Version(ref)}}
}
