package manager

import (
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	coordinationv1 "k8s.io/api/coordination/v1"
)

func TestATermEndsWithItsLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var own term
		renew := func(holder string, transitions int32, takes time.Duration, refusal error) error {
			lease := &coordinationv1.Lease{Spec: coordinationv1.LeaseSpec{
				HolderIdentity: &holder, LeaseTransitions: &transitions, LeaseDurationSeconds: new(int32(15)),
			}}
			_, err := own.renew(lease, func() (*coordinationv1.Lease, error) {
				time.Sleep(takes)
				return lease, refusal
			})
			return err
		}
		assert.False(t, own.hasLapsed(time.Now()), "a standby has no term, and must be able to review a scraper's token")

		require.NoError(t, renew("us", 3, 4*time.Second, nil))
		assert.False(t, own.hasLapsed(time.Now().Add(11*time.Second)))
		time.Sleep(12 * time.Second)
		assert.True(t, own.hasLapsed(time.Now()), "the term counts from when the renewal was sent")

		require.Error(t, renew("us", 3, 0, errors.New("conflict")))
		assert.True(t, own.hasLapsed(time.Now()))
		require.NoError(t, renew("us", 3, 0, nil))
		assert.False(t, own.hasLapsed(time.Now()), "nobody else has led meanwhile")

		time.Sleep(time.Minute)
		require.ErrorIs(t, renew("us", 5, 0, nil), errSuperseded)
		assert.True(t, own.hasLapsed(time.Now()))
	})
}
