package dump

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/util/json"

	"keelson.dev/hco/internal/plugin/redact"
	"keelson.dev/hco/internal/plugin/terminal"
)

// draft is a file's content before its redaction. That comes last, since a log may quote any object.
type draft struct {
	// objects are in JSON, which takes less memory than their maps.
	objects [][]byte
	lines   []string
	bytes   int
}

// render is the only way by which anything of the cluster's gets into the archive, so nothing escapes redaction.
// With an error, it returns the part that it has done.
func (d draft) render(ctx context.Context, r *redact.Redactor) (content []byte, _ error) {
	for _, encoded := range d.objects {
		if ctx.Err() != nil {
			return content, context.Cause(ctx)
		}
		var obj map[string]any
		if err := json.Unmarshal(encoded, &obj); err != nil {
			return content, err
		}
		r.Object(obj)
		text, err := terminal.YAML(obj)
		if err != nil {
			return content, err
		}
		content = append(append(content, "---\n"...), text...)
	}
	for _, line := range d.lines {
		if ctx.Err() != nil {
			return content, context.Cause(ctx)
		}
		content = append(append(content, terminal.Text(r.Text(line))...), '\n')
	}
	return content, nil
}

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
