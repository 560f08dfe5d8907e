package failure

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	cdiv1 "keelson.dev/cdi/api/v1beta1"
)

func TestPollerOf(t *testing.T) {
	const (
		ofJob = `metadata: {namespace: cdi, ownerReferences: [{kind: Job, name: initial-job-os-0a1b2c3d, controller: true}]}
spec: {containers: [{command: [poller, -ns, images, -cron, os]}], volumes: [{configMap: {name: ca}}]}`
		ofNode = `metadata: {namespace: images, name: poller-os-0a1b2c3d, ownerReferences: [{name: os, uid: 0a1b2c3d-1, controller: true}]}
spec: {containers: [{}]}`
	)
	state := func(state string) string { return `{containerStatuses: [{state: ` + state + `}]}` }
	exit := func(log string) string {
		return state(`{terminated: {exitCode: 1, reason: Error, message: "` + log + `"}}`)
	}
	const stamp = `\n2030/01/02 03:04:05 Failed to get image digest: failed to pull image: `

	for name, tc := range map[string]struct {
		pod, status string
		want        Cause
		ended       bool
	}{
		"running":   {ofJob, state(`{running: {}}`), Cause{}, false},
		"succeeded": {ofJob, state(`{terminated: {exitCode: 0}}`), Cause{}, true},
		"the last entry of the log, on one line": {ofJob, exit(`I0102 Inspecting image` + stamp + `errors:\ndenied\n\e[2Jgo away\n`),
			Cause{Message: "errors: denied [2Jgo away"}, true},
		"a login and a query": {ofJob, exit(stamp + `Get https://me:secret@r.example/v2/?token=secret: EOF`),
			Cause{Message: "Get https://xxxxx@r.example/v2/?xxxxx: EOF"}, true},
		"a log that begins inside a login": {ofJob, exit(`cret@r.example/os\npanic\n`), Cause{Message: "panic"}, true},
		"a long error keeps its end": {ofJob, exit(stamp + strings.Repeat("a", 999) + "z"),
			Cause{Message: strings.Repeat("a", headBytes) + " ... " + strings.Repeat("a", tailBytes-1) + "z"}, true},
		"killed":      {ofJob, state(`{terminated: {exitCode: 137, reason: OOMKilled}}`), Cause{Reason: "OOMKilled"}, true},
		"evicted":     {ofJob, `{phase: Failed, reason: Evicted, message: no disk}`, Waiting("Evicted", "no disk"), true},
		"no node":     {ofJob, `{conditions: [{type: PodScheduled, status: "False", message: taints}]}`, Waiting("Unschedulable", "taints"), false},
		"no mount":    {ofJob, state(`{waiting: {reason: ContainerCreating}}`), Waiting("ContainerCreating", "it needs the ConfigMap cdi/ca"), false},
		"CDI's image": {ofJob, state(`{waiting: {reason: ErrImagePull, message: gone}}`), Waiting("ErrImagePull", "gone"), false},
		"the source":  {ofNode, state(`{waiting: {reason: ErrImagePull, message: gone}}`), Failed("ErrImagePull", "gone"), false},
		"pulled":      {ofNode, state(`{terminated: {exitCode: 2}}`), Cause{}, true},
	} {
		t.Run(name, func(t *testing.T) {
			var pod corev1.Pod
			require.NoError(t, yaml.Unmarshal([]byte(tc.pod+"\nstatus: "+tc.status), &pod))
			poller := PollerOf(&pod)
			assert.Equal(t, tc.want, poller.Cause)
			assert.Equal(t, tc.ended, poller.Ended)

			cron := &cdiv1.DataImportCron{ObjectMeta: metav1.ObjectMeta{Namespace: "images", Name: "os", UID: "0a1b2c3d-1"}}
			assert.True(t, poller.IsOf(cron))
			cron.UID = "99999999-1"
			assert.False(t, poller.IsOf(cron), "it polls for an earlier cron of that name")
		})
	}
}
