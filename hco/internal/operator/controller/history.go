package controller

import (
	"context"
	"fmt"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/history"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/shared/apply"
	"keelson.dev/shared/cache"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/pass"
)

// archive saves settings. Only its backlog may be used outside a pass.
type archive struct {
	store   history.Store
	backlog history.Backlog
	// numbering makes the components, which are written side by side, take turns.
	numbering sync.Mutex
	// latest is the last state of the HyperConverged that this process has saved, or nil.
	latest *unstructured.Unstructured
	// inForce is the digest of the settings that the components were last allowed to get.
	inForce string
}

// noteSettings puts each new spec of the served HyperConverged into the backlog.
func (r *reconciler) noteSettings(change cache.Change, _ cache.Queue) {
	if change.Key != r.key || change.After == nil || !pass.BeyondStatus(change) {
		return
	}
	hc := change.After.Unstructured()
	if change.Before == nil || history.Digest(change.Before.Unstructured()) != history.Digest(hc) {
		r.archive.backlog.Note(hc)
	}
}

// saveSettings saves those of the backlog, and then those of the HyperConverged, which is nil if it is gone.
// It reports whether nothing is left to save.
func (a *archive) saveSettings(ctx context.Context, p *pass.Pass, hc *unstructured.Unstructured) bool {
	p = p.For(health.HistoryPart)
	namespace, err := kube.GetMetadata(ctx, a.store.Reader, kube.Namespace, client.ObjectKey{Name: a.store.Namespace})
	if err == nil && (namespace == nil || kube.Deleting(namespace)) {
		return true // It takes the history along, and accepts nothing new.
	}
	save := func(state *unstructured.Unstructured) bool { return a.saveState(ctx, p, state) }
	saved := a.backlog.Drain(hc, func(state *unstructured.Unstructured) bool { return a.isRepeat(ctx, state) || save(state) })
	if saved && hc != nil {
		saved = save(hc)
	}
	a.prune(ctx, p)
	return saved
}

// isRepeat reports whether the watch, which may lag behind the passes, has brought a state that one of them has saved.
func (a *archive) isRepeat(ctx context.Context, state *unstructured.Unstructured) bool {
	if a.latest == nil || history.IsNewer(state, a.latest) {
		return false
	}
	has, _ := a.store.Has(ctx, state) // The attempt to save it will report the error.
	return has
}

func (a *archive) saveState(ctx context.Context, p *pass.Pass, hc *unstructured.Unstructured) bool {
	addition, saved := a.save(ctx, p, hc)
	if !saved {
		return false
	}
	if addition.Object != nil && a.latest != nil && !addition.FollowsDamage {
		has, err := a.store.Has(ctx, a.latest)
		addition.FollowsDamage = err == nil && (!has || history.Digest(a.latest) == history.Digest(hc))
	}
	if addition.FollowsDamage {
		p.Event(hc, nil, corev1.EventTypeWarning, "HistoryDamaged",
			fmt.Sprintf("The latest revision was deleted or cannot be read. The settings are now revision %d", addition.Number))
	}
	a.latest = hc
	return true
}

// save makes a resource's settings the latest revision of its kind, and reports whether they are.
func (a *archive) save(ctx context.Context, p *pass.Pass, resource *unstructured.Unstructured) (history.Addition, bool) {
	a.numbering.Lock()
	defer a.numbering.Unlock()
	addition, err := a.store.Add(ctx, resource, time.Now())
	if !p.Check(err) || addition.Object == nil {
		return addition, err == nil
	}
	_, created := p.Apply(ctx, apply.Intent{Object: addition.Object, IfVersion: new("")})
	return addition, created
}

func (a *archive) prune(ctx context.Context, p *pass.Pass) {
	surplus, err := a.store.Surplus(ctx)
	p.Check(err)
	for _, revision := range surplus {
		p.Delete(ctx, revision)
	}
}

// saveHistory comes before any component is written. Settings are saved before they take effect, so
// those that they replace have been too. Repairs need no saving, since they replace no setting.
func (s *run) saveHistory(ctx context.Context, p *pass.Pass) {
	s.unsaved = !s.archive.saveSettings(ctx, p, s.regarding) && !history.IsSkipped(s.hc)
	digest := history.Digest(s.regarding)
	if !s.unsaved || len(s.input.Existing) == 0 {
		s.archive.inForce = digest
	}
	s.holdsEdits, s.whyUnsaved = s.archive.inForce != digest, health.Unsaved(p.Findings())
}

// mayApply reports whether an existing component may be written. The history of the HyperConverged does not explain the spec
// of one that it has not listed yet, or of one that was paused to be edited by hand, so that spec is saved too.
func (s *run) mayApply(ctx context.Context, p *pass.Pass, c *child, intent apply.Intent) bool {
	isExplained := c.IsListed(c.Object, s.hc.HyperConverged) && health.StoredLine(s.hc.Status, c.Kind).PausedUntil == nil
	if isExplained && !s.holdsEdits || !touchesSpec(p.Differences(intent, c.Object)) {
		return true
	}
	return s.mayReplaceSpec(p, c) && (isExplained || s.saveComponent(ctx, p, c.Object))
}

// mayReplaceSpec reports whether the settings are saved that would change or delete a component, and says so if not.
func (s *run) mayReplaceSpec(p *pass.Pass, c *child) bool {
	if s.holdsEdits {
		c.SpecPending = true
		p.Report(s.whyUnsaved)
	}
	return !s.holdsEdits
}

// graceLeft counts from the request to delete the HyperConverged.
func (s *run) graceLeft() time.Duration {
	return time.Until(s.hc.DeletionTimestamp.Add(s.options.Limits.FailureGrace))
}
