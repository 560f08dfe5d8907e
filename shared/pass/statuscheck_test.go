package pass

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"keelson.dev/shared/timing"
)

func TestAStatusMayFailToBeStoredFor15Seconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		statusCheck := &StatusCheck{Grace: timing.Default().StatusGrace}
		p := (&Writer{Options: Options{StatusCheck: statusCheck}}).Begin(reconcile.Request{})
		failFor := func(seconds int) {
			for range seconds {
				p.noteStored(errors.New("forbidden"))
				time.Sleep(time.Second)
			}
		}

		failFor(15)
		assert.NoError(t, statusCheck.Err(t.Context()))
		failFor(1)
		assert.ErrorContains(t, statusCheck.Err(t.Context()), "forbidden")

		p.noteStored(nil)
		failFor(15)
		assert.NoError(t, statusCheck.Err(t.Context()), "a success begins the grace anew")
	})
}
