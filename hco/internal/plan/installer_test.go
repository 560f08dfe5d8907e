package plan

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/render/rendertest"
)

func TestAnInstallerOverwritesOnlyItsOwn(t *testing.T) {
	const binding, ours = `apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding`, `name: a, labels: {by: us}`
	const bound = `{` + binding + `, metadata: {` + ours + `}, subjects: [{name: a, namespace: here}]}`
	const class, namespace = `{apiVersion: scheduling.k8s.io/v1, kind: PriorityClass, metadata: {name: a}}`, `{apiVersion: v1, kind: Namespace, metadata: {name: a}}`
	for name, tc := range map[string]struct {
		wanted, live, refusal string
		writes                int
	}{
		"a new object":            {wanted: bound, live: namespace, writes: 1},
		"our own":                 {wanted: bound, live: bound, writes: 1},
		"someone else's":          {wanted: bound, live: `{` + binding + `, metadata: {name: a}}`, refusal: "was not installed by this command"},
		"one that is going":       {wanted: bound, live: `{` + binding + `, metadata: {name: a, deletionTimestamp: "2030-01-01T00:00:00Z"}}`, refusal: "is being deleted"},
		"Helm's":                  {wanted: bound, live: `{` + binding + `, metadata: {` + ours + `, annotations: {meta.helm.sh/release-name: k}}}`, refusal: "Helm manages"},
		"an install elsewhere":    {wanted: bound, live: strings.Replace(bound, "here", "there", 1), refusal: "installed in the namespace there"},
		"a class that HCO made":   {wanted: class, live: class},
		"a namespace that exists": {wanted: namespace, live: namespace},
	} {
		t.Run(name, func(t *testing.T) {
			installer := Installer{Objects: Inventory{rendertest.Object(t, tc.wanted)}, IsOwn: func(obj metav1.Object) bool { return obj.GetLabels()["by"] == "us" }}
			step := installer.Step("Install", cluster.Snapshot{Objects: Inventory{rendertest.Object(t, tc.live)}})
			assert.Len(t, step.Writes, tc.writes)
			if tc.refusal == "" {
				assert.NoError(t, step.Err)
			} else {
				assert.ErrorContains(t, step.Err, tc.refusal)
			}
		})
	}
}
