package finding

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"keelson.dev/shared/conditions"
)

func TestCondition(t *testing.T) {
	all := List{New(Waiting, "a waits"), New(DeployFailed, "b failed"), New(Waiting, "a waits"), {Reason: Removing, ConditionReason: "Theirs", Message: "c stays"}}
	for name, tc := range map[string]struct {
		reasons         []Reason
		holds           bool
		reason, message string
	}{
		"no finding is healthy":                       {[]Reason{InTheWay}, true, "Fine", ""},
		"the gravest leads, and each is named once":   {[]Reason{DeployFailed, Waiting}, false, "DeployFailed", "b failed; a waits"},
		"another controller's reason stands for ours": {[]Reason{Removing}, false, "Theirs", "c stays"},
	} {
		assert.Equal(t, conditions.New("Available", tc.holds, tc.reason, tc.message), all.With(tc.reasons...).Condition("Available", true, "Fine"), name)
	}
}

func TestAdvice(t *testing.T) {
	for want, f := range map[string]Finding{
		"its own":                    New(RequestFailed, `failed calling webhook "w"`).WithNext("its own"),
		"webhook w.example, or":      New(DeployFailed, `create X: failed calling webhook "w.example": timeout`),
		"policy p objects":           New(RequestFailed, `ValidatingAdmissionPolicy 'p' with binding 'b' denied request`),
		"give someone its":           New(WatchFailed, `ssps is forbidden: User "someone" cannot watch`),
		"annotate it as the cause":   Foreign("Role a/b"),
		"Keelson keeps trying by it": New("Unheard", "anything"),
	} {
		assert.Contains(t, f.Advice(), want)
	}
}
