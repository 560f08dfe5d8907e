package importcron

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

func TestWantedImport(t *testing.T) {
	registry := func(url string) cdiv1.DataVolumeSource {
		return cdiv1.DataVolumeSource{Registry: &cdiv1.RegistrySource{URL: url}}
	}
	tagged, pinned := registry("docker://host/os:1"), registry("docker://host/os@sha256:0123456789abcdef")
	clone := cdiv1.DataVolumeSource{PVC: &cdiv1.Reference{Name: "original"}}
	original := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{UID: "01234567-89ab-cdef"}}

	for _, tt := range []struct {
		source           cdiv1.DataVolumeSource
		digest, schedule string
		original         *corev1.PersistentVolumeClaim
		want             string
	}{
		{source: tagged, want: "NoDigest"},
		{source: tagged, digest: "sha256:aaaaaaaaaaaabbbb", want: "os-aaaaaaaaaaaa"},
		{source: tagged, digest: "sha256:short", want: "BadDigest"},
		{source: pinned, schedule: "CRON_TZ=UTC @daily", want: "os-0123456789ab"},
		{source: pinned, digest: "sha256:aaaaaaaaaaaa", want: "os-aaaaaaaaaaaa"},
		{source: pinned, schedule: "61 * * * *", want: "BadSchedule"},
		{source: pinned, schedule: "TZ=UTC", want: "BadSchedule"},
		{source: registry("docker://host/os@sha256:zz?pwd=hunter2"), want: "BadDigest"},
		{source: registry("docker://me:p@hunter2@host/os"), want: "NoDigest"},
		{source: registry("docker://me:hunter2@host/os@sha256:0123456789abcdef"), want: "os-0123456789ab"},
		{source: clone, want: "NoDigest"},
		{source: clone, original: original, want: "os-01234567-89a"},
	} {
		cron := newCron(tt.digest)
		cron.Spec.Schedule, cron.Spec.Template.Spec.Source = tt.schedule, &tt.source
		wanted, blocker := wantedImport(cron, tt.original)
		got := wanted.DataVolumeName
		if blocker.Found() {
			got = string(blocker.Reason)
		}
		assert.Equal(t, tt.want, got, "%+v", tt)
		assert.NotContains(t, blocker.Message, "hunter2")
	}
}

func TestPin(t *testing.T) {
	for url, repository := range map[string]string{
		"docker://host/os":              "docker://host/os",
		"docker://me:pw@host/os:1":      "docker://me:pw@host/os",
		"docker://host:5000/os":         "docker://host:5000/os",
		"docker://host:5000/os:1":       "docker://host:5000/os",
		"docker://host/os:1@sha256:old": "docker://host/os",
	} {
		assert.Equal(t, repository+"@sha256:new", pin(url, "sha256:new"))
	}
}
