package importcron

import (
	"context"
	"errors"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/source"

	"keelson.dev/cdi/api/provenance"
	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/cluster"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/cdi/internal/imagelabel"
	"keelson.dev/cdi/internal/kinds"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/workloads"
)

// sweeper deletes what was labelled to go with a cron that is gone or being deleted. A cron has no finalizer
// and may vanish while the operator is down, so a sweep starts from the labels, not from an event.
type sweeper struct {
	*cluster.Cluster
}

// SetupRetention adds the controller that carries out retentionPolicy None.
func SetupRetention(c *cluster.Cluster) error {
	s, sweep := &sweeper{c}, cache.Enqueue(ctrl.Request{NamespacedName: client.ObjectKey{Name: "sweep"}})
	return c.Add(manager.Controller{Name: "retention", Reconciler: c.Gate.Guard(s.reconcile, neededCRDs...), Sources: []source.Source{
		c.Gate.Changed.Source(sweep),
		c.Cache.Source(cluster.Crons, sweep.If(isDeletion)),
		c.Cache.Sources([]cache.Scope{cluster.DataSources, cluster.DataVolumes, cluster.Claims}, sweep.If(s.mayBeOrphaned)),
	}})
}

// mayBeOrphaned reports whether a change concerns an object that is to go with a cron which seems to be gone.
func (s *sweeper) mayBeOrphaned(change cache.Change) bool {
	return change.Key.Name == "" || slices.ContainsFunc(change.States(), func(state *cache.Object) bool {
		obj, cron := state.Metadata(), kinds.Cron.Metadata()
		if !mayGoWithCron(obj) {
			return false
		}
		err := s.Cache.LastKnown().Get(context.Background(), beside(obj, imagelabel.Cron(obj)), cron)
		return err != nil || kube.Deleting(cron)
	})
}

func isDeletion(change cache.Change) bool {
	return change.After == nil || kube.Deleting(change.After.Metadata())
}

// mayGoWithCron is for an object of any kind. It only says where to look.
func mayGoWithCron(obj metav1.Object) bool {
	return provenance.GoesWithCron(obj) || provenance.DataSourceGoesWithCron(obj)
}

// reconcile has no resource of its own, so its failures are only logged and tried again.
func (s *sweeper) reconcile(ctx context.Context, req ctrl.Request, _ gate.Installation) (ctrl.Result, error) {
	p, crons := s.Writer.Begin(req), map[client.ObjectKey]bool{}
	for _, kind := range []kube.Kind{kinds.DataSource, kinds.DataVolume, kinds.Claim} {
		for obj, err := range kube.Each(ctx, s.Live, kind, client.MatchingLabels{cdiv1.LabelDataImportCronCleanup: "true"}) {
			if p.Check(err) && mayGoWithCron(obj) {
				crons[beside(obj, imagelabel.Cron(obj))] = true
			}
		}
	}
	for cron := range crons {
		p.Do(ctx, func() { s.cleanUpAfter(ctx, p, cron) })
	}
	return p.Result()
}

// cleanUpAfter reads the objects before it confirms that the cron is gone. A successor that claims one
// in the meantime changes its version, and the deletion fails.
func (s *sweeper) cleanUpAfter(ctx context.Context, p *pass.Pass, cron client.ObjectKey) {
	images, imagesErr := readImages(ctx, s.Live, cron, workloads.IsImport)
	sources, sourcesErr := kube.Collect(kube.Each(ctx, s.Live, kinds.DataSource, labelledFor(cron)...))
	stored, cronErr := kube.GetMetadata(ctx, s.Live, kinds.Cron, cron)
	if !p.Check(errors.Join(imagesErr, sourcesErr, cronErr)) || stored != nil && !kube.Deleting(stored) {
		return
	}

	hasMetCron := func(obj metav1.Object) bool { return imagelabel.Cron(obj) == cron.Name && !provenance.Restored(obj) }
	disposable := func(volume metav1.Object) bool { return provenance.GoesWithCron(volume) && hasMetCron(volume) }
	for _, source := range sources {
		if provenance.DataSourceGoesWithCron(source) && hasMetCron(source) {
			p.Delete(ctx, source, kube.Unchanged(source))
		}
	}
	for _, image := range images {
		if removal, ok := image.removal(disposable); ok {
			removal.carryOut(ctx, p)
		} else if pvc := image.claim; pvc != nil && provenance.MadeByCDI(pvc) && disposable(pvc) && workloads.IsImport(image.volume) && hasMetCron(image.volume) {
			// As with a full CDI, a DataVolume that has lost the clean-up label does not save its claim.
			p.Delete(ctx, pvc, kube.Unchanged(pvc))
		}
	}
}
