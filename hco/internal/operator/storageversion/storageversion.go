// Package storageversion moves the stored HyperConvergeds to the version that their CRD stores, in either direction.
//
// The CRD's status.storedVersions is the only record of progress, and it is trimmed last. Every earlier step can be
// repeated, so a crash at any point is safe.
package storageversion

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/watch"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions;customresourcedefinitions/status,resourceNames=hyperconvergeds.hco.kubevirt.io,verbs=patch

// Setup adds the controller, and a readiness check that fails once a migration has been failing for longer than
// the grace. No status could say so: until it is done, every write of a HyperConverged fails in the same way.
// The manager's scheme must know CRDs.
func Setup(mgr ctrl.Manager, env manager.Environment, grace time.Duration) error {
	writer, err := pass.NewWriter(pass.Options{Live: mgr.GetClient(), Owner: component.Owner, Timings: env.Timings})
	if err != nil {
		return err
	}
	crd, err := watch.New(mgr, kube.CRD.Resource(), "metadata.name="+v1beta1.CRDName)
	if err != nil {
		return err
	}
	// The loader never gives up on v1beta1, since nothing here is worth losing the fields' owners for.
	r := &reconciler{writer: writer, loader: stored.Loader{Reader: mgr.GetClient(), FieldManager: component.Owner.FieldManager, Grace: math.MaxInt64}}
	env.Readiness.Add("storage-version", func(context.Context) error {
		if f := r.failing.Load(); f != nil && time.Since(f.since) > grace {
			return fmt.Errorf("the HyperConverged cannot be moved to the version that its CRD stores: %s", f.message)
		}
		return nil
	})
	return ctrl.NewControllerManagedBy(mgr).Named("storageversion").WithOptions(pass.ControllerOptions(env.Timings)).
		WatchesRawSource(crd.Source(func(context.Context, *metav1.PartialObjectMetadata) []ctrl.Request {
			return []ctrl.Request{{NamespacedName: client.ObjectKey{Name: v1beta1.CRDName}}}
		})).
		Complete(r)
}

type reconciler struct {
	writer *pass.Writer
	loader stored.Loader
	// generation is that of the CRD in the last pass, and seen when that was first seen.
	generation int64
	seen       time.Time
	failing    atomic.Pointer[failure]
}

// failure is a run of passes that have failed.
type failure struct {
	since   time.Time
	message string
}

func (r *reconciler) Reconcile(ctx context.Context, req ctrl.Request) (ctrl.Result, error) {
	p := r.writer.Begin(req)
	crd := &apiextensionsv1.CustomResourceDefinition{}
	if found, err := kube.Get(ctx, r.writer.Live, kube.CRD, req.NamespacedName, crd); p.Check(err) && found && !kube.Deleting(crd) {
		p.Do(ctx, func() { r.migrate(ctx, p, crd) })
	}
	if trouble := p.Findings().Without(finding.Conflict).Join(); trouble.Found() {
		first := cmp.Or(r.failing.Load(), &failure{since: time.Now()})
		r.failing.Store(&failure{first.since, trouble.Message})
	} else {
		r.failing.Store(nil)
	}
	return p.Result()
}

func (r *reconciler) migrate(ctx context.Context, p *pass.Pass, crd *apiextensionsv1.CustomResourceDefinition) {
	version, err := apihelpers.GetCRDStorageVersion(crd)
	if !p.Check(err) || slices.Equal(crd.Status.StoredVersions, []string{version}) {
		return
	}
	if r.generation != crd.Generation {
		r.generation, r.seen = crd.Generation, time.Now()
	}
	// Until the CRD has reached every API server, one of them may still store a write in the old version.
	// The first rewrite does not wait, because until it is done the new version needs a live operator.
	wait := time.Until(r.seen.Add(p.Timings().CRDSpread))
	if p.After(wait); r.rewriteAll(ctx, p, version) && wait <= 0 {
		trimmed := *crd.Status.DeepCopy()
		trimmed.StoredVersions = []string{version}
		pass.SetStatus(ctx, p, kube.CRD, crd, crd.Status, trimmed)
	}
}

// rewriteAll reports whether every HyperConverged has been written once more. The API server then encodes it anew.
func (r *reconciler) rewriteAll(ctx context.Context, p *pass.Pass, version string) bool {
	all, err := stored.List(ctx, r.writer.Live)
	done := p.Check(err)
	for _, listed := range all {
		done = r.rewrite(ctx, p, client.ObjectKeyFromObject(listed), version) && done
	}
	return done
}

func (r *reconciler) rewrite(ctx context.Context, p *pass.Pass, key client.ObjectKey, version string) bool {
	before, err := r.loader.Load(ctx, key)
	if before == nil {
		return p.Check(err)
	}
	after := before.DeepCopy()
	if version == v1beta1.GroupVersion.Version { // v1 is about to be turned off.
		after.SetManagedFields(convert.OwnersInV1beta1(convert.ToV1beta1(before)))
	}
	_, done := p.Edit(ctx, apply.Edit{Before: before, After: after, EvenIfUnchanged: true})
	return done
}
