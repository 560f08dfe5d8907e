package installer

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/api"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
)

var beingUninstalled = finding.New(uninstalling, "The CDI stub is being uninstalled")

func abandoned(cdi *cdiv1.CDI) bool {
	return cdi.Annotations[cdiv1.AnnotationAbandonUninstall] == "true"
}

// uninstall requests every deletion and reports what remains. Watches bring it back until nothing does.
func (s *run) uninstall(ctx context.Context, p *pass.Pass) {
	installed, err := readInstalled(ctx, s.Live, s.crds)
	err = cmp.Or(err, pass.Confirm(ctx, s.Live, kinds.CDI, s.cdi.primary.Stored)) // The uninstall may just have been called off.
	if p.Check(err) && !s.mayUninstall(ctx, p, installed) {
		s.install(ctx, p)
		return
	}
	p.Report(beingUninstalled)
	if err != nil {
		return
	}

	// From here on, no controller replaces what is deleted or adopts what is released.
	s.Gate.Close()
	// Claims come first: once their DataVolumes go, the garbage collector may take any of them.
	if !installed.foreignVolumes && !s.settleClaims(ctx, p) {
		return
	}
	for _, crd := range installed.crds {
		p.Delete(ctx, crd)
		p.Report(s.describeTerminating(ctx, crd))
	}
	if len(installed.crds) == 0 {
		finalizer.Remove(ctx, p, s.cdi.primary, cdiv1.Finalizer)
	}
}

// installed is what is left to remove.
type installed struct {
	crds []*apiextensionsv1.CustomResourceDefinition
	// foreignVolumes means that DataVolumes are another CDI's: the uninstall neither harms them nor waits for them.
	foreignVolumes bool
}

// workloads finds the users' objects that would go with the CRDs. One that was never established has none, and does not answer.
func (i installed) workloads(ctx context.Context, live client.Reader) (workloads.Found, error) {
	var going []kube.Kind
	for _, kind := range workloads.InGroup(cdiv1.GroupVersion.Group) {
		holdsKind := func(crd *apiextensionsv1.CustomResourceDefinition) bool {
			return crd.Name == kind.CRDName() && apihelpers.IsCRDConditionTrue(crd, apiextensionsv1.Established)
		}
		if slices.ContainsFunc(i.crds, holdsKind) {
			going = append(going, kind)
		}
	}
	return workloads.Find(ctx, live, going...)
}

func readInstalled(ctx context.Context, live client.Reader, wanted []*apiextensionsv1.CustomResourceDefinition) (installed, error) {
	var found installed
	for _, crd := range wanted {
		switch stored, err := kinds.Find[apiextensionsv1.CustomResourceDefinition](ctx, live, kube.CRD, client.ObjectKeyFromObject(crd)); {
		case err != nil:
			return installed{}, fmt.Errorf("look for the CRDs: %w", err)
		case stored == nil:
		case crdOwner.Recognizes(stored):
			found.crds = append(found.crds, stored)
		case stored.Name == cdiv1.DataVolumeCRDName:
			found.foreignVolumes = true
		}
	}
	return found, nil
}

// mayUninstall records why the uninstall must wait, if it must. A look that fails blocks it too.
func (s *run) mayUninstall(ctx context.Context, p *pass.Pass, installed installed) bool {
	isUninstall := ownership.IsUninstall(s.cdi)
	if isUninstall && s.cdi.Spec.UninstallStrategy == api.RemoveWorkloads {
		return true
	}
	found, err := installed.workloads(ctx, s.Live)
	if len(found) > 0 {
		destructive := "set spec.uninstallStrategy to " + string(api.RemoveWorkloads)
		if !isUninstall {
			destructive = "uninstall the whole stack with the strategy " + string(api.RemoveWorkloads)
		}
		p.Report(finding.New(uninstallBlocked, "The uninstall waits for %s. Call it off with the annotation %s=true, which keeps everything. "+
			"To go on instead, delete them, or %s", found, cdiv1.AnnotationAbandonUninstall, destructive))
	}
	return p.Rewording(func(_ finding.Finding, err error) finding.Finding {
		return finding.New(uninstallBlocked, "Cannot tell whether workloads exist: %v", err)
	}).Check(err) && len(found) == 0
}
