package stub

import (
	"fmt"

	"keelson.dev/shared/api"
	"keelson.dev/shared/conditions"
)

// Cause is why something is as it is: the reason and the message of a condition.
type Cause struct {
	Reason, Message string
}

// Because returns a cause. Functions that may have no objection return a nil *Cause.
func Because(reason, format string, args ...any) *Cause {
	return &Cause{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// Condition returns a condition with this cause.
func (c Cause) Condition(conditionType string, holds bool) api.Condition {
	return conditions.New(conditionType, holds, c.Reason, c.Message)
}
