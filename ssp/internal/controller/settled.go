package controller

import (
	"maps"
	"sync"

	"k8s.io/apimachinery/pkg/types"

	"keelson.dev/shared/cached"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// settledOperands remembers those that had nothing to do and nothing to report. An operand is a pure function of
// the SSP resource and of what it has read, so it need not run again until one of those changes.
type settledOperands struct {
	mu     sync.Mutex
	byName map[string]settledOperand
}

type settledOperand struct {
	outcome outcome
	view    *cached.View

	uid                 types.UID
	generation          int64
	labels, annotations map[string]string
}

func (s *settledOperands) record(op operand.Operand, ssp *sspv1.SSP, result outcome, view *cached.View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.byName[op.Name] = settledOperand{result, view, ssp.UID, ssp.Generation, ssp.Labels, ssp.Annotations}
}

// lookUp reports whether the operand is still settled.
func (s *settledOperands) lookUp(op operand.Operand, ssp *sspv1.SSP) (last settledOperand, holds bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last, known := s.byName[op.Name]
	return last, known && last.uid == ssp.UID && last.generation == ssp.Generation &&
		maps.Equal(last.labels, ssp.Labels) && maps.Equal(last.annotations, ssp.Annotations) && last.view.Holds()
}
