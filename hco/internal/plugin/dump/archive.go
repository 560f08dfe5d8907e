package dump

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"keelson.dev/hco/internal/plugin/redact"
	"keelson.dev/hco/internal/plugin/terminal"
)

const (
	leftOutFile     = "left-out.txt"
	maxReasonLength = 300
)

// Summary is also the schema of -o json. All its text is safe to print.
type Summary struct {
	Files int `json:"files"`
	// Bytes is their size before compression.
	Bytes   int        `json:"bytes"`
	LeftOut []Omission `json:"leftOut,omitempty"`
}

// Omission is something that the archive lacks, wholly or in part.
type Omission struct {
	What string `json:"what"`
	Why  string `json:"why"`
}

func (o Omission) String() string { return o.What + ": " + o.Why }

// archive is a compressed tar file with a limit on its content. Several goroutines may add to it. It is written when it is closed.
type archive struct {
	folder   string
	maxBytes int
	// vocabulary must learn of every object that is read.
	vocabulary redact.Vocabulary

	mu         sync.Mutex
	drafts     []namedDraft
	draftBytes int
	summary    Summary

	compressed *gzip.Writer
	files      *tar.Writer
	// err is the first error of a write.
	err error
}

type namedDraft struct {
	draft
	name string
}

var errFull = errors.New("the archive is full: raise --max-size")

func newArchive(to io.Writer, folder string, maxBytes int) *archive {
	compressed := gzip.NewWriter(to)
	return &archive{folder: folder, maxBytes: maxBytes, compressed: compressed, files: tar.NewWriter(compressed)}
}

// add leaves out a file that is empty, or that does not fit.
func (a *archive) add(name string, content draft) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.draftBytes+content.bytes > a.maxBytes {
		a.summary.LeftOut = append(a.summary.LeftOut, Omission{name, errFull.Error()})
	} else if content.bytes > 0 {
		a.drafts, a.draftBytes = append(a.drafts, namedDraft{content, name}), a.draftBytes+content.bytes
	}
}

func (a *archive) leaveOut(what string, why error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.summary.LeftOut = append(a.summary.LeftOut, Omission{what, why.Error()})
}

// close writes the files, and then the list of what the archive lacks, for which there is always room.
// When ctx ends it leaves out the rest, since an archive that the program's exit cuts off cannot be opened.
func (a *archive) close(ctx context.Context) (Summary, error) {
	redactor := a.vocabulary.Redactor()
	for _, d := range a.drafts {
		content, err := d.render(ctx, redactor)
		if a.summary.Bytes+len(content) > a.maxBytes { // It may have grown.
			err = errFull
		} else if len(content) > 0 {
			a.summary.Files, a.summary.Bytes = a.summary.Files+1, a.summary.Bytes+len(content)
			a.write(d.name, content)
		}
		if err != nil {
			a.leaveOut(d.name, err)
		}
	}
	for i, omission := range a.summary.LeftOut {
		a.summary.LeftOut[i].Why = fmt.Sprintf("%.*s", maxReasonLength, redactor.Text(terminal.Text(omission.Why)))
	}
	slices.SortFunc(a.summary.LeftOut, func(x, y Omission) int { return strings.Compare(x.String(), y.String()) })
	text := fmt.Appendf(nil, "This holds no Secret or ConfigMap. Whatever else is not known to be safe is replaced by %s.\n", redact.Mark)
	for _, omission := range a.summary.LeftOut {
		text = fmt.Appendln(text, omission)
	}
	a.write(leftOutFile, text)
	return a.summary, cmp.Or(a.err, errors.Join(a.files.Close(), a.compressed.Close()))
}

func (a *archive) write(name string, content []byte) {
	if a.err == nil {
		a.err = a.files.WriteHeader(&tar.Header{Name: path.Join(a.folder, name), Size: int64(len(content)), Mode: 0o600, ModTime: time.Now()})
	}
	if a.err == nil {
		_, a.err = a.files.Write(content)
	}
}
