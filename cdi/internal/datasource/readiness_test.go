package datasource

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/shared/conditions"
)

func source(target cdiv1.DataSourceSource) *cdiv1.DataSource {
	return &cdiv1.DataSource{ObjectMeta: metav1.ObjectMeta{Namespace: "ns", Name: "self"}, Spec: cdiv1.DataSourceSpec{Source: target}}
}

func alias(namespace, name string) *cdiv1.DataSource {
	return source(cdiv1.DataSourceSource{DataSource: &cdiv1.Reference{Namespace: namespace, Name: name}})
}

func direct() *cdiv1.DataSource {
	return source(cdiv1.DataSourceSource{PVC: &cdiv1.Reference{Name: "disk"}})
}

func claimIn(phase corev1.PersistentVolumeClaimPhase) *corev1.PersistentVolumeClaim {
	return &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, Status: corev1.PersistentVolumeClaimStatus{Phase: phase}}
}

func TestReadiness(t *testing.T) {
	bound, neverFilled := claimIn(corev1.ClaimBound), claimIn(corev1.ClaimBound)
	neverFilled.Annotations = map[string]string{cdiv1.AnnotationCreatedForDataVolume: "uid"}
	volumeIn := func(phase cdiv1.DataVolumePhase) *cdiv1.DataVolume {
		return &cdiv1.DataVolume{Status: cdiv1.DataVolumeStatus{Phase: phase}}
	}

	for i, tt := range []struct {
		reason string
		seen   observation
	}{
		{"NoSource", observation{source: source(cdiv1.DataSourceSource{})}},
		{"SnapshotNotSupported", observation{source: source(cdiv1.DataSourceSource{Snapshot: &cdiv1.Reference{Name: "x"}})}},
		{"NotFound", observation{source: direct()}},
		{"NotFound", observation{source: direct(), volume: volumeIn(cdiv1.DataVolumeSucceeded)}},
		{"ClaimNotBound", observation{source: direct(), claim: claimIn(corev1.ClaimPending)}},
		{"NoImporter", observation{source: direct(), claim: neverFilled}},
		{"Pending", observation{source: direct(), volume: volumeIn(""), claim: bound}},
		{"Ready", observation{source: direct(), claim: bound}},
		{"Ready", observation{source: direct(), volume: volumeIn(cdiv1.DataVolumeSucceeded), claim: bound}},
		{"Ready", observation{source: alias("", "other"), aliased: direct(), claim: bound}},
		{"NotFound", observation{source: alias("", "other")}},
		{"SelfReference", observation{source: alias("ns", "self"), aliased: alias("ns", "self")}},
		{"CrossNamespaceReference", observation{source: alias("elsewhere", "other"), aliased: direct()}},
		{"MaxReferenceDepthReached", observation{source: alias("", "other"), aliased: alias("", "third")}},
	} {
		status := decide(tt.seen, time.Now()).Status
		assert.Equal(t, tt.reason, conditions.Find(status.Conditions, cdiv1.ConditionReady).Reason, "case %d", i)
		assert.Equal(t, tt.reason == "Ready", conditions.IsTrue(status.Conditions, cdiv1.ConditionReady), "case %d", i)
		assert.Equal(t, tt.reason == "Ready", status.Source.PVC != nil, "case %d", i)
	}
}

func TestLabelsAreCopiedOnlyWhenTheVolumesChange(t *testing.T) {
	const key = "kubevirt.io/os"
	seen := observation{source: direct(), claim: claimIn(corev1.ClaimBound)}
	pass := func() string {
		seen.source = decide(seen, time.Now())
		return seen.source.Labels[key]
	}

	seen.claim.Labels = map[string]string{key: "first"}
	assert.Equal(t, "first", pass())
	seen.source.Labels[key] = "edited"
	assert.Equal(t, "edited", pass())
	seen.claim.Labels[key] = "second"
	assert.Equal(t, "second", pass())
}
