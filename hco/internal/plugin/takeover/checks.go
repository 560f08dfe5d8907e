package takeover

import (
	"strings"

	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/schemas"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/shared/kube"
)

// The minor versions of upstream that can be taken over, and those with which its API changed.
var (
	oldestUpstream = version.MajorMinor(1, 17)
	newestUpstream = version.MajorMinor(1, 19)
	servesV1Since  = version.MajorMinor(1, 18)
	storesV1Since  = version.MajorMinor(1, 19)
)

// minorOf returns 0.0 for a version that is not known.
func minorOf(text string) *version.Version {
	parsed, err := version.ParseGeneric(text)
	if err != nil {
		return version.MajorMinor(0, 0)
	}
	return version.MajorMinor(parsed.Major(), parsed.Minor())
}

var errReverting = plan.Refuse("a revert is under way: finish it with --revert")

// check refuses a cluster that a takeover would harm.
func (s state) check() error {
	minor, strays := minorOf(s.upstreamVersion()), plan.Inventory(s.Objects).OfKind(stored.Kind)
	switch {
	case s.backup.Reverted > 0:
		return errReverting
	case s.HyperConverged == nil && len(strays) > 0:
		return plan.Refuse("there is no HyperConverged in the namespace %s: give -n %s", s.Namespace, strays[0].GetNamespace())
	case s.HyperConverged == nil:
		return plan.Refuse("there is no HyperConverged, and no KubeVirt or CDI of your own, and so nothing to take over")
	case kube.Deleting(s.HyperConverged):
		return plan.Refuse("the HyperConverged is being deleted: 'kubectl hco uninstall' can finish that")
	case len(s.operators) > 0 && (minor.LessThan(oldestUpstream) || minor.GreaterThan(newestUpstream)):
		return plan.Refuse("upstream has the version %q, and a takeover starts from %s to %s", s.upstreamVersion(), oldestUpstream, newestUpstream)
	}
	if overwritten := cdiEssentials.In(s.Snapshot).Where(isStubs); len(overwritten) > 0 && s.Peers["CDI"] != nil {
		return plan.Refuse("Keelson's install.yaml has overwritten the real CDI's %s with the stub's: apply CDI's CRD and RBAC again, "+
			"from the manifests that you installed it with, and then run this again", strings.Join(plan.Names(overwritten), " and "))
	}
	return nil
}

// checkFields refuses a setting that Keelson's CRD has no room for, since the API server would erase it.
func checkFields(hc *unstructured.Unstructured) error {
	schema, err := schemas.Load(hc.GroupVersionKind().Version)
	if err != nil {
		return err
	}
	content := hc.DeepCopy().Object
	delete(content, "status")
	unknown := pruning.PruneWithOptions(content, schema.Structural, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	if len(unknown) > 0 {
		return plan.Refuse("Keelson's HyperConverged has no %s, which would be lost: remove that first", strings.Join(unknown, ", "))
	}
	return nil
}
