package terminal

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		`naïve "名前" 'a'`:     `naïve "名前" 'a'`,
		"\x1b[2Jgone\r\n":    `\x1b[2Jgone\r\n`,
		"\u009b31m \u202eab": `\u009b31m \u202eab`,
		"bad \x9b":           "bad \uFFFD",
	} {
		assert.Equal(t, want, Text(text))
	}
	assert.Equal(t, "a\\a\nb", Lines("a\a\nb"))
}
