package health

import (
	"os"
	"regexp"
	"testing"
	"time"

	kstatus "github.com/fluxcd/cli-utils/pkg/kstatus/status"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	lua "github.com/yuin/gopher-lua"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/shared/finding"
)

func TestWhatGitOpsToolsMakeOfEachState(t *testing.T) {
	const current, inProgress, failed, terminating = kstatus.CurrentStatus, kstatus.InProgressStatus, kstatus.FailedStatus, kstatus.TerminatingStatus
	argoHealth := map[kstatus.Status]string{current: "Healthy", inProgress: "Progressing", failed: "Degraded"}
	script := documentedHealthCheck(t)

	// lasting makes a change, and one pass then and one after the given time.
	lasting := func(d time.Duration, change func(*stack)) func(*stack) {
		return func(s *stack) {
			change(s)
			s.runAfter(0)
			s.runAfter(d)
		}
	}
	deadline, rollout := limits.ComponentDeadline+time.Second, limits.RolloutDeadline+time.Second
	silent := func(s *stack) { s.ssp.says() }
	rolling := func(s *stack) { s.ssp.says(available, cond("Progressing", "True", "rolling")) }
	degraded := func(s *stack) { s.ssp.says(available, cond("Degraded", "True", "a pod is down")) }
	refused := func(s *stack) { s.ssp.Findings = failing("webhook refused") }
	badImage := func(s *stack) {
		s.ssp.says(available, cond("Degraded", "True", "bad cron"), cond("OnlyImagesDegraded", "True", ""))
	}
	reports := func(reason finding.Reason) func(*stack) {
		return func(s *stack) { s.ssp.Findings = finding.List{finding.New(reason, "the cause")} }
	}
	mended := func(s *stack) {
		lasting(deadline, degraded)(s)
		s.Generation++
		s.ssp.LastSpecChange = s.Now
	}
	uninstalling := func(s *stack) {
		s.DeletionTimestamp = new(metav1.NewTime(s.Now))
		s.ssp.terminatesAt(s.Now)
		s.deleteAfter(0)
	}

	for _, tc := range []struct {
		name   string
		happen func(*stack)
		want   kstatus.Status
		// holds is the one of the three conditions that is True, unless the status is not about this spec.
		holds, says string
	}{
		{"healthy", lasting(rollout, func(*stack) {}), current, "Ready", ""},
		{"edited", func(s *stack) { s.runAfter(0); s.Generation++ }, inProgress, "", ""},
		{"edited after it stalled", mended, inProgress, "", ""},
		{"in a fight", lasting(rollout, reports(finding.Contested)), current, "Ready", ""},
		{"installing", lasting(time.Minute, silent), inProgress, "Reconciling", "has no conditions"},
		{"installing for too long", lasting(deadline, silent), failed, "Stalled", "has no conditions"},
		{"rolling out", lasting(deadline, rolling), inProgress, "Reconciling", "rolling"},
		{"rolling out for too long", lasting(rollout, rolling), failed, "Stalled", "rolling"},
		{"degraded for a moment", lasting(limits.ComponentDeadline, degraded), inProgress, "Reconciling", "a pod is down"},
		{"degraded for too long", lasting(deadline, degraded), failed, "Stalled", "a pod is down"},
		{"degraded for a moment of a long rollout", func(s *stack) { lasting(deadline, rolling)(s); lasting(time.Minute, degraded)(s) },
			inProgress, "Reconciling", "a pod is down"},
		{"degraded, but just changed", lasting(time.Minute, mended), inProgress, "Reconciling", "a pod is down"},
		{"degraded long after that change", lasting(deadline, mended), failed, "Stalled", "a pod is down"},
		{"healed", func(s *stack) { lasting(deadline, degraded)(s); s.ssp.says(available); s.runAfter(0) }, current, "Ready", ""},
		{"refused for a moment", lasting(time.Minute, refused), inProgress, "Reconciling", "webhook refused"},
		{"refused for too long", lasting(deadline, refused), failed, "Stalled", "webhook refused"},
		{"without a golden image", lasting(time.Minute, badImage), inProgress, "Reconciling", "bad cron"},
		{"without a golden image for too long", lasting(deadline, badImage), failed, "Stalled", "bad cron"},
		{"an invalid spec", lasting(0, reports(finding.InvalidSpec)), failed, "Stalled", "the cause"},
		{"a resource in the way", lasting(0, reports(finding.InTheWay)), failed, "Stalled", "the cause"},
		{"ignored", func(s *stack) { s.Status = Ignored(s.HyperConverged, Misplaced("away", "home"), s.Now) }, failed, "Stalled", "is ignored"},
		{"standing back from the start", func(s *stack) { s.Status = StandingBack(s.HyperConverged, "theirs", s.Now) }, failed, "Stalled", "takeover"},
		{"standing back in a rollout", func(s *stack) { lasting(0, rolling)(s); s.Status = StandingBack(s.HyperConverged, "theirs", s.Now) },
			failed, "Stalled", "takeover"},
		{"uninstalling", uninstalling, terminating, "Reconciling", "being uninstalled"},
		{"uninstalling for too long", func(s *stack) { uninstalling(s); s.deleteAfter(time.Hour) }, terminating, "Stalled", "to stop waiting"},
		{"a blocked uninstall", func(s *stack) { *s = *blockedStack() }, terminating, "Stalled", "workloads exist"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			s := newStack()
			tc.happen(s)
			content, err := runtime.DefaultUnstructuredConverter.ToUnstructured(s.HyperConverged)
			require.NoError(t, err)

			result, err := kstatus.Compute(&unstructured.Unstructured{Object: content})
			require.NoError(t, err)
			assert.Equal(t, tc.want, result.Status, result.Message)
			if tc.want != terminating { // Argo CD runs no script for an object that is being deleted.
				health, message := runHealthCheck(t, script, content)
				assert.Equal(t, argoHealth[tc.want], health)
				assert.Contains(t, message, tc.says)
				assert.Contains(t, result.Message, tc.says)
			}
			if tc.holds == "" {
				return
			}
			for _, conditionType := range []string{hcov1.ConditionReady, hcov1.ConditionReconciling, hcov1.ConditionStalled} {
				assert.Equal(t, conditionType == tc.holds, s.condition(conditionType).Status == metav1.ConditionTrue, conditionType)
			}
			assert.Contains(t, s.condition(tc.holds).Message, tc.says)
		})
	}
}

// kstatus calls such an object current, which is why an operator that starts is unready until it has stored a status.
func TestArgoCDWaitsForTheFirstStatus(t *testing.T) {
	health, _ := runHealthCheck(t, documentedHealthCheck(t), map[string]any{"metadata": map[string]any{"generation": int64(1)}})
	assert.Equal(t, "Progressing", health)
}

func TestAPassComesWhenTheStackStalls(t *testing.T) {
	s := newStack()
	s.ssp.Findings = failing("webhook refused")
	s.runAfter(s.runAfter(0))
	assert.Equal(t, metav1.ConditionTrue, s.condition(hcov1.ConditionStalled).Status)

	s.cdi.LastSpecChange = s.Now
	recheck := s.runAfter(time.Minute)
	assert.Equal(t, metav1.ConditionFalse, s.condition(hcov1.ConditionStalled).Status)
	assert.Zero(t, s.runAfter(recheck))
	assert.Equal(t, metav1.ConditionTrue, s.condition(hcov1.ConditionStalled).Status)
}

func documentedHealthCheck(t *testing.T) string {
	page, err := os.ReadFile("../../../../docs/gitops.md")
	require.NoError(t, err)
	match := regexp.MustCompile("(?s)health\\.hco\\.kubevirt\\.io_HyperConverged: \\|\n(.*?)```").FindSubmatch(page)
	require.NotNil(t, match, "the page has no health check for Argo CD")
	return string(match[1])
}

// runHealthCheck runs a script as Argo CD does: in the same interpreter, with the object in obj and only the base library.
func runHealthCheck(t *testing.T, script string, obj map[string]any) (health, message string) {
	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	lua.OpenBase(state)
	state.SetGlobal("obj", toLua(state, obj))
	require.NoError(t, state.DoString(script))
	result := state.Get(-1)
	return state.GetField(result, "status").String(), state.GetField(result, "message").String()
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, field := range value {
			table.RawSetString(key, toLua(state, field))
		}
	default:
		return lua.LNil
	}
	return table
}
