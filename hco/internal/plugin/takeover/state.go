package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/cluster/upstream"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
)

// Query returns what a takeover must know before it has Keelson's manifests.
func Query(namespace string) cluster.Query {
	named := slices.Concat(plan.Inventory{backupSecret(namespace), plan.Identity(kube.Namespace, "", namespace), networkAddonsCRD},
		cdiEssentials, knownLeftovers(namespace), stubLeftovers(namespace), knownExtras(namespace))
	parts := []cluster.Part{
		cluster.ReadCRD, cluster.ReadHyperConverged, readStrays, cluster.ReadResources, cluster.ReadOperators, cluster.ReadPeers,
		cluster.ReadAll(kube.Deployment, client.InNamespace(namespace)), cluster.ReadAll(upstream.MutatingKind), cluster.ReadAll(upstream.ValidatingKind),
		named.Read(), cluster.ReadNamed(listedExtras),
	}
	return cluster.Query{Namespace: namespace, Parts: append(parts, olmParts(namespace)...)}
}

// readStrays finds the HyperConverged that a user with the wrong namespace has meant.
func readStrays(ctx context.Context, c *cluster.Client, s *cluster.Snapshot) error {
	if s.HyperConverged != nil {
		return nil
	}
	strays, err := stored.List(ctx, c)
	s.Objects = append(s.Objects, strays...)
	return err
}

// state is what a snapshot has left of upstream, and what it has of Keelson.
type state struct {
	cluster.Snapshot
	backup backup
	// These are upstream's.
	operators, webhooks, leftovers, extras plan.Inventory
	olm                                    olm
	// keelson is hco-operator's Deployment, or nil.
	keelson *appsv1.Deployment
}

// stateOf refuses a cluster that a takeover would harm.
func stateOf(snapshot cluster.Snapshot) (s state, err error) {
	s = state{Snapshot: snapshot, olm: olmIn(snapshot)}
	if s.backup, err = backupIn(snapshot); err != nil {
		return s, err
	}
	theirs := plan.Inventory(s.Objects).Except(isKeelsons)
	s.operators = theirs.OfKind(kube.Deployment).Where(func(obj *unstructured.Unstructured) bool {
		return obj.GetNamespace() == s.Namespace && isUpstreamsOperator(obj)
	})
	s.webhooks = theirs.OfKind(upstream.MutatingKind, upstream.ValidatingKind).Where(func(obj *unstructured.Unstructured) bool {
		return callsUpstream(obj, s.Namespace)
	})
	leftovers := slices.Concat(knownLeftovers(s.Namespace), s.olm.permissions)
	if realCDI := s.Peers["CDI"]; realCDI != nil && realCDI.Deployment.Namespace == s.Namespace { // The stub cannot run there too.
		leftovers = append(leftovers, stubLeftovers(s.Namespace)...)
	}
	s.leftovers = leftovers.In(snapshot).Except(isKeelsons)
	s.extras = s.unkeptExtras()
	if hco := s.Find(plan.Identity(kube.Deployment, s.Namespace, cluster.HCO)); hco != nil && isKeelsons(hco) {
		s.keelson = plan.As[appsv1.Deployment](hco)
	}
	return s, s.check()
}

// hasUpstream reports whether anything of upstream's is left to stop or to clear.
func (s state) hasUpstream() bool {
	return len(s.operators)+len(s.webhooks)+len(s.leftovers)+len(s.olm.csvs)+len(s.olm.subscriptions) > 0
}

// isAdopted reports whether Keelson has written a component already. Upstream's settings are then no longer there to see.
func (s state) isAdopted() bool { return slices.ContainsFunc(s.Components(), isKeelsons) }

// upstreamVersion is "" if nothing says it any more.
func (s state) upstreamVersion() string {
	for _, operator := range s.operators {
		for _, container := range plan.As[appsv1.Deployment](operator).Spec.Template.Spec.Containers {
			for _, variable := range container.Env {
				if variable.Name == "HCO_KV_IO_VERSION" {
					return variable.Value
				}
			}
		}
	}
	// Keelson never changes the version label of a peer's resource.
	if cdi := s.Resources["CDI"].Ours; cdi != nil && s.backup.UpstreamVersion == "" {
		return cdi.GetLabels()[ownership.VersionLabel]
	}
	return s.backup.UpstreamVersion
}

// whyNotManaged is nil once hco-operator has taken the HyperConverged on. Until then, its status is upstream's.
func (s state) whyNotManaged() (why error) {
	status := s.Decoded().Status
	switch standingBack := meta.FindStatusCondition(status.Conditions, hcov1.ConditionStandingBack); {
	case standingBack != nil:
		why = errors.New(standingBack.Message)
	case len(status.Components) == 0:
		why = errors.New("hco-operator has not reported yet")
	case !storesOnly(s.CRD, s.StorageVersion()):
		why = fmt.Errorf("the HyperConverged is not stored in %s yet", s.StorageVersion())
	default:
		return nil
	}
	return cmp.Or(s.NotRunning(cluster.HCO), why)
}
