package guests

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/shared/api"
)

func TestWhatOneMigrationAddsToAPodDoesNotLast(t *testing.T) {
	own := api.NodePlacement{NodeSelector: map[string]string{"zone": "1"}}
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeSelector: map[string]string{
		"zone": "1", corev1.LabelHostname: "b", corev1.LabelArchStable: "amd64", "kubevirt.io/schedulable": "true", "cpu-vendor.node.kubevirt.io/AMD": "true",
	}}}
	needs := needsOf(machines.Needs{Placement: own}, pod)
	assert.Equal(t, pod.Spec.NodeSelector, needs.Placement.NodeSelector, "a first pod has only what lasts")
	assert.Empty(t, needs.SameCPU)

	metav1.SetMetaDataLabel(&pod.ObjectMeta, migrationLabel, "uid")
	needs = needsOf(machines.Needs{Placement: own}, pod)
	assert.Equal(t, map[string]string{"zone": "1", corev1.LabelArchStable: "amd64", "kubevirt.io/schedulable": "true"}, needs.Placement.NodeSelector)
	assert.Equal(t, map[string]string{"cpu-vendor.node.kubevirt.io/AMD": "true"}, needs.SameCPU)
}
