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
	inText = regexp.MustCompile(strings.Join([]string{
		`[A-Za-z][A-Za-z0-9+.-]*://` + inURL + `*[@?]` + inURL + `*\w`,
		// Without a scheme, a login needs a path, a port or an IP address, or every user's name would pass for one.
		`[\w.%-]+:[^\s"\\]*@(?:[\w.:-]+/` + inURL + `*\w|[\w.-]+:\d{1,5}\b|\[[0-9a-f:]+\]|\d+(?:\.\d+){3}\b)`,
		`[\w.:-]+/` + inURL + `*\?[\w.-]+=` + inURL + `*\w`,
	}, "|"))
)

// inURL matches a character of a URL, which JSON may have escaped.
const inURL = `(?:[^\s"\\]|\\[^"])`

// Parts are those of a URL. Login ends with its "@", and Query begins with its "?" or "#".
type Parts struct {
	Scheme, Login, Place, Digest, Query string
	// Ambiguous means that Login and Query overlap. Any of the text may then be a secret, and there is no Place.
	Ambiguous bool
}

// Cut splits a URL. It does not parse, since a password that is not escaped makes a parser fail, or take it for the host or the path.
func Cut(url string) Parts {
	parts := Parts{Scheme: scheme.FindString(url), Digest: digest.FindString(url)}
	rest := strings.TrimSuffix(strings.TrimPrefix(url, parts.Scheme), parts.Digest)
	start, end := strings.LastIndex(rest, "@")+1, strings.IndexAny(rest, "?#")
	if end < 0 {
		end = len(rest)
	}
	parts.Login, parts.Query, parts.Ambiguous = rest[:start], rest[end:], start > end
	if !parts.Ambiguous {
		parts.Place = rest[start:end]
	}
	return parts
}

// Masked joins the parts, with a mark in place of the login and of the query.
func (p Parts) Masked(mark string) string {
	if p.Ambiguous {
		return p.Scheme + mark
	}
	if p.Login != "" {
		p.Login = mark + "@"
	}
	if p.Query != "" {
		p.Query = p.Query[:1] + mark
	}
	return p.Scheme + p.Login + p.Place + p.Digest + p.Query
}

// URL keeps the scheme, the host, the path and an image's digest.
func URL(url string) string { return Cut(url).Masked(mask) }

// Text does the same for each URL in a message that has a login or a query.
func Text(text string) string {
	if !strings.Contains(text, "@") && !strings.Contains(text, "?") {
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
