package kube_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/kube"
	"keelson.dev/shared/timing"
)

func TestASilentLeaseOutlastsARestartAndExpiresWithin25Seconds(t *testing.T) {
	for name, duration := range map[string]int32{"a killed operator's": 15, "one that was released": 1} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				lease := &coordinationv1.Lease{Spec: coordinationv1.LeaseSpec{RenewTime: new(metav1.NowMicro()), LeaseDurationSeconds: &duration}}
				expiry := kube.LeaseExpiry(lease, timing.Default().LeaseSilence)

				time.Sleep(17 * time.Second) // A standby takes over by then.
				assert.Positive(t, time.Until(expiry))
				time.Sleep(8 * time.Second)
				assert.Negative(t, time.Until(expiry))
			})
		})
	}
}
