package failure

import (
	"strings"
	"unicode"

	"keelson.dev/shared/redact"
)

// A message that is too long keeps this much of each end. A wrapped error has its cause last.
const (
	headBytes = 120
	tailBytes = 280
)

// Cause is what Kubernetes or CDI says of a failure.
type Cause struct {
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// NotStarted means that the poller or the importer has not run, so that nothing is known of the source.
	NotStarted bool `json:"notStarted,omitempty"`
}

// Failed returns the cause of a program that has run.
func Failed(reason, message string) Cause {
	return Cause{Reason: tidy(reason), Message: tidy(message)}
}

// Waiting returns the cause of one that has not.
func Waiting(reason, message string) Cause {
	return Cause{Reason: tidy(reason), Message: tidy(message), NotStarted: true}
}

func (c Cause) String() string {
	if c.Reason == "" || c.Message == "" {
		return c.Reason + c.Message
	}
	return c.Reason + ": " + c.Message
}

// tidy makes one short line of plain text. Credentials go first, since half a URL can no longer be told.
func tidy(text string) string {
	isGap := func(r rune) bool { return r == ' ' || !unicode.IsPrint(r) }
	text = strings.Join(strings.FieldsFunc(redact.Text(text), isGap), " ")
	if len(text) > headBytes+tailBytes {
		text = text[:headBytes] + " ... " + text[len(text)-tailBytes:]
	}
	return strings.ToValidUTF8(text, "")
}
