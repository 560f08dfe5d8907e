package health

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/finding"
)

// Misplaced is about a HyperConverged outside the namespace that the operator serves.
func Misplaced(namespace, served string) finding.Finding {
	return finding.New(reasonInvalidRequest, "a HyperConverged in %s is ignored: the operator serves only the namespace %s", namespace, served).
		WithNext("change its namespace to %s, or move the operators, if they have no stack yet, and install them in %s", served, namespace)
}

// MisplacedWarning is Misplaced in one line.
func MisplacedWarning(namespace, served string) string {
	why := Misplaced(namespace, served)
	return why.Message + "; " + why.Next
}

// SecondStack is about a HyperConverged that comes second to one in another namespace.
func SecondStack(incumbent *hcov1.HyperConverged) finding.Finding {
	return finding.New(reasonInvalidRequest, "this HyperConverged is ignored: the cluster's one stack belongs to the HyperConverged %s/%s. "+
		"To move the stack here, annotate that one %s=true and delete it", incumbent.Namespace, incumbent.Name, hcov1.AnnotationAbandonUninstall)
}

// Ignored returns the status of a HyperConverged that has no effect.
func Ignored(hc *hcov1.HyperConverged, why finding.Finding, now time.Time) hcov1.HyperConvergedStatus {
	s := summary{failed: finding.List{why}, unavailable: finding.List{why}, stalled: true}
	return s.publish(hcov1.HyperConvergedStatus{}, hc, now)
}

// KnowsItIsIgnored reports whether the status says so already. Two operators would each word that in their own way.
func KnowsItIsIgnored(hc *hcov1.HyperConverged) bool {
	return saysIgnored(hc) && hc.Status.ObservedGeneration == hc.Generation
}

func saysIgnored(hc *hcov1.HyperConverged) bool {
	available := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionAvailable)
	return available != nil && available.Reason == reasonInvalidRequest
}

// IsServed reports whether some operator has taken a HyperConverged on. A tenant can forge the finalizer, but not the status.
func IsServed(hc *hcov1.HyperConverged) bool {
	available := meta.FindStatusCondition(hc.Status.Conditions, hcov1.ConditionAvailable)
	return available != nil && available.Reason != reasonInvalidRequest && slices.Contains(hc.Finalizers, hcov1.Finalizer)
}

// Precedes reports whether the stack belongs to other rather than to own. If both were taken on at once, the older keeps it.
func Precedes(other, own *hcov1.HyperConverged) bool {
	order := cmp.Or(other.CreationTimestamp.Compare(own.CreationTimestamp.Time), cmp.Compare(other.Namespace, own.Namespace))
	return IsServed(other) && (!IsServed(own) || order < 0)
}
