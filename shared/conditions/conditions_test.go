package conditions_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

var then, now = time.Unix(1000, 0), time.Unix(2000, 0)

func one(conditionType string, holds bool, reason, message string) []api.Condition {
	return []api.Condition{conditions.New(conditionType, holds, reason, message)}
}

func TestSettle(t *testing.T) {
	stored := conditions.Settle(nil, one("A", true, "Reason", "message"), then)
	for _, tc := range []struct {
		name                  string
		stored, next          []api.Condition
		transition, heartbeat time.Time
	}{
		{"no change moves no time", stored, one("A", true, "Reason", "message"), then, then},
		{"a new message moves only the heartbeat", stored, one("A", true, "Reason", "other"), then, now},
		{"a new reason moves only the heartbeat", stored, one("A", true, "Other", "message"), then, now},
		{"a new status moves both", stored, one("A", false, "Reason", "message"), now, now},
		{"a new type starts now, and the old one goes", stored, one("B", true, "Reason", "message"), now, now},
		{"a stored condition without times gets them", one("A", true, "", ""), one("A", true, "", ""), now, now},
	} {
		t.Run(tc.name, func(t *testing.T) {
			want := tc.next[0]
			want.LastTransitionTime, want.LastHeartbeatTime = metav1.NewTime(tc.transition), metav1.NewTime(tc.heartbeat)
			assert.Equal(t, []api.Condition{want}, conditions.Settle(tc.stored, tc.next, now.Add(900*time.Millisecond)))
		})
	}
}

func TestSettleMetaFollowsTheGenerationWithoutATransition(t *testing.T) {
	stored := conditions.SettleMeta(nil, one("A", true, "Reason", "message"), 1, then)
	assert.Equal(t, []metav1.Condition{{
		Type: "A", Status: "True", Reason: "Other", Message: "other", ObservedGeneration: 2, LastTransitionTime: metav1.NewTime(then),
	}}, conditions.SettleMeta(stored, one("A", true, "Other", "other"), 2, now))
	assert.Equal(t, now, conditions.SettleMeta(stored, one("A", false, "", ""), 1, now)[0].LastTransitionTime.Time)
}

func TestAMissingConditionIsNeitherTrueNorFalse(t *testing.T) {
	assert.True(t, conditions.IsTrue(one("A", true, "", ""), "A"))
	assert.False(t, conditions.IsTrue(one("A", false, "", ""), "A"))
	assert.Zero(t, conditions.Find(one("A", true, "", ""), "B"))
}

func TestMessagesStayShortAndValid(t *testing.T) {
	for _, tc := range []struct{ name, got, want string }{
		{"five items are all shown", conditions.Summarize(strings.Split("abcde", "")), "a; b; c; d; e"},
		{"further items are counted", conditions.Summarize(strings.Split("abcdefg", "")), "a; b; c; d; e; and 2 more"},
		{"text that fits is kept", conditions.Truncate("12345678", 8), "12345678"},
		{"the ellipsis counts", conditions.Truncate("123456789", 8), "12345..."},
		{"no character is cut in half", conditions.Truncate("ééééé", 8), "éé..."},
		{"invalid bytes are replaced", conditions.Truncate("a\xffb", 8), "a\uFFFDb"},
		{"a condition's message is capped", conditions.New("A", true, "", strings.Repeat("x", 1e5)).Message, strings.Repeat("x", 4093) + "..."},
	} {
		t.Run(tc.name, func(t *testing.T) { assert.Equal(t, tc.want, tc.got) })
	}
}
