package controller

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/workloads"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

const (
	// Labels must stay for settledLooks in a row before we believe that CDI has stopped changing them.
	// It puts one back within the time between two looks.
	settledLooks = 4
	lookInterval = 500 * time.Millisecond
	// quickRounds is how often labels are set before the pauses grow. CDI often undoes the first round or two.
	quickRounds = 10
	maxPause    = time.Minute
)

// moveToPlaceholder reports whether old's image has been the placeholder's for long enough that old can go.
func (p *pass) moveToPlaceholder(ctx context.Context, old *cdiv1.DataImportCron, placeholder operand.Want) bool {
	progress := p.handovers.get(old.UID)
	if !time.Now().Before(progress.nextLook) {
		changed, err := p.labelForPlaceholder(ctx, old, placeholder)
		if err != nil {
			p.failed(blame(placeholder, err, health.RequestFailed), err)
			return false
		}
		progress = p.handovers.record(old.UID, changed)
		// A cron that retains its imports can lose nothing, so it need not wait for a CDI that never stops.
		if progress.cleanLooks >= settledLooks || progress.contested() && old.Spec.RetentionPolicy != cdiv1.RetainNone {
			p.handovers.end(old.UID)
			return true
		}
	}

	ref := operand.DataImportCron.Ref(old.Namespace, old.Name)
	if progress.contested() {
		p.found(health.Removing, "%s cannot be replaced without losing its image, whose labels keep being put back. "+
			"CDI stops only if DataSource %s has the label %s", ref, old.Spec.ManagedDataSource, cdiv1.LabelDataImportCron)
	} else {
		p.found(health.Removing, "%s is being replaced", ref)
	}
	p.requeue.After(max(time.Until(progress.nextLook), time.Millisecond))
	return false
}

// labelForPlaceholder makes the placeholder if need be, and reports whether any label had to change.
func (p *pass) labelForPlaceholder(ctx context.Context, old *cdiv1.DataImportCron, placeholder operand.Want) (changed bool, err error) {
	stored, err := p.readMetadata(ctx, placeholder.Ref())
	if err == nil && stored == nil {
		_, err = p.applier.Apply(ctx, placeholder.Intent)
	}
	if err != nil {
		return false, err
	}
	return p.relabelImage(ctx, old, placeholder.Object.GetName(), placeholder.Object.GetLabels()[workloads.RetentionLabel])
}

// handover is the progress of moving one cron's image to a placeholder.
type handover struct {
	// rounds counts the looks that had to change a label, and cleanLooks those since the last of them.
	rounds, cleanLooks int
	nextLook           time.Time
}

func (h handover) contested() bool { return h.rounds > quickRounds }

// handovers are those under way, by the UID of the old cron. A restart loses them, which only makes each wait again.
type handovers struct {
	mu    sync.Mutex
	byUID map[types.UID]handover
}

func (h *handovers) get(cron types.UID) handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.byUID[cron]
}

// record counts a look, and sets the time of the next.
func (h *handovers) record(cron types.UID, changed bool) handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	progress, pause := h.byUID[cron], lookInterval
	progress.cleanLooks++
	if changed {
		progress.rounds, progress.cleanLooks = progress.rounds+1, 0
		pause += min(time.Duration(max(0, progress.rounds-quickRounds))*time.Second, maxPause)
	}
	progress.nextLook = time.Now().Add(pause)
	h.byUID[cron] = progress
	return progress
}

func (h *handovers) end(cron types.UID) {
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.byUID, cron)
}

// contested counts the handovers that CDI keeps undoing. It also forgets those that no pass has come back to.
func (h *handovers) contested() (count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.byUID, func(_ types.UID, progress handover) bool { return time.Since(progress.nextLook) > maxPause })
	for _, progress := range h.byUID {
		if progress.contested() {
			count++
		}
	}
	return count
}
