package installer

import (
	"context"
	"errors"
	"fmt"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/api"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/workloads"
)

func abandoned(cdi *cdiv1.CDI) bool {
	return cdi.Annotations[cdiv1.AnnotationAbandonUninstall] == "true"
}

// uninstall requests every deletion and reports what remains. Watches bring it back until nothing does.
func (r *reconciler) uninstall(ctx context.Context, cdi resource) (ctrl.Result, error) {
	installed, err := r.readInstalled(ctx)
	if err != nil {
		return r.reportUninstall(ctx, cdi, nil, err)
	}
	blocker, err := r.guard(ctx, cdi.CDI, installed)
	if blocker != nil {
		result, installErr := r.install(ctx, cdi, blocker)
		if err = errors.Join(err, installErr); err != nil {
			return ctrl.Result{}, err
		}
		return result, nil
	}

	// From here on, no controller replaces what is deleted or adopts what is released.
	r.cluster.Gate.Close()
	if !installed.foreignVolumes {
		// Claims come first: once their DataVolumes go, the garbage collector may take any of them.
		if err := r.settleClaims(ctx, cdi.Spec.UninstallStrategy); err != nil {
			return r.reportUninstall(ctx, cdi, nil, err)
		}
	}
	if len(installed.crds) == 0 {
		return manager.Retry(r.release(ctx, cdi))
	}

	var remaining []string
	for _, crd := range installed.crds {
		err = errors.Join(err, r.applier.Delete(ctx, crd))
		remaining = append(remaining, r.describeTerminating(ctx, crd))
	}
	return r.reportUninstall(ctx, cdi, remaining, err)
}

// installed is what is left to remove.
type installed struct {
	crds []*apiextensionsv1.CustomResourceDefinition
	// foreignVolumes means that DataVolumes are another CDI's: the uninstall neither harms them nor waits for them.
	foreignVolumes bool
}

func (r *reconciler) readInstalled(ctx context.Context) (installed, error) {
	var found installed
	for _, crd := range r.crds {
		switch stored, err := stub.Find[apiextensionsv1.CustomResourceDefinition](ctx, r.live, client.ObjectKeyFromObject(crd)); {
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

// guard returns why the uninstall must wait, or nil. A look that fails blocks it too.
func (r *reconciler) guard(ctx context.Context, cdi *cdiv1.CDI, installed installed) (*stub.Cause, error) {
	const reason = "UninstallBlocked"
	if cdi.Spec.UninstallStrategy == api.RemoveWorkloads || installed.foreignVolumes {
		return nil, nil
	}
	switch found, err := workloads.Find(ctx, r.live, workloads.DataVolumes()); {
	case err != nil:
		return stub.Because(reason, "Cannot tell whether workloads exist: %v", err), err
	case len(found) > 0:
		return stub.Because(reason, "The uninstall waits for %s. Delete them, set spec.uninstallStrategy to %s, "+
			"or call it off with the annotation %s=true", found, api.RemoveWorkloads, cdiv1.AnnotationAbandonUninstall), nil
	}
	return nil, nil
}

func (r *reconciler) reportUninstall(ctx context.Context, cdi resource, remaining []string, failure error) (ctrl.Result, error) {
	var requeue manager.Requeue
	requeue.OnError(failure)
	if !apierrors.IsConflict(failure) {
		requeue.OnError(r.saveStatus(ctx, cdi, uninstallingStatus(cdi.Status, remaining, failure, r.version, time.Now())))
	}
	return requeue.Result()
}
