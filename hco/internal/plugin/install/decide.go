package install

import (
	"cmp"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/model/gitops"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/peers"
)

// keelsonOptions refuses a cluster that is not this command's to change. What the user has not chosen stays as it is.
func (s state) keelsonOptions(r Request, wanted string) (Options, error) {
	o := Options{Namespace: s.Namespace, Registry: r.Registry, V1: s.GetsV1(), Stub: r.Stub || s.CDI.StubsCRD}
	switch {
	case s.Upstream.Running != "" || len(s.Upstream.Webhooks) > 0 || s.CRD != nil && !isKeelsons(s.CRD):
		return o, plan.Refuse("the cluster has upstream's HCO, or its CRD: replace that with 'kubectl hco takeover'")
	case s.HyperConverged != nil && kube.Deleting(s.HyperConverged):
		return o, plan.Refuse("the HyperConverged is being deleted: wait for that, or, %s", health.CallOff(s.HyperConverged))
	case len(s.pauses) > 0:
		return o, plan.Refuse("%s, so nothing of it may change: wait for that, or run '%s'", s.pauses[0], s.pauses[0].ResumeCommand())
	case s.CDI.Overwritten().Found():
		return o, plan.Refuse("%s: %s", s.CDI.Overwritten().Message, s.CDI.Overwritten().Next)
	case r.Stub && s.CDI.Real != "":
		return o, plan.Refuse("the cluster has the real CDI (%s), whose CRD the stub would overwrite: leave --cdi-stub out", s.CDI.Real)
	case o.Stub && r.IsChosen(CDI):
		return o, plan.Refuse("the real CDI cannot run beside the CDI stub: uninstall Keelson and delete its operators first")
	case s.keelson == nil:
		return o, nil
	case gitops.Installer(s.keelson) != "":
		return o, plan.Refuse("%s has installed Keelson, so upgrade it there", gitops.Installer(s.keelson))
	case isOlder(wanted, s.keelsonVersion()) && !r.AllowDowngrade:
		return o, plan.Refuse("the cluster has Keelson %s, and this plugin would install %s: use the newer plugin, or give --allow-downgrade",
			s.keelsonVersion(), wanted)
	}
	o.Registry = cmp.Or(o.Registry, plan.RegistryOf(s.keelson))
	return o, nil
}

func (s state) keelsonVersion() string {
	if s.keelson == nil {
		return ""
	}
	return peers.ImageTag(plan.ContainerOf(s.keelson).Image)
}

// whyKept says why a peer's manifest is not applied. It is "" if that is to be applied. release is the default for this cluster.
func (p *Peer) whyKept(s peerState, choice Choice, release, registry string) (string, error) {
	foreign := s.crd != nil && !isMarked(s.crd)
	switch {
	case s.crd != nil && kube.Deleting(s.crd):
		return "", plan.Refuse("the CRD %s is being deleted: wait until it is gone", s.crd.GetName())
	case foreign && s.foundAt == client.ObjectKey{}:
		return "", plan.Refuse("the cluster has the CRD %s, but no %s: install that in the way that the CRD was installed", s.crd.GetName(), p.Deployment)
	case foreign && choice != Choice{}:
		return "", plan.Refuse("%s was not installed by this command, so it cannot choose its version: upgrade it in the way that it was installed", s.foundAt)
	case foreign:
		return fmt.Sprintf("%s was not installed by this command, and stays as it is", s.foundAt), nil
	case s.operator == nil:
		return "", nil
	case gitops.Installer(s.operator) != "" && choice != Choice{}:
		return "", plan.Refuse("%s manages %s now, so upgrade it there", gitops.Installer(s.operator), p.Deployment)
	case gitops.Installer(s.operator) != "":
		return fmt.Sprintf("%s is managed by %s, and stays as it is", p.Deployment, gitops.Installer(s.operator)), nil
	case choice != Choice{}, isOlder(p.Version(s.operator), release):
		return "", nil
	case registry != "" && strings.TrimSuffix(registry, "/") != plan.RegistryOf(s.operator):
		return "", nil
	}
	return fmt.Sprintf("%s is at %s, and stays as it is", p.Deployment, p.Version(s.operator)), nil
}

// WouldMove reports whether a run with no flags upgrades the peer, which has this CRD and runs this version.
func (p *Peer) WouldMove(crd metav1.Object, running string, site Site) bool {
	return isMarked(crd) && isOlder(running, p.Default(site))
}

// CheckUpgrade refuses a change of version that the peer does not support.
func (p *Peer) CheckUpgrade(from, to string) error {
	before, errBefore := version.ParseGeneric(from)
	after, errAfter := version.ParseGeneric(to)
	switch {
	case errBefore != nil || errAfter != nil: // A build of the user's own.
		return nil
	case after.LessThan(before):
		return plan.Refuse("%s is at %s, and cannot go back to %s: give --%s-version %[2]s or later", p.Kind, from, to, p.Name)
	case p.OneMinorAtATime && after.Major() == before.Major() && after.Minor() > before.Minor()+1:
		return plan.Refuse("%s is at %s, and upgrades one minor version at a time: give --%s-version with a release of %d.%d first",
			p.Kind, from, p.Name, before.Major(), before.Minor()+1)
	}
	return nil
}

// isOlder is false if either version cannot be read.
func isOlder(a, b string) bool {
	first, errFirst := version.Parse(a)
	second, errSecond := version.Parse(b)
	return errFirst == nil && errSecond == nil && first.LessThan(second)
}
