package plan

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestAStuckCommandEndsWithinASecond(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cause, stuck := errors.New("time ran out"), make(chan struct{})
		defer close(stuck)
		ctx, cancel := context.WithTimeoutCause(t.Context(), time.Minute, cause)
		defer cancel()
		start := time.Now()
		assert.ErrorIs(t, Bound(ctx, func() error { <-stuck; return nil }), cause)
		assert.Less(t, time.Since(start), time.Minute+time.Second)
	})
}

func TestACleanUpThatHangsLeavesTheCommandItsLastWord(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		assert.EqualError(t, Bound(ctx, func() error {
			lastChance, cancel := ForCleanUp(ctx)
			defer cancel()
			assert.NoError(t, lastChance.Err())
			<-lastChance.Done()
			return errors.New("the order may still stand")
		}), "the order may still stand")
	})
}
