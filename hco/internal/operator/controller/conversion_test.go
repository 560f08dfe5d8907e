package controller

import (
	"context"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestWhatRequestsShowOfTheConversion(t *testing.T) {
	start, now := time.Unix(100, 0), time.Unix(200, 0)
	refusal, timeout := errors.New("conversion webhook for hco.kubevirt.io/v1 failed"), fmt.Errorf("get: %w", context.DeadlineExceeded)
	works, hangs := conversionState{patience: time.Second}, conversionState{failingSince: start, patience: 40 * time.Second}
	for name, tc := range map[string]struct {
		before conversionState
		err    error
		took   time.Duration
		want   conversionState
	}{
		"a timeout starts no grace":            {works, timeout, time.Second, conversionState{failingSince: now, patience: 2 * time.Second}},
		"patience has a limit":                 {hangs, timeout, time.Minute, conversionState{failingSince: start, patience: time.Minute}},
		"the API server's word starts it":      {hangs, refusal, 0, conversionState{start, now, hangs.patience}},
		"and only once":                        {conversionState{start, start, time.Second}, refusal, 0, conversionState{start, start, time.Second}},
		"another failure shows nothing":        {works, errors.New("forbidden"), 0, works},
		"a slow answer makes the next patient": {hangs, nil, 3 * time.Second, conversionState{patience: 6 * time.Second}},
		"a quick answer ends it all":           {conversionState{start, start, time.Minute}, nil, time.Millisecond, conversionState{patience: minConversionPatience}},
	} {
		assert.Equal(t, tc.want, tc.before.after(tc.err, tc.took, now), name)
	}
}
