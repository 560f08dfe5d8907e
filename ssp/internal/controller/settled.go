package controller

import (
	"maps"
	"reflect"
	"sync"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/shared/cache"
	sspv1 "keelson.dev/ssp/api/v1beta3"
	"keelson.dev/ssp/internal/operand"
)

// settled remembers where there was nothing left to do and nothing to report. An operand is a pure function of
// the SSP resource and of what it has read, so it need not run again until one of those changes.
type settled struct {
	// These are all of the SSP resource that a plan rests on.
	// The generation would not do for the spec, since it goes back when etcd is restored.
	uid                 types.UID
	spec                sspv1.SSPSpec
	labels, annotations map[string]string

	mu       sync.Mutex
	operands map[string]settledOperand
	// versions holds the one at which each object that follows from the resource alone was as wanted.
	versions map[operand.Ref]string
}

type settledOperand struct {
	outcome outcome
	view    *cache.View
}

// under returns what still holds for the resource, which is all or nothing. s may be nil.
func (s *settled) under(ssp *sspv1.SSP) *settled {
	if s != nil && s.uid == ssp.UID && reflect.DeepEqual(s.spec, ssp.Spec) && maps.Equal(s.labels, ssp.Labels) && maps.Equal(s.annotations, ssp.Annotations) {
		return s
	}
	return &settled{
		uid: ssp.UID, spec: *ssp.Spec.DeepCopy(), labels: ssp.Labels, annotations: ssp.Annotations,
		operands: map[string]settledOperand{}, versions: map[operand.Ref]string{},
	}
}

func (s *settled) recordOperand(op operand.Operand, result outcome, view *cache.View) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.operands[op.Name] = settledOperand{result, view}
}

// lookUp reports whether the operand is still settled.
func (s *settled) lookUp(op operand.Operand) (last settledOperand, holds bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	last, known := s.operands[op.Name]
	return last, known && last.view.Holds()
}

func (s *settled) recordObject(ref operand.Ref, obj client.Object) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.versions[ref] = obj.GetResourceVersion()
}

// pending leaves out the wants whose objects are still settled.
func (s *settled) pending(wants []operand.Want, observed operand.Observed) (left []operand.Want) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, want := range wants {
		if version, known := s.versions[want.Ref()]; !known || version != *observed.Version(want.Ref()) {
			left = append(left, want)
		}
	}
	return left
}
