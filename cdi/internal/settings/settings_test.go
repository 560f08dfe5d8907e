package settings

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

func TestModes(t *testing.T) {
	type modes = []corev1.PersistentVolumeAccessMode
	shared := cdiv1.ClaimPropertySet{AccessModes: modes{corev1.ReadWriteMany}, VolumeMode: corev1.PersistentVolumeBlock}
	single := cdiv1.ClaimPropertySet{AccessModes: modes{corev1.ReadWriteOncePod}, VolumeMode: corev1.PersistentVolumeFilesystem}
	both := []cdiv1.ClaimPropertySet{shared, single}

	for name, tc := range map[string]struct {
		sets  []cdiv1.ClaimPropertySet
		claim corev1.PersistentVolumeClaimSpec
		want  cdiv1.ClaimPropertySet
	}{
		"an empty profile":  {want: commonModes()},
		"the first is best": {sets: both, want: shared},
		"by volume mode":    {sets: both, claim: corev1.PersistentVolumeClaimSpec{VolumeMode: &single.VolumeMode}, want: single},
		"by access mode":    {sets: both, claim: corev1.PersistentVolumeClaimSpec{AccessModes: single.AccessModes}, want: single},
		"none fits":         {sets: both, claim: corev1.PersistentVolumeClaimSpec{AccessModes: modes{corev1.ReadOnlyMany}}, want: commonModes()},
	} {
		assert.Equal(t, tc.want, Modes(cdiv1.StorageProfileSpec{ClaimPropertySets: tc.sets}, tc.claim), name)
	}
}
