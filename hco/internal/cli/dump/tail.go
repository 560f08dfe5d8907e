package dump

import (
	"errors"
	"strings"

	"keelson.dev/hco/internal/cli/redact"
)

var errCut = errors.New("only its end is kept: raise --max-size for more")

// tail keeps the last lines of a text, which are the newest, and redacts them.
type tail struct {
	maxBytes int

	lines []string
	bytes int
	cut   bool
}

func (t *tail) add(line string) {
	line = redact.Text(line) + "\n"
	t.lines, t.bytes = append(t.lines, line), t.bytes+len(line)
	for t.bytes > t.maxBytes {
		t.lines, t.bytes, t.cut = t.lines[1:], t.bytes-len(t.lines[0]), true
	}
}

// content comes with an error if lines were dropped.
func (t *tail) content() (_ []byte, err error) {
	if t.cut {
		err = errCut
	}
	return []byte(strings.Join(t.lines, "")), err
}
