package controller

import (
	"context"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/hco/internal/cluster/openshift"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/shared/api"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/tlsprofile"
)

func (r *reconciler) openShift(reader client.Reader) openshift.Reader {
	return openshift.Reader{Client: reader, Serves: r.cache.IsServed}
}

// followTLSProfile gives every replica's own servers the profile in force.
func (r *reconciler) followTLSProfile() error {
	enqueue := cache.Enqueue(reconcile.Request{})
	return r.env.FollowTLSProfile((&ownTLS{reconciler: r}).read,
		r.cache.Source(stored.Scope, enqueue.If(pass.BeyondStatus)),
		r.cache.Kinds(enqueue, openshift.APIServer),
		r.cache.Source(cache.Scope{Kind: openshift.APIServer, Optional: true}, enqueue))
}

// ownTLS finds the profile of hco-operator's own servers.
type ownTLS struct {
	*reconciler
	// known is set once the servers have been given one.
	known bool
}

// read returns the profile of the spec, or else the cluster's.
func (o *ownTLS) read(ctx context.Context) (profile *api.TLSSecurityProfile, err error) {
	hc, err := stored.Get(ctx, o.cache, o.key)
	switch {
	case client.IgnoreNotFound(err) != nil:
	case err == nil && hc.Spec.TLSSecurityProfile != nil:
		profile = hc.Spec.TLSSecurityProfile
	default:
		profile, err = o.openShift(o.cache).TLSProfile(ctx)
	}
	o.known = o.known || err == nil || o.restore(ctx)
	return profile, err
}

// restore gives the servers the profile that SSP was last given, so that a restart during a failure weakens nothing.
func (o *ownTLS) restore(ctx context.Context) bool {
	c := component.Named("SSP")
	ssp := c.Empty()
	if o.live.Get(ctx, c.Key(o.env.Namespace), ssp) != nil {
		return false
	}
	last, err := tlsprofile.At(ssp, "spec", "tlsSecurityProfile")
	o.env.TLS.Set(last)
	return err == nil
}
