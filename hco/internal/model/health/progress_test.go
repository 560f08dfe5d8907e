package health

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

func TestIsMereProgress(t *testing.T) {
	status := func(generation int64, available, progressing, degraded bool, more ...api.Condition) hcov1.HyperConvergedStatus {
		return hcov1.HyperConvergedStatus{ObservedGeneration: generation, Conditions: conditions.SettleMeta(nil, append(more,
			conditions.New(conditions.Available, available, "Any", ""),
			conditions.New(conditions.Progressing, progressing, "Any", ""),
			conditions.New(conditions.Degraded, degraded, "Any", "")), generation, time.Time{})}
	}
	installing := status(1, false, true, false)
	for name, tc := range map[string]struct {
		stored, next hcov1.HyperConvergedStatus
		want         bool
	}{
		"still installing":     {installing, installing, true},
		"the first status":     {hcov1.HyperConvergedStatus{}, installing, false},
		"now available":        {installing, status(1, true, false, false), false},
		"no longer available":  {status(1, true, true, false), installing, false},
		"a rollout":            {status(1, true, true, false), status(1, true, true, false), false},
		"still degraded":       {status(1, false, true, true), status(1, false, true, true), false},
		"another spec":         {installing, status(2, false, true, false), false},
		"a notice has gone":    {status(1, false, true, false, conditions.New("Notice", true, "Any", "")), installing, false},
		"a notice has arrived": {installing, status(1, false, true, false, conditions.New("Notice", true, "Any", "")), false},
	} {
		assert.Equal(t, tc.want, IsMereProgress(tc.stored, tc.next), name)
	}
}
