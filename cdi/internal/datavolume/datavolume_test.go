package datavolume

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
	"keelson.dev/cdi/internal/gate"
	"keelson.dev/shared/conditions"
	"keelson.dev/shared/finding"
)

func class(name, mark string) storagev1.StorageClass {
	return storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{mark: "true"}}}
}

// fresh returns a volume with no claim, in a cluster whose default class is "standard".
func fresh() observation {
	size := corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}}
	return observation{
		volume: &cdiv1.DataVolume{
			ObjectMeta: metav1.ObjectMeta{Name: "disk", UID: "uid", Labels: map[string]string{}, Annotations: map[string]string{}},
			Spec:       cdiv1.DataVolumeSpec{Storage: &cdiv1.StorageSpec{Resources: size}},
		},
		classes: storageClasses{class("standard", kubernetesDefault)},
	}
}

// claimed is fresh after its first pass.
func claimed() observation {
	seen := fresh()
	seen.claim = decide(seen, gate.Installation{}).create
	seen.claim.Status.Phase = corev1.ClaimPending
	return seen
}

func (p plan) String() string {
	switch {
	case p.create != nil && p.create.Spec.StorageClassName != nil:
		return "create on " + *p.create.Spec.StorageClassName
	case p.create != nil:
		return "create"
	case p.adopt != nil:
		return "adopt"
	case p.discard:
		return "discard"
	case p.blocker.Found():
		return string(p.blocker.Reason)
	}
	return "nothing"
}

func TestDecide(t *testing.T) {
	usersClaim := func(o *observation) {
		o.claim.ObjectMeta = metav1.ObjectMeta{Name: "disk", Annotations: map[string]string{}}
	}
	newDefault := func(o *observation) { o.classes = append(o.classes, class("fast", virtDefault)) }
	noClasses := func(o *observation) { o.classes = nil }
	aCopy := func(o *observation) {
		o.volume.Labels[cdiv1.LabelDataImportCron] = "fedora"
		o.cron = &cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Name: "fedora"}, Spec: cdiv1.DataImportCronSpec{ManagedDataSource: "os"}}
	}
	anImport := func(o *observation) {
		aCopy(o)
		o.volume.Name = "os-0123456789ab"
	}
	allowAdoption := func(o *observation) { o.volume.Annotations[cdiv1.AnnotationAllowClaimAdoption] = "true" }
	ownModes := func(o *observation) {
		o.volume.Spec.Storage.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteMany}
	}
	type edits []func(*observation)

	for name, tt := range map[string]struct {
		seen  observation
		edits edits
		want  string
	}{
		"the default class":          {fresh(), nil, "create on standard"},
		"the virt default first":     {fresh(), edits{newDefault}, "create on fast"},
		"no class":                   {fresh(), edits{noClasses}, "NoStorageClass"},
		"no class, but access modes": {fresh(), edits{noClasses, ownModes}, "create"},
		"an unknown class":           {fresh(), edits{func(o *observation) { o.volume.Spec.Storage.StorageClassName = new("x") }}, "NoStorageClass"},
		"no size":                    {fresh(), edits{func(o *observation) { o.volume.Spec.Storage.Resources.Requests = nil }}, "NoSize"},

		"at rest":                  {claimed(), nil, "nothing"},
		"restored with a new UID":  {claimed(), edits{func(o *observation) { o.volume.UID = "new" }}, "adopt"},
		"a user's claim":           {claimed(), edits{usersClaim}, "ErrResourceExists"},
		"a user's claim, offered":  {claimed(), edits{usersClaim, allowAdoption}, "adopt"},
		"another controller's":     {claimed(), edits{allowAdoption, func(o *observation) { o.claim.OwnerReferences[0] = controlledByPod }}, "ErrResourceExists"},
		"a pending import moves":   {claimed(), edits{anImport, newDefault}, "discard"},
		"a user's volume does not": {claimed(), edits{newDefault}, "nothing"},
		"nor a copy of an import":  {claimed(), edits{aCopy, newDefault}, "nothing"},
		"nor with no new default":  {claimed(), edits{anImport, noClasses}, "nothing"},
		"nor while it binds":       {claimed(), edits{anImport, newDefault, func(o *observation) { o.claim.Spec.VolumeName = "pv" }}, "nothing"},
		"nor for a class that admission changed": {
			claimed(), edits{anImport, func(o *observation) { o.claim.Spec.StorageClassName = new("other") }}, "nothing",
		},
	} {
		for _, edit := range tt.edits {
			edit(&tt.seen)
		}
		assert.Equal(t, tt.want, decide(tt.seen, gate.Installation{}).String(), name)
	}
}

var controlledByPod = metav1.OwnerReference{APIVersion: "v1", Kind: "Pod", Name: "disk", Controller: new(true)}

func TestANewClaimIsNeverBornPopulated(t *testing.T) {
	seen := fresh()
	seen.volume.Annotations[cdiv1.AnnotationPopulatedFor] = "disk"
	pvc := decide(seen, gate.Installation{}).create
	require.NotNil(t, pvc)
	assert.NotContains(t, pvc.Annotations, cdiv1.AnnotationPopulatedFor)
}

func TestDeriveStatus(t *testing.T) {
	for _, tt := range []struct {
		claim        corev1.PersistentVolumeClaimPhase
		populatedFor string
		phase        cdiv1.DataVolumePhase
		reason       string
	}{
		{corev1.ClaimPending, "", cdiv1.DataVolumePending, "Pending"},
		{corev1.ClaimPending, "disk", cdiv1.DataVolumePending, "Pending"},
		{corev1.ClaimBound, "", cdiv1.DataVolumePVCBound, "NoImporter"},
		{corev1.ClaimBound, "another", cdiv1.DataVolumePVCBound, "NoImporter"},
		{corev1.ClaimBound, "disk", cdiv1.DataVolumeSucceeded, "Completed"},
		{corev1.ClaimLost, "disk", cdiv1.DataVolumeFailed, "ClaimLost"},
	} {
		seen := claimed()
		seen.claim.Status.Phase, seen.claim.Annotations[cdiv1.AnnotationPopulatedFor] = tt.claim, tt.populatedFor
		status := deriveStatus(seen, finding.Finding{}, time.Now())

		assert.Equal(t, tt.phase, status.Phase, tt)
		assert.Equal(t, tt.reason, conditions.Find(status.Conditions, cdiv1.ConditionReady).Reason, tt)
		assert.Equal(t, tt.phase == cdiv1.DataVolumeSucceeded, conditions.IsTrue(status.Conditions, cdiv1.ConditionReady), tt)
	}
}
