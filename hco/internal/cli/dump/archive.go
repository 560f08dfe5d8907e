package dump

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"
	"sync"
	"time"

	"keelson.dev/hco/internal/cli/redact"
	"keelson.dev/hco/internal/cli/terminal"
	"keelson.dev/shared/conditions"
)

const (
	leftOutFile    = "left-out.txt"
	maxReasonBytes = 300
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

// archive is a compressed tar file with a limit on its content. Several goroutines may add to it.
type archive struct {
	folder   string
	maxBytes int

	mu         sync.Mutex
	compressed *gzip.Writer
	files      *tar.Writer
	summary    Summary
	// err is the first error of a write.
	err error
}

func newArchive(to io.Writer, folder string, maxBytes int) *archive {
	compressed := gzip.NewWriter(to)
	return &archive{folder: folder, maxBytes: maxBytes, compressed: compressed, files: tar.NewWriter(compressed)}
}

// add leaves out a file that is empty, or that does not fit.
func (a *archive) add(name string, content []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.summary.Bytes+len(content) > a.maxBytes {
		a.summary.LeftOut = append(a.summary.LeftOut, Omission{name, "the archive is full: raise --max-size"})
	} else if len(content) > 0 {
		a.summary.Files, a.summary.Bytes = a.summary.Files+1, a.summary.Bytes+len(content)
		a.write(name, content)
	}
}

func (a *archive) leaveOut(what string, why error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.summary.LeftOut = append(a.summary.LeftOut, Omission{what, terminal.Text(conditions.Truncate(redact.Text(why.Error()), maxReasonBytes))})
}

// close ends the archive with the list of what it lacks, for which there is always room.
func (a *archive) close() (Summary, error) {
	slices.SortFunc(a.summary.LeftOut, func(x, y Omission) int { return strings.Compare(x.String(), y.String()) })
	text := fmt.Appendf(nil, "This holds no Secret or ConfigMap. Credentials elsewhere are replaced by %s.\n", redact.Mark)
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
