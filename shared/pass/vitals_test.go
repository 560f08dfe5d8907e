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
		vitals := &Vitals{Grace: timing.Default().StatusGrace}
		p := (&Writer{Options: Options{Vitals: vitals}}).Begin(reconcile.Request{})
		failFor := func(seconds int) {
			for range seconds {
				p.noteVitals(errors.New("forbidden"))
				time.Sleep(time.Second)
			}
		}

		failFor(15)
		assert.NoError(t, vitals.Err(t.Context()))
		failFor(1)
		assert.ErrorContains(t, vitals.Err(t.Context()), "forbidden")

		p.noteVitals(nil)
		failFor(15)
		assert.NoError(t, vitals.Err(t.Context()), "a success begins the grace anew")
	})
}
