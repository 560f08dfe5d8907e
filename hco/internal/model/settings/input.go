// Package settings holds the input that every component is rendered from, and the settings that several
// of them share, with their checks.
package settings

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/served"
	"keelson.dev/hco/internal/model/topology"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Input is everything that the components are rendered from.
type Input struct {
	*hcov1.HyperConverged
	// Undecodable names the fields of the spec that are unset only because they could not be decoded.
	Undecodable field.ErrorList
	// OperatorVersion is HCO's own version.
	OperatorVersion string
	// CertLifetime is how long a certificate that HCO issues is valid.
	CertLifetime time.Duration
	// Schedule is when the built-in golden images are refreshed.
	Schedule string
	Cluster  topology.Cluster
	// LastArchitectures are those that SSP was last given. They are used while no Node has a role.
	LastArchitectures sspv1.Cluster
	// Existing holds the components' resources as they are now, by kind.
	Existing map[string]*unstructured.Unstructured

	// Schemas are those of the served CRDs, by kind, as far as they have been read.
	Schemas map[string]served.Schema

	VirtOperator VirtOperator
	// Homes has, by kind, the namespace in which another operator looks for its resource, if that is known.
	Homes      map[string]string
	OpenShift  OpenShift
	Neighbours Neighbours
	// NoCertificateIssuer means that neither cert-manager nor OpenShift is there to issue certificates.
	NoCertificateIssuer bool
}

// ExistingOrEmpty returns a component's resource, or an empty object if it has none yet.
func (in Input) ExistingOrEmpty(kind string) *unstructured.Unstructured {
	return cmp.Or(in.Existing[kind], &unstructured.Unstructured{})
}

// VirtOperator is what is known of KubeVirt's operator. The zero value means that none was found.
type VirtOperator struct {
	Namespace, Version, Image string
	// PriorityClass is the one that its own pods run with.
	PriorityClass string
}

// ProductName is what every component is labelled as a part of.
const ProductName = "hyperconverged-cluster"

// FixedVersion replaces our version in a new resource of a peer. A peer copies that value into
// its pods, so a value that moved with Keelson would replace them all at each upgrade.
const FixedVersion = "unversioned"
