// Package operand is the framework for the parts of SSP. It does no I/O: an operand says what it must see,
// and is then a pure function of that and of the SSP resource.
package operand

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Owner marks and recognizes SSP's objects.
var Owner = sspv1.Owner

// Operand is one part of what SSP deploys.
type Operand struct {
	// Name tells it from the others.
	Name string
	// Owns lists the optional kinds of which the spec decides the objects. They are cached and watched, and deleted once no operand wants them.
	Owns []*Kind
	// Follows, if set, selects other people's objects whose changes matter to it, besides the Namespaces that the spec names.
	Follows func(Settings) []Subscription
	// Consults lists optional kinds of other operators, with an object or two each. It sees them all, unstructured.
	Consults []*Kind
	// Needs lists the optional kinds without which it is off.
	Needs []*Kind
	// Essential means that all of SSP is torn down while this operand is off.
	Essential bool
	// Prerequisite makes the operands after it wait. Otherwise they are applied side by side.
	Prerequisite bool
	// GuardsData keeps it through such a teardown. It still goes with the SSP resource.
	GuardsData bool

	// DeleteInOrder deletes its named objects from last to first, each once the one after it is gone.
	DeleteInOrder bool

	App App
	// Named, if set, returns its objects of kinds that SSP may touch only by name. Each is watched alone.
	Named func(Settings) []Ref
	// Reads, if set, names the objects that Decide must see, whoever made them, besides our own of the kinds in Owns.
	Reads func(Input) []Ref
	// Lists, if set, selects further objects that Decide must see.
	Lists  func(Input) []Listing
	Decide func(Input, Observed) Plan
}

// App holds the values of the app.kubernetes.io labels that differ between operands.
type App struct{ Name, Component string }

// DataSourcesApp is upstream's name for all that belongs to the golden images.
var DataSourcesApp = App{Name: "data-sources", Component: "templating"}

// Subscription selects the objects of a kind in one namespace, or one of them. Their metadata is cached.
type Subscription struct {
	Kind            *Kind
	Namespace, Name string
}

// Listing selects objects that an operand must see although they may lack our marks. They are followed too.
type Listing struct {
	Kind      *Kind
	Namespace string
	Selector  labels.Selector
	// FollowsAll follows the other objects of the namespace too, so that it takes no request to find a name free.
	FollowsAll bool
}

// Settings come from how the operator was built and started.
type Settings struct {
	// Architecture is assumed for the cluster if the SSP resource names none.
	Architecture string
	// Namespace is the operator's own, where it runs the validator.
	Namespace      string
	ValidatorImage string
	// ValidatorPullSecrets name Secrets in that namespace.
	ValidatorPullSecrets []string
	// FollowPod, if set, names the operator's own pod. Its image then takes the place of ValidatorImage.
	FollowPod    string
	CertLifetime time.Duration
	// ImageGracePeriod is how long a retired image stays.
	ImageGracePeriod time.Duration
}

// Input is what is asked for.
type Input struct {
	Settings
	SSP *sspv1.SSP
	// Namespaces are those that the spec names or has named.
	Namespaces []string
	Now        time.Time
}

// Proves reports whether an object is proven to be SSP's, which it must be to be deleted unless its name is wanted.
func (in Input) Proves(kind *Kind, obj client.Object) bool {
	return Owner.Proves(kind.Name(), obj, in.Namespaces)
}

// IsUninstall reports whether the SSP resource is being deleted, and will not be made again.
func (in Input) IsUninstall() bool { return kube.Deleting(in.SSP) && ownership.IsUninstall(in.SSP) }

// Plan is what an operand makes of its input.
type Plan struct {
	// Wants are applied one kind after another, in the order in which the kinds first appear.
	Wants []Want
	// Spared objects are neither applied nor pruned.
	Spared []Ref
	// Findings say what was asked for and cannot be had.
	Findings []finding.Finding
	// Off, if set, says why the operand has nothing to do. That is no fault.
	Off string
	// Recheck, if set, is how soon the plan changes with no event.
	Recheck time.Duration
}

// Want is one object as it should be.
type Want struct {
	apply.Intent
	Kind *Kind
	// Body, if set, makes all of a large, unstructured Object but its kind and metadata.
	Body func() map[string]any
	// FromResourceAlone means that nothing but the SSP resource shapes the object. It is then applied again only
	// once one of the two has changed.
	FromResourceAlone bool
	// Replaces lists the objects that must go first, because they cannot be changed into this one.
	Replaces []client.Object
	// RelabelImports means that the object is a cron that is new or has a new retention policy.
	// The imports of its image may have been labelled for another cron, or for another policy.
	RelabelImports bool
	// Image is set if only a user's template asks for the object, so that a refusal is not an outage of SSP.
	// It is the namespace and name of that template's cron.
	Image string
	// Judge, if set, finds what is wrong with the object as it is after the write.
	Judge func(client.Object) []finding.Finding
}

// Ref names the wanted object.
func (w Want) Ref() Ref { return w.Kind.RefTo(w.Object) }

// Complete returns the intent, with the Body in its object.
func (w Want) Complete() apply.Intent {
	if w.Body != nil {
		whole := &unstructured.Unstructured{Object: w.Body()}
		maps.Copy(whole.Object, w.Object.(*unstructured.Unstructured).Object)
		w.Object = whole
	}
	return w.Intent
}

// NamedObjects returns what Named does, if that is set.
func (o Operand) NamedObjects(settings Settings) []Ref {
	if o.Named == nil {
		return nil
	}
	return o.Named(settings)
}

// Plan returns what the operand wants, labelled and marked as a child of the SSP resource.
func (o Operand) Plan(in Input, observed Observed) Plan {
	appLabels := labels.Merge(ownership.Inherited(in.SSP), labels.Set{
		ownership.NameLabel:      o.App.Name,
		ownership.ComponentLabel: o.App.Component,
		ownership.ManagedByLabel: Owner.Operator,
	})
	plan := o.Decide(in, observed)
	for _, want := range plan.Wants {
		if !want.NotOwned {
			want.Object.SetLabels(labels.Merge(want.Object.GetLabels(), appLabels))
			Owner.Mark(want.Object, in.SSP)
			ownership.Stamp(want.Kind.Name(), want.Object)
		}
	}
	return plan
}

// Unwanted names those of the operand's observed objects that a plan does not claim.
func (o Operand) Unwanted(settings Settings, observed Observed, plan Plan) []Ref {
	refs := slices.DeleteFunc(o.NamedObjects(settings), func(ref Ref) bool { return !observed.IsOurs(ref) })
	for _, kind := range o.Owns {
		refs = append(refs, observed.Ours(kind)...)
	}
	return slices.DeleteFunc(refs, sets.New(plan.Claims()...).Has)
}

// Stages groups the wants by kind. Those of one kind do not depend on each other.
func (p Plan) Stages() (stages [][]Want) {
	for _, want := range p.Wants {
		i := slices.IndexFunc(stages, func(stage []Want) bool { return stage[0].Kind == want.Kind })
		if i < 0 {
			i, stages = len(stages), append(stages, nil)
		}
		stages[i] = append(stages[i], want)
	}
	return stages
}

// Claims names the objects that the plan keeps from being pruned. One that is to be replaced is among
// them: it must outlive a successor that is refused.
func (p Plan) Claims() []Ref {
	claims := slices.Clone(p.Spared)
	for _, want := range p.Wants {
		claims = append(claims, want.Ref())
		for _, old := range want.Replaces {
			claims = append(claims, want.Kind.RefTo(old))
		}
	}
	return claims
}
