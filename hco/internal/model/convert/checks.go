package convert

import (
	"fmt"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"keelson.dev/hco/api/v1beta1"
)

// Problems finds what is wrong with the part of a HyperConverged, in v1beta1, that the other version has given it.
func Problems(hc metav1.Object) (problems field.ErrorList) {
	kept, keptErr := readAnnotation[V1Only](hc, v1beta1.AnnotationV1OnlyFields)
	_, otherErr := readAnnotation[tree](hc, v1beta1.AnnotationV1beta1OnlyFields)
	unreadable := func(name string, err error) {
		if err != nil {
			problems = append(problems, field.Invalid(field.NewPath("metadata", "annotations").Key(name), field.OmitValueType{},
				"it keeps the fields of the other API version, and cannot be read: "+err.Error()))
		}
	}
	unreadable(v1beta1.AnnotationV1OnlyFields, keptErr)
	unreadable(v1beta1.AnnotationV1beta1OnlyFields, otherErr)

	for _, s := range switches {
		if listed, set := kept.Gate(s.gate), s.translate(*s.in(&kept)); listed != nil && set != nil && *listed != *set {
			problems = append(problems, field.Invalid(field.NewPath("spec", gatesKey), s.gate,
				fmt.Sprintf("this deprecated gate contradicts spec.%s: remove it, and set that field", s.field)))
		}
	}
	return problems
}

// Warnings names what was set in v1, and is deprecated or has no effect. The network resources injector draws none,
// since v1 asks for it by default.
func Warnings(hc metav1.Object) (warnings []string) {
	kept, _ := V1OnlyOf(hc)
	for _, gate := range kept.FeatureGates {
		is := func(name string) bool { return strings.EqualFold(name, gate.Name) }
		var what string
		switch i := slices.IndexFunc(switches, func(s gateSwitch) bool { return is(s.gate) }); {
		case i >= 0:
			what = "is deprecated: use spec." + switches[i].field
		case is(gateObservability) && ptr.Deref(kept.Gate(gate.Name), false):
			what = "has no effect: Keelson does not deploy the observability controller"
		case is(gateObservability), is(GateTemplate), slices.ContainsFunc(kept.sharedGates(), func(g sharedGate) bool { return is(g.name) }):
			continue
		default:
			what = "is unknown, and has no effect"
		}
		warnings = append(warnings, fmt.Sprintf("spec.featureGates: %q %s", gate.Name, what))
	}
	if o := kept.Observability; o != nil && (len(o.AllowedAlerts)+len(o.AllowedRecordingRules) > 0 || o.Workloads != nil && len(o.Workloads.AllowedMetrics) > 0) {
		warnings = append(warnings, "spec.observability has no effect: Keelson does not deploy the observability controller")
	}
	return warnings
}
