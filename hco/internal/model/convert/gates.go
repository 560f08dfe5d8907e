package convert

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	v1 "keelson.dev/hco/api/v1"
	"keelson.dev/hco/api/v1beta1"
)

const gatesKey = "featureGates"

// A sharedGate is a field of v1beta1's featureGates and an entry of v1's.
type sharedGate struct {
	name string
	// onInV1 is its state when v1's list does not name it.
	onInV1 bool
}

// sharedGates are in the order in which they are added to the list.
var sharedGates = []sharedGate{
	{"decentralizedLiveMigration", true},
	{"declarativeHotplugVolumes", true},
	{"alignCPUs", false},
	{"containerPathVolumes", false},
	{"deployKubeSecondaryDNS", false},
	{"downwardMetrics", false},
	{"incrementalBackup", false},
	{"objectGraph", false},
}

// gateVideoConfig is a field of v1beta1's, which upstream 1.18 also lists in v1, and 1.19 no longer. It is shared while the list names it.
const gateVideoConfig = "videoConfig"

// sharedGates returns those that have one state in both versions.
func (kept V1Only) sharedGates() []sharedGate {
	if kept.Gate(gateVideoConfig) == nil {
		return sharedGates
	}
	return append(slices.Clip(sharedGates), sharedGate{gateVideoConfig, true})
}

// The gates that only v1 has.
const (
	GateTemplate      = "template"
	gateObservability = "deployObservabilityController"
)

// A gateSwitch is a gate of v1beta1 that v1 has replaced with a field. v1's list still takes its name.
type gateSwitch struct {
	gate, field string
	// inverted means that the field is true when the gate is off.
	inverted bool
	// in and typed point to the field's value and to the gate's.
	in    func(*V1Only) **bool
	typed func(*v1beta1.FeatureGates) **bool
}

var switches = []gateSwitch{{
	gate: "disableMDevConfiguration", field: mediatedDevices.v1 + ".enabled", inverted: true,
	in:    func(o *V1Only) **bool { return &o.MediatedDevicesEnabled },
	typed: func(g *v1beta1.FeatureGates) **bool { return &g.DisableMDevConfiguration },
}, {
	gate: "persistentReservation", field: "storage.persistentReservationConfiguration.enabled",
	in:    func(o *V1Only) **bool { return &o.PersistentReservationEnabled },
	typed: func(g *v1beta1.FeatureGates) **bool { return &g.PersistentReservation },
}, {
	gate: "enableMultiArchBootImageImport", field: "workloadSources.enableMultiArchBootImageImport",
	in:    func(o *V1Only) **bool { return &o.MultiArchEnabled },
	typed: func(g *v1beta1.FeatureGates) **bool { return &g.EnableMultiArchBootImageImport },
}}

// translate turns the gate's value into the field's, or the reverse.
func (s gateSwitch) translate(value *bool) *bool {
	if value == nil {
		return nil
	}
	return new(*value != s.inverted)
}

// Gate returns the state of a gate in v1's list, or nil if it is not there.
func (kept V1Only) Gate(name string) *bool {
	if i := indexOf(kept.FeatureGates, name); i >= 0 {
		return new(kept.FeatureGates[i].State != v1.GateDisabled)
	}
	return nil
}

// isOnByListAlone reports whether v1's list turns on a gate whose field is not set. v1beta1 does not show such a gate,
// and its default then fills in false at every write. That false is no order, and must not turn the feature off.
func (s gateSwitch) isOnByListAlone(kept V1Only) bool {
	return *s.in(&kept) == nil && ptr.Deref(kept.Gate(s.gate), false)
}

// FillInGates sets the gates that are on in v1, and that the conversion to v1beta1 leaves out as upstream's does.
func FillInGates(hc *v1beta1.HyperConverged) {
	kept, wasInV1 := V1OnlyOf(hc)
	gates := &hc.Spec.FeatureGates
	if wasInV1 && gates.VideoConfig == nil { // The API server fills in no default after a conversion.
		gates.VideoConfig = new(true)
	}
	for _, s := range switches {
		if s.isOnByListAlone(kept) {
			*s.typed(gates) = new(true)
		}
	}
}

func gatesToV1beta1(own V1Only, to tree) {
	for _, gate := range own.sharedGates() {
		to.set(gatesKey+"."+gate.name, ptr.Deref(own.Gate(gate.name), gate.onInV1))
	}
	for _, s := range switches {
		to.setBool(gatesKey+"."+s.gate, s.translate(*s.in(&own)))
	}
}

func gatesToV1(from, to tree, kept V1Only) {
	list := withStates(kept.FeatureGates)
	for _, gate := range kept.sharedGates() {
		switch on, i := from.takeBool(gatesKey+"."+gate.name), indexOf(list, gate.name); {
		case on == nil && i >= 0:
			list = slices.Delete(list, i, i+1)
		case on != nil && i >= 0:
			list[i].State = stateOf(*on)
		case on != nil && *on != gate.onInV1:
			list = append(list, v1.FeatureGate{Name: gate.name, State: stateOf(*on)})
		}
	}
	for _, s := range switches {
		on, was := from.takeBool(gatesKey+"."+s.gate), s.translate(*s.in(&kept))
		if on == nil || ptr.Equal(on, was) || !*on && s.isOnByListAlone(kept) {
			on = was
		} else if i := indexOf(list, s.gate); i >= 0 {
			list[i].State = stateOf(*on)
		}
		to.setBool(s.field, s.translate(on))
	}

	entries := []any{}
	for _, gate := range list {
		entries = append(entries, map[string]any{"name": gate.Name, "state": string(gate.State)})
	}
	if len(list) > 0 || kept.FeatureGates != nil && len(kept.FeatureGates) == 0 { // A list that was written empty stays.
		to[gatesKey] = entries
	}
}

func indexOf(list []v1.FeatureGate, name string) int {
	return slices.IndexFunc(list, func(gate v1.FeatureGate) bool { return strings.EqualFold(gate.Name, name) })
}

func stateOf(on bool) v1.GateState {
	if on {
		return v1.GateEnabled
	}
	return v1.GateDisabled
}

// withStates returns a copy in which every entry spells its state out.
func withStates(list []v1.FeatureGate) []v1.FeatureGate {
	list = slices.Clone(list)
	for i := range list {
		list[i].State = cmp.Or(list[i].State, v1.GateEnabled)
	}
	return list
}

// WithoutUnlistedGates removes from an object in v1beta1 the gates that ToV1beta1 filled in from v1's defaults.
func WithoutUnlistedGates(obj *unstructured.Unstructured) {
	kept, _ := V1OnlyOf(obj)
	spec, _ := obj.Object["spec"].(map[string]any)
	for _, gate := range sharedGates {
		if kept.Gate(gate.name) == nil {
			tree(spec).take(gatesKey + "." + gate.name)
		}
	}
}
