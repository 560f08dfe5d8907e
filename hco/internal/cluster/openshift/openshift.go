// Package openshift reads the settings that the stack inherits from an OpenShift cluster. The operator and the
// plugin both go by it.
package openshift

import (
	"context"
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/render/networkaddons"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/api"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/tlsprofile"
)

// +kubebuilder:rbac:groups=config.openshift.io,resources=apiservers;clusterversions;dnses,verbs=get;list;watch

var config = schema.GroupVersion{Group: "config.openshift.io", Version: "v1"}

// The kinds that hold the settings.
var (
	APIServer      = kube.NewKind(config, "APIServer")
	DNS            = kube.NewKind(config, "DNS")
	ClusterVersion = kube.NewKind(config, "ClusterVersion")

	Kinds = []kube.Kind{APIServer, DNS, ClusterVersion}
)

// networkNamespace is where OpenShift defines its default network.
const networkNamespace = "openshift-ovn-kubernetes"

// Reader reads what OpenShift says of the cluster.
type Reader struct {
	Client client.Reader
	// Serves reports whether a kind is known to be served.
	Serves func(kube.Kind) bool
}

// Read returns the settings that the input has a use for. Each that cannot be read is marked as unknown, and
// is part of the error. The input must hold the existing components.
func (r Reader) Read(ctx context.Context, in settings.Input) (inherited settings.OpenShift, _ error) {
	var tlsErr, dnsErr error
	if in.Spec.TLSSecurityProfile == nil {
		if r.worthAsking(APIServer, component.HasOtherTLSProfile(in)) {
			inherited.TLSProfile.Value, tlsErr = r.TLSProfile(ctx)
		}
		if tlsErr != nil {
			inherited.TLSProfile.Unknown = true
			inherited.TLSProfile.Value = component.LastTLSProfile(in)
		}
	}
	if api.OrZero(in.Spec.FeatureGates.DeployKubeSecondaryDNS) && r.worthAsking(DNS, networkaddons.LastBaseDomain(in) != "") {
		inherited.BaseDomain.Value, dnsErr = r.baseDomain(ctx)
		inherited.BaseDomain.Unknown = dnsErr != nil
	}
	var versionErr error
	if r.worthAsking(ClusterVersion, networkaddons.LastNetworkNamespace(in) != "") {
		inherited.NetworkNamespace.Value, versionErr = r.networkNamespace(ctx)
		inherited.NetworkNamespace.Unknown = versionErr != nil
	}
	return inherited, errors.Join(tlsErr, dnsErr, versionErr)
}

// worthAsking spares other clusters the requests, unless a component would lose a value: a kind also looks absent
// while a starting API server has not listed it yet.
func (r Reader) worthAsking(kind kube.Kind, inUse bool) bool { return inUse || r.Serves(kind) }

// TLSProfile returns the cluster's profile, or nil if it has none.
func (r Reader) TLSProfile(ctx context.Context) (*api.TLSSecurityProfile, error) {
	server, _, err := r.get(ctx, APIServer, "cluster")
	if err != nil {
		return nil, err
	}
	profile, err := tlsprofile.At(server, "spec", "tlsSecurityProfile")
	if err == nil {
		profile, err = settings.InheritTLS(profile)
	}
	if err != nil {
		return nil, fmt.Errorf("the TLS profile of APIServer cluster cannot be used; correct it, or give the HyperConverged its own: %w", err)
	}
	return profile, nil
}

func (r Reader) baseDomain(ctx context.Context) (string, error) {
	dns, _, err := r.get(ctx, DNS, "cluster")
	domain, _, _ := unstructured.NestedString(dns.Object, "spec", "baseDomain")
	return domain, err
}

func (r Reader) networkNamespace(ctx context.Context) (string, error) {
	if _, isOpenShift, err := r.get(ctx, ClusterVersion, "version"); !isOpenShift {
		return "", err
	}
	return networkNamespace, nil
}

// get returns an empty object if there is none. For a kind that is not served, the CRD alone is the cheaper proof.
func (r Reader) get(ctx context.Context, kind kube.Kind, name string) (obj *unstructured.Unstructured, found bool, err error) {
	obj = kind.Empty()
	if !r.Serves(kind) {
		if definition, err := kube.Definition(ctx, r.Client, kind); definition == nil {
			return obj, false, err
		}
	}
	found, err = kube.Get(ctx, r.Client, kind, client.ObjectKey{Name: name}, obj)
	return obj, found, err
}
