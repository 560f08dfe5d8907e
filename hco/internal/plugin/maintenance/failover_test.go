package maintenance

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/internal/model/machines"
)

func TestAnySignOfLifeRefusesAFailover(t *testing.T) {
	const silentFor = 2 * time.Minute
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	for name, tc := range map[string]struct {
		ready corev1.ConditionStatus
		// lease and heartbeat are how long ago they were written.
		lease, heartbeat time.Duration
		refusal          string
	}{
		"all is silent":                    {corev1.ConditionUnknown, time.Hour, time.Hour, ""},
		"it is ready":                      {corev1.ConditionTrue, time.Hour, time.Hour, "still reports"},
		"it says that it is not ready":     {corev1.ConditionFalse, time.Hour, time.Hour, "still reports"},
		"it has just come back":            {corev1.ConditionUnknown, time.Second, time.Hour, "still reports"},
		"only the kubelet has died":        {corev1.ConditionUnknown, time.Hour, time.Minute, "outlived"},
		"virt-handler died with it":        {corev1.ConditionUnknown, silentFor + 20*time.Second, silentFor + 10*time.Second, ""},
		"before Kubernetes had noticed":    {corev1.ConditionUnknown, silentFor + 50*time.Second, silentFor + 15*time.Second, "outlived"},
		"its clock was far ahead, and off": {corev1.ConditionUnknown, -time.Hour, -time.Hour, ""},
	} {
		node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{machines.HeartbeatAnnotation: now.Add(-tc.heartbeat).Format(time.RFC3339)}}}
		node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: tc.ready, LastTransitionTime: metav1.NewTime(now.Add(-silentFor))}}
		if err := (signs{node: node, renewed: now.Add(-tc.lease), now: now}).refusal(); tc.refusal == "" {
			assert.NoError(t, err, name)
		} else {
			assert.ErrorContains(t, err, tc.refusal, name)
		}
	}
}
