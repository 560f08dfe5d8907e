package guests

import (
	"fmt"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
)

func TestTheLatestVerdictCounts(t *testing.T) {
	const update, failed, succeeded = `"kubevirt.io/workloadUpdateMigration": ""`, `"phase": "Failed"`, `"phase": "Succeeded"`
	type attempt struct {
		day                 int
		annotations, status string
	}
	for name, tc := range map[string]struct {
		attempts []attempt
		want     string
	}{
		"no target pod":       {[]attempt{{1, update, failed}}, "its new pod did not start"},
		"tried again":         {[]attempt{{1, update, failed + `, "migrationState": {"failureReason": "broke"}`}, {2, update, `"phase": "Running"`}}, "broke"},
		"moved since":         {[]attempt{{2, "", succeeded}, {1, update, failed}}, ""},
		"moved before":        {[]attempt{{2, update, failed}, {1, update, succeeded}}, "its new pod did not start"},
		"someone else failed": {[]attempt{{1, "", failed}}, ""},
		"over the quota": {
			[]attempt{{1, update, `"phase": "Pending", "conditions": [{"type": "migrationRejectedByResourceQuota", "status": "True"}]`}},
			"its namespace's quota has no room for a second pod",
		},
	} {
		verdicts := Verdicts{}
		for _, a := range tc.attempts {
			var decoded Attempt
			require.NoError(t, json.Unmarshal(fmt.Appendf(nil, `{"metadata": {"creationTimestamp": "2027-01-0%dT00:00:00Z", "annotations": {%s}},
"spec": {"vmiName": "m"}, "status": {%s}}`, a.day, a.annotations, a.status), &decoded))
			verdicts.Add(&decoded)
		}
		assert.Equal(t, tc.want, verdicts.FailedUpdates()[types.NamespacedName{Name: "m"}], name)
	}
}
