package api

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// Condition is one aspect of a resource's state, in the form that the SSP and CDI kinds use.
type Condition struct {
	// Type names the aspect, such as Available.
	Type string `json:"type"`

	// Status is True, False or Unknown.
	Status metav1.ConditionStatus `json:"status"`

	// Reason gives the cause in one word, for programs.
	// +optional
	Reason string `json:"reason,omitempty"`

	// Message gives the cause for people.
	// +optional
	Message string `json:"message,omitempty"`

	// LastTransitionTime is when the status last changed.
	// +optional
	LastTransitionTime metav1.Time `json:"lastTransitionTime,omitzero"`

	// LastHeartbeatTime is when the status, reason or message last changed.
	// It stands still at rest, so it is no sign of life.
	// +optional
	LastHeartbeatTime metav1.Time `json:"lastHeartbeatTime,omitzero"`
}
