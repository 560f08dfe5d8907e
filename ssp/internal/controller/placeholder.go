package controller

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/finding"
	"keelson.dev/shared/pass"
	"keelson.dev/shared/timing"
	"keelson.dev/ssp/internal/golden"
	"keelson.dev/ssp/internal/operand"
)

const (
	// Labels must stay for settledLooks in a row before we believe that CDI has stopped changing them.
	settledLooks = 4
	// usualRounds is how often labels may have to be set. CDI often undoes the first round or two.
	usualRounds = 6
	// forgetAfter drops a handover that no pass has come back to.
	forgetAfter = time.Minute
)

// moveToPlaceholder reports whether old's image has been the placeholder's for long enough that old can go.
func (s *run) moveToPlaceholder(ctx context.Context, p *pass.Pass, old *cdiv1.DataImportCron, placeholder operand.Want) bool {
	progress := s.handovers.get(old.UID)
	if !time.Now().Before(progress.nextLook) {
		if !s.ensurePlaceholder(ctx, p, placeholder) {
			return false
		}
		changed, done := s.relabelImage(ctx, p, old, placeholder)
		progress = s.handovers.record(old.UID, changed || !done, p.Timings())
		if progress.cleanLooks >= settledLooks || progress.contested() && golden.MayStopWaiting(old) {
			s.handovers.end(old.UID)
			return true
		}
	}
	ref := operand.DataImportCron.RefTo(old)
	if progress.contested() {
		p.Report(finding.New(finding.Removing, "%s cannot be replaced without losing its image, whose labels keep being put back. "+
			"CDI stops only if DataSource %s has the label %s", ref, old.Spec.ManagedDataSource, cdiv1.LabelDataImportCron))
	} else {
		p.Report(finding.New(finding.Removing, "%s is being replaced", ref))
	}
	p.After(max(time.Until(progress.nextLook), time.Millisecond))
	return false
}

func (s *run) ensurePlaceholder(ctx context.Context, p *pass.Pass, placeholder operand.Want) bool {
	if stored, err := s.readMetadata(ctx, placeholder.Ref()); stored != nil || !p.Check(err) {
		return stored != nil
	}
	_, done := p.Rewording(blame(placeholder)).Apply(ctx, placeholder.Intent)
	return done
}

// handover is the progress of moving one cron's image to a placeholder.
type handover struct {
	// rounds counts the looks that found a label wrong, and cleanLooks those since the last of them.
	rounds, cleanLooks int
	nextLook           time.Time
}

func (h handover) contested() bool { return h.rounds > usualRounds }

// handovers are those under way, by the UID of the old cron. A restart loses them, which only makes each wait again.
type handovers struct {
	mu    sync.Mutex
	byUID map[types.UID]handover
}

func (h *handovers) get(cron types.UID) handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	maps.DeleteFunc(h.byUID, func(_ types.UID, progress handover) bool { return progress.isForgotten() })
	return h.byUID[cron]
}

// record counts a look, and sets the time of the next. The write budget holds the labels back in a fight,
// so the looks slow down too.
func (h *handovers) record(cron types.UID, wrong bool, timings timing.Timings) handover {
	h.mu.Lock()
	defer h.mu.Unlock()
	progress, pause := h.byUID[cron], timings.HandoverLook
	if progress.cleanLooks++; wrong {
		progress.rounds, progress.cleanLooks = progress.rounds+1, 0
	}
	if wrong && progress.contested() {
		pause = timings.Recheck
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

// contested counts the handovers that CDI keeps undoing.
func (h *handovers) contested() (count int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, progress := range h.byUID {
		if progress.contested() && !progress.isForgotten() {
			count++
		}
	}
	return count
}

func (h handover) isForgotten() bool { return time.Since(h.nextLook) > forgetAfter }
