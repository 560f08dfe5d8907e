// Package installer reconciles the CDI resource: it installs the stub's CRDs, lets the
// controllers work on them, and removes them again unless that would cost a user's data.
package installer

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/stub"
	"keelson.dev/shared/admission"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finalizer"
	"keelson.dev/shared/manager"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=cdis,verbs=get;list;watch;patch

type reconciler struct {
	live                     client.Client
	cluster                  *stub.Cluster
	applier, settingsApplier *apply.Applier
	events                   events.EventRecorder
	webhooks                 *admission.Server
	crds                     []*apiextensionsv1.CustomResourceDefinition
	version                  string
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	all, err := r.listResources(ctx)
	if err != nil {
		return manager.Retry(err)
	}
	active := elect(all)
	if active == "" {
		r.cluster.Gate.Close()
	}
	i := slices.IndexFunc(all, func(cdi resource) bool { return cdi.Name == req.Name })
	if i < 0 {
		return ctrl.Result{}, nil
	}

	switch cdi := all[i]; {
	case stub.Deleting(cdi) && (cdi.Name != active || abandoned(cdi.CDI)):
		return manager.Retry(r.release(ctx, cdi))
	case cdi.undecodable != nil:
		return manager.Retry(r.refuse(ctx, cdi, stub.Because("ConfigError", "The spec holds a value that cannot be read: %v", cdi.undecodable)))
	case cdi.Name != active:
		return manager.Retry(r.refuse(ctx, cdi, stub.Because("ConfigError", "A cluster has only one CDI resource, and that is %s", active)))
	case stub.Deleting(cdi):
		return r.uninstall(ctx, cdi)
	default:
		return r.install(ctx, cdi, nil)
	}
}

// install keeps the stub working. It also runs during an uninstall that is blocked, for the given cause.
func (r *reconciler) install(ctx context.Context, cdi resource, uninstallBlocker *stub.Cause) (ctrl.Result, error) {
	// Stored before any CRD exists, so that a crash cannot orphan one.
	if err := finalizer.Ensure(ctx, r.live, cdi.CDI, cdiv1.Finalizer); err != nil {
		return manager.Retry(err)
	}

	var requeue manager.Requeue
	seen := observation{uninstallBlocker: uninstallBlocker, notices: r.webhooks.Conditions()}
	for _, crd := range r.crds {
		seen.crds = append(seen.crds, r.applyCRD(ctx, cdi.CDI, crd, &requeue))
	}
	installation := installationOf(cdi.CDI, seen.crds)
	r.cluster.Gate.Set(installation)

	r.publishSettings(ctx, cdi.CDI, installation, &seen, &requeue)
	if installation.Serves(cdiv1.DataImportCronCRDName) {
		var crons cdiv1.DataImportCronList
		if err := r.cluster.Cache.List(ctx, &crons); !apply.IsAbsent(err) {
			requeue.OnError(err)
		}
		seen.crons = crons.Items
	}
	requeue.OnError(r.saveStatus(ctx, cdi, installedStatus(cdi.Status, seen, r.version, time.Now())))
	return requeue.Result()
}

func (r *reconciler) refuse(ctx context.Context, cdi resource, why *stub.Cause) error {
	return r.saveStatus(ctx, cdi, refusedStatus(cdi.Status, why, r.version, time.Now()))
}

func (r *reconciler) release(ctx context.Context, cdi resource) error {
	return finalizer.Remove(ctx, r.live, cdi.metadata(), cdiv1.Finalizer)
}

func (r *reconciler) saveStatus(ctx context.Context, cdi resource, status cdiv1.CDIStatus) error {
	if equality.Semantic.DeepEqual(cdi.Status, status) {
		return nil
	}
	updated := cdi.DeepCopy()
	updated.Status = status
	patch, err := stub.PatchFrom(cdi.CDI).Data(updated)
	if err != nil {
		return err
	}
	if err := r.live.Patch(ctx, cdi.metadata(), client.RawPatch(types.MergePatchType, patch)); err != nil {
		return client.IgnoreNotFound(fmt.Errorf("store the status: %w", err))
	}
	r.announce(cdi.CDI, status)
	return nil
}

// announce records an event when a fault begins, and when a version has been deployed.
func (r *reconciler) announce(cdi *cdiv1.CDI, next cdiv1.CDIStatus) {
	const maxNoteBytes = 1024
	before, fault := conditions.Find(cdi.Status.Conditions, conditions.Degraded), conditions.Find(next.Conditions, conditions.Degraded)
	if conditions.IsTrue(next.Conditions, conditions.Degraded) && fault.Reason != before.Reason {
		r.events.Eventf(cdi, nil, corev1.EventTypeWarning, fault.Reason, "Reconcile", "%s", conditions.Truncate(fault.Message, maxNoteBytes))
	}
	if next.ObservedVersion != cdi.Status.ObservedVersion {
		r.events.Eventf(cdi, nil, corev1.EventTypeNormal, reasonDeployed, "Deploy", "Deployed version %s", next.ObservedVersion)
	}
}
