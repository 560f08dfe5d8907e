// Package storageversion moves the stored HyperConvergeds to the version that their CRD stores, in either direction.
//
// The CRD's status.storedVersions is the only record of progress, and it is trimmed last. Every earlier step can be
// repeated, so a crash at any point is safe.
package storageversion

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"k8s.io/apiextensions-apiserver/pkg/apihelpers"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
)

// +kubebuilder:rbac:groups=apiextensions.k8s.io,resources=customresourcedefinitions;customresourcedefinitions/status,resourceNames=hyperconvergeds.hco.kubevirt.io,verbs=patch

// Setup adds the controller, and a readiness check that fails once a migration has been failing for longer than
// the grace. No status could say so: until it is done, every write of a HyperConverged fails in the same way.
// The manager's scheme must know CRDs.
func Setup(env manager.Environment, crd cache.Outline, grace time.Duration) error {
	writer, err := env.NewWriter(pass.Options{Owner: component.Owner})
	if err != nil {
		return err
	}
	r := &reconciler{writer: writer, live: env.Cache.Client, crd: crd}
	env.Readiness.Add("storage-version", func(context.Context) error {
		if f := r.failing.Load(); f != nil && time.Since(f.since) > grace {
			return fmt.Errorf("the HyperConverged cannot be moved to the version that its CRD stores: %s", f.message)
		}
		return nil
	})
	changes := env.Cache.Source(crd.Scope, cache.Enqueue(ctrl.Request{NamespacedName: client.ObjectKey{Name: v1beta1.CRDName}}))
	return env.Add(manager.Controller{Name: "storageversion", Reconciler: r, Sources: []source.Source{changes}})
}

type reconciler struct {
	writer *pass.Writer
	live   client.Reader
	crd    cache.Outline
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
	crd, err := r.crd.Get(ctx)
	if p.Check(err) && crd != nil && !kube.Deleting(crd) {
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
	p.After(wait)
	rewritten := r.rewriteAll(ctx, p, version)
	if rewritten && wait <= 0 {
		trimmed := *crd.Status.DeepCopy()
		trimmed.StoredVersions = []string{version}
		pass.SetStatus(ctx, p, kube.CRD, crd, crd.Status, trimmed)
	}
}

// rewriteAll reports whether every HyperConverged has been written once more. The API server then encodes it anew.
func (r *reconciler) rewriteAll(ctx context.Context, p *pass.Pass, version string) bool {
	all, err := stored.List(ctx, r.live)
	done := p.Check(err)
	for _, listed := range all {
		done = rewrite(ctx, p, listed, version) && done
	}
	return done
}

// rewrite never gives up on v1beta1, since nothing here is worth losing the fields' owners for.
func rewrite(ctx context.Context, p *pass.Pass, listed *unstructured.Unstructured, version string) bool {
	before := stored.InUsersVersion(listed, component.Owner.FieldManager)
	after := before.DeepCopy()
	if version == v1beta1.GroupVersion.Version { // v1 is about to be turned off.
		after.SetManagedFields(convert.OwnersInV1beta1(convert.ToV1beta1(before)))
	}
	_, done := p.Edit(ctx, apply.Edit{Before: before, After: after, EvenIfUnchanged: true})
	return done
}
