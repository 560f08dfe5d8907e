package catalog

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
	"keelson.dev/shared/certs"
	"keelson.dev/shared/ciphers"
	"keelson.dev/shared/finding"
	"keelson.dev/ssp/internal/health"
	"keelson.dev/ssp/internal/operand"
)

func TestJudgeRollout(t *testing.T) {
	stalled := []appsv1.DeploymentCondition{{Type: appsv1.DeploymentProgressing, Status: corev1.ConditionFalse}}
	refused := []appsv1.DeploymentCondition{{Type: appsv1.DeploymentReplicaFailure, Status: corev1.ConditionTrue}}
	for name, tc := range map[string]struct {
		generation              int64
		all, updated, available int32
		conditions              []appsv1.DeploymentCondition
		want                    []finding.Reason
	}{
		"done":                   {2, 2, 2, 2, nil, nil},
		"new":                    {0, 0, 0, 0, nil, []finding.Reason{finding.Waiting}},
		"an edit not yet seen":   {1, 2, 2, 2, nil, []finding.Reason{health.RollingOut}},
		"an old pod remains":     {2, 3, 2, 2, nil, []finding.Reason{health.RollingOut}},
		"one is down":            {2, 2, 2, 1, nil, []finding.Reason{health.RollingOut}},
		"stalled":                {2, 3, 1, 2, stalled, []finding.Reason{health.RollingOut, health.RolloutFailed}},
		"stalled before an edit": {1, 3, 1, 2, stalled, []finding.Reason{health.RollingOut}},
		"pods are refused":       {2, 0, 0, 0, refused, []finding.Reason{finding.Waiting, health.RolloutFailed}},
	} {
		var got []finding.Reason
		for _, f := range judgeRollout(&appsv1.Deployment{
			ObjectMeta: metav1.ObjectMeta{Generation: 2},
			Spec:       appsv1.DeploymentSpec{Replicas: new(int32(2))},
			Status: appsv1.DeploymentStatus{
				ObservedGeneration: tc.generation, Replicas: tc.all, UpdatedReplicas: tc.updated, AvailableReplicas: tc.available, Conditions: tc.conditions,
			},
		}) {
			got = append(got, f.Reason)
		}
		assert.Equal(t, tc.want, got, name)
	}
}

func TestALostSecretKeepsTheOldCertificateTrustedForAWhile(t *testing.T) {
	in, v := input(), validatorIn("")
	in.ValidatorImage, in.CertLifetime, in.Now = "image", 24*time.Hour, time.Now()
	registered := ours(v.registration([]byte("old ")))
	observed := operand.Observed{v.webhooks: registered}

	plan := planValidator(in, observed)
	assert.Contains(t, plan.Spared, v.webhooks)
	issued, _ := wantFor(plan, v.secret)
	secret := ours(issued.Object.(*corev1.Secret))
	secret.CreationTimestamp = metav1.NewTime(in.Now)
	observed[v.secret] = secret

	trustedAfter := func(wait time.Duration) string {
		in.Now = in.Now.Add(wait)
		want, found := wantFor(planValidator(in, observed), v.webhooks)
		require.True(t, found)
		registered.Webhooks = want.Object.(*admissionv1.ValidatingWebhookConfiguration).Webhooks
		return string(registered.Webhooks[0].ClientConfig.CABundle)
	}
	bundle := string(secret.Data[certs.Bundle])
	assert.Equal(t, "old "+bundle, trustedAfter(0))
	assert.Equal(t, "old "+bundle, trustedAfter(time.Minute))
	assert.Equal(t, bundle, trustedAfter(mountDelay))
}

func TestTLSFlags(t *testing.T) {
	assert.Equal(t, []string{"--tls-ciphers=" + strings.Join(ciphers.Intermediate(), ","), "--tls-min-version=VersionTLS12"}, tlsFlags(nil))
	assert.Equal(t, []string{"--tls-min-version=VersionTLS13"}, tlsFlags(&api.TLSSecurityProfile{Type: api.TLSProfileModern}))
	assert.Equal(t, []string{"--tls-ciphers=A,B", "--tls-min-version=VersionTLS11"},
		tlsFlags(&api.TLSSecurityProfile{Custom: &api.CustomTLSProfile{Ciphers: []string{"A", "B"}, MinTLSVersion: api.VersionTLS11}}))
}

func TestTheValidatorPullsWithTheGivenSecrets(t *testing.T) {
	in := input()
	in.ValidatorPullSecrets = []string{"a", "b"}
	assert.Equal(t, []corev1.LocalObjectReference{{Name: "a"}, {Name: "b"}}, validatorIn("").pod(in, nil).ImagePullSecrets)
}

func TestTheValidatorFollowsTheOperatorsPod(t *testing.T) {
	observed := operand.Observed{operand.Pod.Ref("", "own"): &corev1.Pod{Spec: corev1.PodSpec{
		Containers:       []corev1.Container{{Name: "sidecar", Image: "proxy"}, {Name: "ssp-operator", Image: "mirrored"}},
		ImagePullSecrets: []corev1.LocalObjectReference{{Name: "login"}},
	}}}
	for name, tc := range map[string]struct {
		settings      operand.Settings
		image, secret string
	}{
		"by default":           {operand.Settings{FollowPod: "own", ValidatorImage: "built"}, "mirrored", "login"},
		"with its own Secrets": {operand.Settings{FollowPod: "own", ValidatorPullSecrets: []string{"given"}}, "mirrored", "given"},
		"with its own image":   {operand.Settings{ValidatorImage: "given", ValidatorPullSecrets: []string{"given"}}, "given", "given"},
	} {
		got := withOwnImage(tc.settings, observed)
		assert.Equal(t, tc.image, got.ValidatorImage, name)
		assert.Equal(t, []string{tc.secret}, got.ValidatorPullSecrets, name)
	}
}
