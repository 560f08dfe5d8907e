package cluster

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestJudgeOperator(t *testing.T) {
	now, exists := time.Now(), metav1.ObjectMeta{UID: "uid"}
	lease := func(holder string, age time.Duration) coordinationv1.Lease {
		return coordinationv1.Lease{ObjectMeta: exists, Spec: coordinationv1.LeaseSpec{
			HolderIdentity: &holder, RenewTime: new(metav1.NewMicroTime(now.Add(-age))), LeaseDurationSeconds: new(int32(15)),
		}}
	}
	ready := appsv1.Deployment{ObjectMeta: exists, Status: appsv1.DeploymentStatus{ReadyReplicas: 1}}
	pulling := corev1.Pod{Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
		{State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}}},
	}}}

	for name, tc := range map[string]struct {
		lease      coordinationv1.Lease
		deployment appsv1.Deployment
		pods       []corev1.Pod
		state      OperatorState
		why        string
	}{
		"a local process":     {lease: lease("a", 0), state: Running},
		"unready but leading": {lease: lease("a", 0), deployment: appsv1.Deployment{ObjectMeta: exists}, pods: []corev1.Pod{{}}, state: Running},
		"with no election":    {deployment: ready, pods: []corev1.Pod{{}}, state: Running},
		"stopped":             {lease: lease("", 0), state: NotRunning, why: "nobody holds"},
		"killed":              {lease: lease("a", time.Minute), state: NotRunning, why: "nobody holds"},
		"scaled down":         {lease: lease("a", 0), deployment: ready, state: NotRunning, why: "no pod"},
		"a wrong image":       {deployment: appsv1.Deployment{ObjectMeta: exists}, pods: []corev1.Pod{pulling}, state: NotRunning, why: "ImagePullBackOff"},
		"never installed":     {state: NotFound},
	} {
		got := judgeOperator(&tc.lease, &tc.deployment, tc.pods, now)
		assert.Equal(t, tc.state, got.State, name)
		assert.Contains(t, got.Why, tc.why, name)
	}
}
