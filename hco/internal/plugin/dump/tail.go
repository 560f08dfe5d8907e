package dump

import "errors"

var errCut = errors.New("only its end is kept: raise --max-size for more")

// tail keeps the last lines of a text, which are the newest.
type tail struct {
	maxBytes int

	kept draft
	cut  bool
}

func (t *tail) add(line string) {
	t.kept.lines = append(t.kept.lines, line)
	t.kept.bytes += len(line) + 1
	for t.kept.bytes > t.maxBytes {
		t.kept.bytes -= len(t.kept.lines[0]) + 1
		t.kept.lines, t.cut = t.kept.lines[1:], true
	}
}

// content comes with an error if lines were dropped.
func (t *tail) content() (draft, error) {
	if t.cut {
		return t.kept, errCut
	}
	return t.kept, nil
}
