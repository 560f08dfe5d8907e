// Package operand decides what an SSP resource should have in the cluster. It does no I/O: an operand
// says what it must see, and is then a pure function of that and of the SSP resource.
package operand

import (
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/apply"
	"keelson.dev/shared/ownership"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/health"
)

// All drives watching, applying, pruning, health and teardown. Its order is that of the status.
var All = []Operand{
	goldenNamespace,
	deleteProtection,
	validator,
	goldenAccess,
	goldenNetwork,
	goldenImages,
	commonTemplates,
}

const operatorName = "ssp-operator"

// Owner marks and recognizes SSP's objects, including those that the upstream operator made.
var Owner = ownership.Owner{
	Operator:       operatorName,
	FieldManager:   operatorName,
	Parent:         sspv1.GroupVersion.WithKind("SSP").GroupKind(),
	UpstreamLabels: map[string]string{ownership.ManagedByLabel: operatorName},
}

// Operand is one part of what SSP deploys.
type Operand struct {
	// Owns lists the kinds of its objects. They are cached and watched, and deleted once no operand wants them.
	Owns []*Kind
	// Follows lists other people's objects whose changes matter to it. They are never cached.
	Follows []Subscription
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

	app    app
	named  func(Settings) []Ref
	reads  func(Input) []Ref
	lists  func(Input) []Listing
	decide func(Input, Observed) Plan
}

// app holds the values of the app.kubernetes.io labels that differ between operands.
type app struct{ name, component string }

// Subscription selects objects of a built-in kind by their fields.
type Subscription struct {
	Kind          *Kind
	FieldSelector string
}

// Listing selects objects that an operand must see although they may lack our marks.
type Listing struct {
	Kind      *Kind
	Namespace string
	Labels    map[string]string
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
	CertLifetime         time.Duration
}

// Input is what is asked for.
type Input struct {
	Settings
	SSP *sspv1.SSP
	Now time.Time
}

// Plan is what an operand makes of its input.
type Plan struct {
	// Wants are applied in order.
	Wants []Want
	// Spared objects are neither applied nor pruned.
	Spared []Ref
	// Findings say what was asked for and cannot be had.
	Findings []health.Finding
	// Off, if set, says why the operand has nothing to do. That is no fault.
	Off string
	// Recheck, if set, is how soon the plan changes with no event.
	Recheck time.Duration
}

// Want is one object as it should be.
type Want struct {
	apply.Intent
	Kind *Kind
	// Replaces lists the objects that must go first, because they cannot be changed into this one.
	Replaces []client.Object
	// RelabelImports means that the object is a cron that is new, or has a new retention policy.
	// Imports that bear its name may have been labelled for another policy, or for deletion.
	RelabelImports bool
	// FromTemplate means that a user wrote the object, so a refusal is not an outage of SSP.
	FromTemplate bool
	// Judge, if set, finds what is wrong with the object as it is after the write.
	Judge func(client.Object) []health.Finding
}

// Ref names the wanted object.
func (w Want) Ref() Ref { return w.Kind.refTo(w.Object) }

// Name is how the status calls the operand.
func (o Operand) Name() string { return o.app.name }

// Named returns the operand's objects of kinds that SSP may touch only by name. Each is watched alone.
// Those that are not wanted are deleted from last to first, each once its successor is gone.
func (o Operand) Named(settings Settings) []Ref {
	if o.named == nil {
		return nil
	}
	return o.named(settings)
}

// Lists selects further objects that Plan must see.
func (o Operand) Lists(in Input) []Listing {
	if o.lists == nil {
		return nil
	}
	return o.lists(in)
}

// Reads names the objects that Plan must see, whoever made them, besides our own of the kinds in Owns.
func (o Operand) Reads(in Input) []Ref {
	if o.reads == nil {
		return nil
	}
	return o.reads(in)
}

// Plan returns what the operand wants, labelled and marked as a child of the SSP resource.
func (o Operand) Plan(in Input, observed Observed) Plan {
	appLabels := labels.Merge(ownership.Inherited(in.SSP), labels.Set{
		ownership.NameLabel:      o.app.name,
		ownership.ComponentLabel: o.app.component,
		ownership.ManagedByLabel: operatorName,
	})
	plan := o.decide(in, observed)
	for _, want := range plan.Wants {
		want.Object.SetLabels(labels.Merge(want.Object.GetLabels(), appLabels))
		Owner.Mark(want.Object, in.SSP)
		ownership.MarkOriginal(want.Object)
	}
	return plan
}

// Claims names the objects that the plan keeps from being pruned. One that is to be replaced is among
// them: it must outlive a successor that is refused.
func (p Plan) Claims() []Ref {
	claims := slices.Clone(p.Spared)
	for _, want := range p.Wants {
		claims = append(claims, want.Ref())
		for _, old := range want.Replaces {
			claims = append(claims, want.Kind.refTo(old))
		}
	}
	return claims
}

// Footprint names what a first install would create. It finds objects that have lost their labels.
func Footprint(in Input) []Ref {
	footprint := sets.New[Ref]()
	for _, o := range All {
		footprint.Insert(o.Plan(in, nil).Claims()...)
	}
	return slices.SortedFunc(maps.Keys(footprint), Ref.Compare)
}

// OwnedKinds returns the kinds that any operand owns.
func OwnedKinds() []*Kind {
	return collect(func(o Operand) []*Kind { return o.Owns })
}

// OptionalKinds returns the kinds that any operand needs.
func OptionalKinds() []*Kind {
	return collect(func(o Operand) []*Kind { return o.Needs })
}

// ConsultedKinds returns the kinds that any operand consults.
func ConsultedKinds() []*Kind {
	return collect(func(o Operand) []*Kind { return o.Consults })
}

// Subscriptions returns what any operand follows.
func Subscriptions() []Subscription {
	return collect(func(o Operand) []Subscription { return o.Follows })
}

// collect gathers items from all operands, each once, in order.
func collect[T comparable](from func(Operand) []T) []T {
	var items []T
	for _, o := range All {
		for _, item := range from(o) {
			if !slices.Contains(items, item) {
				items = append(items, item)
			}
		}
	}
	return items
}
