// Package redact takes credentials out of objects and text that are about to be shared.
//
// Secrets themselves are never read. This is for the places where their like is written in the clear.
package redact

import (
	"regexp"
	"strings"
)

// Mark stands in for what was taken out.
const Mark = "REDACTED"

var (
	// secretKey matches the fields and annotations that hold a guest's set-up, a credential or a copy of a whole object.
	secretKey = regexp.MustCompile(`(?i)(user|network|ignition)-?data|passw(or)?d|token$|extraheaders$|applied|/original$`)
	// harmlessVariable matches the environment variables whose values are kept. Any other may be a key, as in CDI's upload server.
	harmlessVariable = regexp.MustCompile(`(^|_)(IMAGE|VERSION|NAMESPACE|VERBOSITY|PULL_POLICY|PROXY|ENDPOINT)$`)
)

// secretsInText have a credential as their second group. The groups around it are kept.
var secretsInText = []*regexp.Regexp{
	regexp.MustCompile(`(://)([^/\s"]+)(@)`),
	regexp.MustCompile(`(https?://[^?\s"]+\?)([^\s"]*(?i:sig|token|key|credential)[^\s"\\]*)`),
	regexp.MustCompile(`(?i)(\bBearer |\bAuthorization\W{1,6}Basic )([\w.~+/=-]{8,})`),
	regexp.MustCompile(`(?i)((?:passw(?:or)?d|token|secret[_-]?(?:access[_-]?)?key)(?:=|\\?": ?\\?"))([^\s"\\&]+)`),
	regexp.MustCompile(`(?i)(passw(?:or)?d: +)([^\s"\\]+)`),
	regexp.MustCompile(`(?i)((?:user|network)Data(?:Base64)?\\*": ?\\*")(.+)`),
	regexp.MustCompile(`(-----BEGIN [A-Z ]*PRIVATE KEY-----)((?s).*)`),
	regexp.MustCompile(`^(\S+ )?([A-Za-z0-9+/]{64})$`), // A log is read by lines, and this is one of such a key.
}

// Text takes out what looks like a credential: in a URL, in a header or after a telling word.
func Text(text string) string {
	for _, pattern := range secretsInText {
		text = pattern.ReplaceAllString(text, "${1}"+Mark+"${3}")
	}
	return text
}

// Object redacts the JSON form of an object in place.
func Object(content map[string]any) {
	for key, value := range content {
		if key == "env" {
			variables(value)
		}
		content[key] = redacted(value, secretKey.MatchString(key))
	}
}

// redacted takes out every text of a secret field. An object there, such as a reference to a Secret, is judged by its own keys.
func redacted(value any, secret bool) any {
	switch value := value.(type) {
	case map[string]any:
		Object(value)
	case []any:
		for i, item := range value {
			value[i] = redacted(item, secret)
		}
	case string:
		if secret || isCopyOfObject(value) {
			return Mark
		}
		return Text(value)
	}
	return value
}

// isCopyOfObject recognizes the annotation in which some other tool keeps what it has applied.
func isCopyOfObject(text string) bool {
	return strings.HasPrefix(text, "{") && strings.Contains(text, `"apiVersion"`) && strings.Contains(text, `"metadata"`)
}

func variables(env any) {
	list, _ := env.([]any)
	for _, item := range list {
		variable, _ := item.(map[string]any)
		if name, _ := variable["name"].(string); variable["value"] != nil && !harmlessVariable.MatchString(name) {
			variable["value"] = Mark
		}
	}
}
