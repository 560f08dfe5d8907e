package kube

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/utils/ptr"
)

// TroubleAnnotation, on an operator's Lease, says why the operator cannot store a status.
// The Lease is the one thing that it can still write when it has lost its other permissions.
const TroubleAnnotation = "keelson.dev/trouble"

// UnneededAnnotation is what an operator without leader election puts on the Lease of an earlier run, just before it deletes that.
// Without it, the deletion would look like someone's attempt to silence the report of a dead operator.
const UnneededAnnotation = "keelson.dev/unneeded"

// clockSkew is how far our clock may be ahead of the one that renews a Lease.
const clockSkew = 5 * time.Second

// Lease is the kind of the operators' locks.
var Lease = NewKind(coordinationv1.SchemeGroupVersion, "Lease")

// LeaseExpiry returns when a Lease runs out unless it is renewed. It lasts at least the given time.
func LeaseExpiry(lease *coordinationv1.Lease, atLeast time.Duration) time.Time {
	renewed := lease.CreationTimestamp.Time
	if lease.Spec.RenewTime != nil {
		renewed = lease.Spec.RenewTime.Time
	}
	return renewed.Add(max(atLeast, time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0))*time.Second) + clockSkew)
}

// LeaseIsHeld reports whether an operator is at work under the Lease.
func LeaseIsHeld(lease *coordinationv1.Lease, now time.Time) bool {
	return ptr.Deref(lease.Spec.HolderIdentity, "") != "" && now.Before(LeaseExpiry(lease, 0))
}
