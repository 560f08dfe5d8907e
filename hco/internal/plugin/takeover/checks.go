package takeover

import (
	"context"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apimachinery/pkg/util/version"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/schemas"
	"keelson.dev/hco/internal/plugin/install"
	"keelson.dev/hco/internal/plugin/operators"
	"keelson.dev/hco/internal/plugin/steps"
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

// check refuses a cluster that a takeover would harm, before anything is planned.
func (c Cluster) check(ctx context.Context, s state) error {
	minor := minorOf(s.upstreamVersion())
	switch {
	case s.backup.Reverted > 0:
		return steps.Refuse("a revert is under way: finish it with --revert")
	case s.hc == nil:
		return c.refuseNamespace(ctx)
	case kube.Deleting(s.hc):
		return steps.Refuse("the HyperConverged is being deleted: 'kubectl hco uninstall' can finish that")
	case len(s.operators) > 0 && (minor.LessThan(oldestUpstream) || minor.GreaterThan(newestUpstream)):
		return steps.Refuse("upstream has the version %q, and a takeover starts from %s to %s", s.upstreamVersion(), oldestUpstream, newestUpstream)
	}
	if err := checkFields(s.hc); err != nil {
		return err
	}
	return c.checkCDI(ctx)
}

func (c Cluster) refuseNamespace(ctx context.Context) error {
	all, err := stored.List(ctx, c.Client)
	if err != nil {
		return err
	}
	if len(all) > 0 {
		return steps.Refuse("there is no HyperConverged in the namespace %s: give -n %s", c.Namespace, all[0].GetNamespace())
	}
	return steps.Refuse("there is no HyperConverged, and so nothing to take over")
}

// checkFields refuses a setting that Keelson's CRD has no room for, since the API server would erase it.
func checkFields(hc *unstructured.Unstructured) error {
	schema, err := schemas.Load(hc.GroupVersionKind().Version)
	if err != nil {
		return err
	}
	content := hc.DeepCopy().Object
	delete(content, "status")
	var unknown []string
	for _, problem := range schema.Admit(content) {
		if problem.Type == field.ErrorTypeForbidden && strings.HasPrefix(problem.Detail, "unknown field") {
			unknown = append(unknown, problem.Field)
		}
	}
	if len(unknown) > 0 {
		return steps.Refuse("Keelson's HyperConverged has no %s, which would be lost: remove that first", strings.Join(unknown, ", "))
	}
	return nil
}

// checkCDI refuses a cluster in which the stub's manifest has overwritten what the real CDI runs with.
func (c Cluster) checkCDI(ctx context.Context) error {
	found, err := c.existing(ctx, objects{named(kube.CRD, "", cdiv1.CDICRDName), named(clusterRoleKind, "", operators.CDI)})
	if err != nil {
		return err
	}
	stubs := found.where(isStubs)
	if len(stubs) == 0 {
		return nil
	}
	if realCDI, err := operators.FindRealCDI(ctx, c.Client); realCDI == nil {
		return err
	}
	return steps.Refuse("Keelson's install.yaml has overwritten the real CDI's %s with the stub's: "+
		"apply CDI's CRD and RBAC again, from the manifests that you installed it with, and then run this again", strings.Join(stubs.names(), " and "))
}

// checkInstall finds out now what would otherwise fail only after upstream has been stopped.
func (c Cluster) checkInstall(ctx context.Context, manifests objects) error {
	if err := install.RequireAdmin(ctx, c.Client, "a takeover"); err != nil {
		return err
	}
	err := manifests.ofKind(kube.CRD).each(ctx, func(ctx context.Context, crd *unstructured.Unstructured) error {
		return c.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(crd.DeepCopy()), client.ForceOwnership, client.DryRunAll)
	})
	if apierrors.IsInvalid(err) || apierrors.IsForbidden(err) {
		return steps.Refuse("the cluster would refuse Keelson's %v", err)
	}
	return err
}
