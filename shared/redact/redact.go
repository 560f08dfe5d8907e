// Package redact takes the credentials out of URLs, for statuses, events and logs. More people can read those than a spec.
package redact

import (
	"io"
	"regexp"
	"strings"
)

const mask = "xxxxx"

var (
	scheme = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]*://`)
	digest = regexp.MustCompile(`@sha\d+:[0-9a-f]+$`)
	// inText finds a URL with an at sign. One without a scheme needs a path, or every user's name would pass for one.
	inText = regexp.MustCompile(`[A-Za-z][A-Za-z0-9+.-]*://(?:[^\s"\\]|\\[^"])*@[^\s"\\]*\w|[\w.%-]+:[^\s"\\]*@[\w.:-]+/[^\s"\\]*\w`)
)

// URL keeps the scheme, the host, the path and an image's digest. It does not parse, since a password that is not escaped
// makes a parser fail, or take it for the path.
func URL(url string) string {
	prefix, suffix := scheme.FindString(url), digest.FindString(url)
	rest := strings.TrimSuffix(strings.TrimPrefix(url, prefix), suffix)
	at, query := strings.LastIndex(rest, "@"), strings.IndexAny(rest, "?#")
	switch {
	case query >= 0 && at > query: // Either may be part of the secret.
		return prefix + mask
	case query >= 0:
		rest = rest[:query+1] + mask
	}
	if at >= 0 {
		rest = mask + rest[at:]
	}
	return prefix + rest + suffix
}

// Text does the same for each URL in a message that may have a password.
func Text(text string) string {
	if !strings.Contains(text, "@") {
		return text
	}
	return inText.ReplaceAllStringFunc(text, URL)
}

// Lines returns a writer that applies Text. Each write must hold whole lines, as a logger's does.
func Lines(out io.Writer) io.Writer { return lines{out} }

type lines struct{ out io.Writer }

func (l lines) Write(line []byte) (int, error) {
	_, err := io.WriteString(l.out, Text(string(line)))
	return len(line), err
}
