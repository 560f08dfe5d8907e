package redact

import (
	"regexp"
	"strings"
)

const (
	// maxWordBytes is the length of the longest word, or part of one in camel case.
	maxWordBytes = 18
	// minCamelBytes is the average length of those parts, below which the capitals look random.
	minCamelBytes = 3
)

var (
	addressInText = regexp.MustCompile(`[a-z][a-z0-9+-]*://[^\s"\\]*[^\s"\\.,:;)'\]>]|[^\s"\\]+@[^\s"\\]*[\w/]`)
	// keyInText matches the start of key=value, and of a string or a list in JSON that may itself be quoted.
	keyInText = regexp.MustCompile(`([\w./-]+)(?:=(\\*"|'|)|\\*": ?(\\*"|\[))`)
	// assignment finds the values in a kernel's arguments, a header or cloud-init data.
	assignment = regexp.MustCompile(`(?:=|: +)["']?([^\s"']+)`)
	// announced finds a credential that is a plain word, where a sentence says that it is one.
	announced = regexp.MustCompile(`(?i)(\b(?:authorization\W{1,6}(?:basic|bearer)|bearer) +|passw(?:or)?d +(?:is +)?|` +
		`(?:pass(?:w(?:or)?d|phrase)|pwd?|token|secret|key|auth(?:orization)?|credentials?|cookie): *|--[\w-]*(?:pass|token|secret|key)[\w-]* +)("[^"]*"|[^\s"\\]+)`)

	// term matches what is kept or dropped as one. An escape, a digest and an address in memory are always kept.
	term        = regexp.MustCompile(`(\\x[0-9a-f]{2}(?:\[[\d;]*[A-Za-z])?|\\u[0-9a-f]{4}|\\[nrt]|sha\d+:[0-9a-f]{64}\b|\b0x[0-9a-f]{1,12}\b)|[\pL\pN]+(?:[-_+!#$%^&*~]+[\pL\pN]+)*`)
	wordPattern = regexp.MustCompile(`[\pL\pN]+`)
	camelPart   = regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`)
	// technical matches the words of Kubernetes and the stack that have digits, or are too long for English.
	technical = regexp.MustCompile(`^(\d{1,13}|[0-9a-f]{1,4}|\d+T\d+|\d+Z|[IWEF]\d{4}|v\d+((alpha|beta)\d+)?|(\d+([nuµm]?s|[mhdkMGT]|[KMGT]i?B?))+|` +
		`(?i:amd64|arm64|s390x|ppc64le|x86|q35|qcow2|x509|sha256|base64|utf8|k8s|ipv[46]|http2|s3|u?int(32|64)|(eth|func|net|rhel|stream|win|windows)(2k)?\d+)|` +
		`(virtualmachine|customresource|networkaddons|validating|mutating|volumesnapshot|persistentvolume)[a-z]*)$`)
	// generated matches the suffixes that Kubernetes gives to pods, and CDI to imports.
	generated = regexp.MustCompile(`^([bcdfghj-np-tv-xz24-9]{5,10}|[0-9a-f]{12})$`)
)

// Text keeps the plain words of a message or a log, the cluster's names, and the values of the keys that are safe.
func (r *Redactor) Text(text string) string {
	text = announced.ReplaceAllString(r.secrets.Replace(text), "${1}"+Mark)
	var out strings.Builder
	for {
		key, place := keyInText.FindStringSubmatchIndex(text), addressInText.FindStringIndex(text)
		switch {
		case key != nil && (place == nil || key[0] <= place[0]):
			head, rest := r.splitAtKey(text, key)
			out.WriteString(head)
			text = rest
		case place != nil:
			kept, _ := reduceAddress(address, text[place[0]:place[1]])
			out.WriteString(r.plainWords(text[:place[0]]) + kept)
			text = text[place[1]:]
		default:
			return out.String() + r.plainWords(text)
		}
	}
}

// splitAtKey redacts up to the start of a key's value if that may stay, and otherwise up to its end.
func (r *Redactor) splitAtKey(text string, match []int) (head, rest string) {
	key, opening := text[match[2]:match[3]], text[max(match[4], match[6]):match[1]]
	head, rest = r.plainWords(text[:match[1]]), text[match[1]:]
	value := rest[:endOfValue(rest, opening)]
	if (field{key: key}).classOf(value) != unlisted || r.names.Has(value) {
		return head, rest
	}
	return head + Mark, rest[len(value):]
}

// endOfValue returns the length of a value that follows a quote, a bracket or nothing. One that is never closed takes all the rest.
func endOfValue(text, opening string) int {
	end := -1
	switch opening {
	case "":
		end = strings.IndexAny(text+" ", " \n\"")
		end = len(strings.TrimRight(text[:end], `\,.;)'`))
	case "[":
		end = strings.Index(text, "]")
	default:
		for i := 0; i < len(text) && end < 0; i++ {
			// A quote with more backslashes is inside the value.
			if strings.HasPrefix(text[i:], opening) && (i == 0 || text[i-1] != '\\') {
				end = i
			}
		}
	}
	if end < 0 {
		return len(text)
	}
	return end
}

func (r *Redactor) plainWords(text string) string {
	return term.ReplaceAllStringFunc(text, func(found string) string {
		if r.isPlain(found) || term.FindStringSubmatch(found)[1] != "" {
			return found
		}
		return Mark
	})
}

func (r *Redactor) isPlain(found string) bool {
	for i, word := range wordPattern.FindAllString(found, -1) {
		if !r.words.Has(word) && !isEnglish(word) && !technical.MatchString(word) && (i == 0 || !generated.MatchString(word)) {
			return false
		}
	}
	return !strings.ContainsAny(found, "!#$%^&*~")
}

// isEnglish reports whether a word has the form of one, or of several in camel case.
func isEnglish(word string) bool {
	parts, letters := camelPart.FindAllString(word, -1), 0
	for _, part := range parts {
		if len(part) > maxWordBytes {
			return false
		}
		letters += len(part)
	}
	return letters == len(word) && (len(parts) <= 2 || letters >= minCamelBytes*len(parts))
}
