// Package failures writes on each of SSP's crons why its poll or its import fails, and when a first poll is to be tried again.
//
// It is a controller of its own, so that a failing image neither starts a pass over all that SSP deploys, nor shows in SSP's health.
package failures

import (
	"context"
	"maps"
	"slices"
	"sync/atomic"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
	"sigs.k8s.io/controller-runtime/pkg/source"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/decode"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
	"keelson.dev/shared/ownership"
	"keelson.dev/shared/pass"
	"keelson.dev/ssp/api/failure"
	"keelson.dev/ssp/internal/operand"
)

// +kubebuilder:rbac:groups=cdi.kubevirt.io,resources=dataimportcrons,verbs=list;watch;patch

// delayPerCron lets changes share a pass, since each pass reads all crons. With a thousand it is still shorter than a failed pod lasts.
const delayPerCron = 5 * time.Millisecond

var (
	ours = ownership.Selector(operand.Owner.Operator)
	// cronScope is the one that the golden images have anyway, so it takes no further watch.
	cronScope = cache.Scope{Kind: operand.DataImportCron.Kind, Optional: true, Labels: ours.String(), Keep: cache.Whole}
)

// Recorder reads only from memory, and watches only while there is something to see.
type Recorder struct {
	cache  *cache.Cache
	writer *pass.Writer

	namespaces atomic.Pointer[[]string]
	changed    cache.Signal
	cronCount  atomic.Int64

	watches *cache.OnDemand
	pollers summaries[failure.Poller]
	volumes summaries[volume]
}

// Setup adds the controller. It is idle until it is told to Follow.
func Setup(env manager.Environment) (*Recorder, error) {
	writer, err := env.NewWriter(pass.Options{Owner: operand.Owner})
	if err != nil {
		return nil, err
	}
	r := &Recorder{cache: env.Cache, writer: writer, pollers: summaries[failure.Poller]{}, volumes: summaries[volume]{}}
	r.watches = env.Cache.OnDemand(func(cache.Scope) cache.Handler { return r.enqueue })
	return r, env.Add(manager.Controller{Name: "image-failures", Reconciler: r, Sources: []source.Source{
		r.watches,
		r.changed.Source(r.enqueue),
		env.Cache.Source(cronScope, r.enqueue),
		env.Cache.Source(cache.Definitions, cache.Handler(r.enqueue).Named(cdiv1.CDICRDName)),
	}})
}

// Follow gives the namespaces that the SSP resource names or has named. Only there can a cron be proven to be SSP's.
func (r *Recorder) Follow(namespaces []string) {
	if before := r.namespaces.Swap(&namespaces); !slices.Equal(api.OrZero(before), namespaces) {
		r.changed.Raise()
	}
}

func (r *Recorder) enqueue(_ cache.Change, queue cache.Queue) {
	queue.AddAfter(reconcile.Request{}, time.Duration(r.cronCount.Load())*delayPerCron)
}

// Reconcile brings the records of all crons up to date.
func (r *Recorder) Reconcile(ctx context.Context, req reconcile.Request) (reconcile.Result, error) {
	p, j := r.writer.Begin(req), &judge{now: time.Now(), timings: r.writer.Timings}
	crons := r.listCrons(ctx)
	seen := r.observe(ctx, crons)

	var edits []apply.Edit
	for _, cron := range crons {
		after := cron.DeepCopy()
		poll, imported := seen.records(j, cron)
		failure.Record(after, poll, imported)
		if !maps.Equal(cron.Annotations, after.Annotations) {
			edits = append(edits, apply.Edit{Before: cron, After: after, Unlocked: true}) // CDI writes a cron with each step of its import.
		}
	}
	p.Each(ctx, len(edits), func(i int, p *pass.Pass) { p.Edit(ctx, edits[i]) })
	p.After(j.recheck)
	return p.Result()
}

// listCrons returns none while they are not known. Their first list starts another pass.
func (r *Recorder) listCrons(ctx context.Context) (crons []*cdiv1.DataImportCron) {
	namespaces, list := api.OrZero(r.namespaces.Load()), operand.DataImportCron.EmptyList()
	if len(namespaces) == 0 || r.cache.LastKnown().List(ctx, list, client.MatchingLabelsSelector{Selector: ours}) != nil {
		return nil
	}
	r.cronCount.Store(int64(len(list.Items)))
	for i := range list.Items {
		if stored := &list.Items[i]; operand.Owner.Proves(operand.DataImportCron.Name(), stored, namespaces) && !kube.Deleting(stored) {
			cron, _ := decode.Resource[cdiv1.DataImportCron](stored)
			crons = append(crons, cron)
		}
	}
	return crons
}

// observation lacks a scope that has not been listed yet.
type observation struct {
	cdiNamespace string
	// pollers are by their crons, and volumes by their own names.
	pollers map[cache.Scope]map[client.ObjectKey][]failure.Poller
	volumes map[cache.Scope]map[client.ObjectKey]volume
}

// observe also starts the watches that the crons call for, and ends all others.
func (r *Recorder) observe(ctx context.Context, crons []*cdiv1.DataImportCron) observation {
	seen := observation{pollers: map[cache.Scope]map[client.ObjectKey][]failure.Poller{}}
	var watched []cache.Scope
	if memory := r.cache.LastKnown(); len(crons) > 0 && hasFullCDI(ctx, memory) {
		watched, seen.cdiNamespace = append(watched, bindingScope), findCDINamespace(ctx, memory)
	}
	ofPollers, ofVolumes := map[cache.Scope]bool{}, map[cache.Scope]bool{}
	for _, cron := range crons {
		ofPollers[pollerScope(cron, seen.cdiNamespace)], ofVolumes[volumeScope(cron)] = true, true
	}
	delete(ofPollers, cache.Scope{})
	delete(ofVolumes, cache.Scope{})
	r.watches.Set(slices.Concat(watched, r.pollers.keep(r.cache, ofPollers, summarizePod), r.volumes.keep(r.cache, ofVolumes, summarizeVolume))...)

	ctx, cancel := context.WithTimeout(ctx, listPatience)
	defer cancel()
	seen.volumes = r.volumes.read(ctx)
	for scope, pollers := range r.pollers.read(ctx) {
		byCron := map[client.ObjectKey][]failure.Poller{}
		for _, poller := range pollers {
			byCron[poller.Cron] = append(byCron[poller.Cron], poller)
		}
		seen.pollers[scope] = byCron
	}
	return seen
}

// records leaves a record as it is while what it rests on cannot be seen.
func (o observation) records(j *judge, cron *cdiv1.DataImportCron) (*failure.Poll, *failure.Import) {
	poll, imported := failure.PollOf(cron), failure.ImportOf(cron)
	if pollers, isListed := o.pollers[pollerScope(cron, o.cdiNamespace)]; isListed {
		poll = j.poll(cron, pollers[client.ObjectKeyFromObject(cron)])
	}
	if volumes, isListed := o.volumes[volumeScope(cron)]; isListed {
		imported = j.importing(cron, volumes[client.ObjectKey{Namespace: cron.Namespace, Name: failure.Importing(cron)}])
	}
	return poll, imported
}
