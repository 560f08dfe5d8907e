// Package diagnosis says what is wrong with a stack, and what to do about it.
package diagnosis

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/cluster/peeroperator"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/golden"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Observation is all that a diagnosis rests on.
type Observation struct {
	Namespace  string
	CRDMissing bool
	// Upstream names upstream's operator, if the stack is that one's.
	Upstream string
	CDI      cluster.CDIInstall
	// Elsewhere is the operators' namespace, if that is not Namespace.
	Elsewhere string
	// Strays are other namespaces with a HyperConverged that is ignored.
	Strays []string
	// HyperConverged is nil if there is none.
	HyperConverged *hcov1.HyperConverged
	// Saved is the revision that would bring it back then, if there is one.
	Saved     *history.Revision
	Wording   stored.Wording
	Operators map[string]cluster.Operator
	// Peers are the other projects' operators that were found, by the kinds that they serve.
	Peers map[string]*cluster.PeerOperator
	// KubeVirtMissing means that the cluster does not serve that kind.
	KubeVirtMissing bool
	KubeVirt        cluster.KubeVirt
	KubeVirtPods    []cluster.PodTrouble
	// Fleet is nil unless [Observation.ObserveFleet] was called, and means nothing if FleetUnread is set.
	Fleet       *machines.Survey
	FleetUnread error
	// OperandsOff is what each component says that it has not deployed, by kind.
	OperandsOff map[string]string
	// Vanished names, by kind, the resources that the status lists although they are gone or going.
	Vanished map[string]string
	Retired  RetiredImages
}

// Observe reads the stack in a namespace.
func Observe(ctx context.Context, c client.Reader, namespace string) (seen Observation, err error) {
	seen = Observation{Namespace: namespace, OperandsOff: map[string]string{}, Vanished: map[string]string{}}
	hc, err := stored.Get(ctx, c, stored.Key(namespace))
	if err != nil && !kube.IsAbsent(err) {
		return seen, err
	}
	seen.HyperConverged, seen.CRDMissing = hc.HyperConverged, meta.IsNoMatchError(err)
	seen.Operators, err = cluster.ObserveOperators(ctx, c, namespace)
	if err != nil || seen.CRDMissing {
		return seen, err
	}
	seen.Upstream, err = upstream.InCharge(ctx, c, namespace, seen.HyperConverged)
	if err != nil && !apierrors.IsForbidden(err) {
		return seen, err
	}
	if seen.CDI, err = cluster.ObserveCDI(ctx, c); err != nil {
		return seen, err
	}
	if hc.HyperConverged == nil || !health.IsServed(hc.HyperConverged) {
		seen.Elsewhere, err = cluster.Elsewhere(ctx, c, namespace)
		if err != nil || seen.Elsewhere != "" {
			return seen, err
		}
	}
	if err := seen.observeStrays(ctx, c); err != nil {
		return seen, err
	}
	if seen.HyperConverged == nil {
		return seen, seen.observeHistory(ctx, c)
	}
	seen.Wording = hc.Wording()
	seen.Retired.Imports, seen.Retired.Err = golden.FindRetired(ctx, c, namespace)

	for _, each := range component.All {
		ref, listed := each.LastSeen(hc.HyperConverged)
		if !listed {
			continue
		}
		obj := plan.Identity(each.APIKind(), ref.Namespace, ref.Name)
		err := c.Get(ctx, client.ObjectKeyFromObject(obj), obj)
		switch {
		case kube.IsAbsent(err), err == nil && kube.Deleting(obj):
			seen.Vanished[each.Kind] = kube.Name(each.Kind, obj)
		case err == nil:
			seen.OperandsOff[each.Kind] = conditions.Find(conditions.Of(obj), sspv1.ConditionOperandsOff).Message
		case !apierrors.IsForbidden(err):
			return seen, err
		}
	}
	return seen, seen.observePeers(ctx, c)
}

func (seen *Observation) observeHistory(ctx context.Context, c client.Reader) error {
	revisions, err := history.Store{Reader: c, Namespace: seen.Namespace}.List(ctx)
	if apierrors.IsForbidden(err) {
		return nil
	}
	seen.Saved = revisions.Undo(nil)
	return err
}

func (seen *Observation) observePeers(ctx context.Context, c client.Reader) (err error) {
	seen.Peers = map[string]*cluster.PeerOperator{}
	if seen.Operators[cluster.CDI].State != cluster.Running {
		if seen.Peers["CDI"], err = cluster.FindPeer(ctx, c, peeroperator.CDI); err != nil {
			return err
		}
	}

	seen.KubeVirt, err = cluster.ObserveKubeVirt(ctx, c)
	seen.KubeVirtMissing = kube.IsAbsent(err)
	if seen.KubeVirtMissing || apierrors.IsForbidden(err) {
		return nil
	}
	if err != nil {
		return err
	}
	seen.KubeVirtPods = seen.KubeVirt.Troubles(cluster.Now(ctx))
	seen.Peers[component.KubeVirtKind], err = cluster.FindPeer(ctx, c, peeroperator.KubeVirt)
	return err
}
