// Package api holds the field types that the HyperConverged, SSP and CDI APIs have in common.
//
// +kubebuilder:object:generate=true
package api
