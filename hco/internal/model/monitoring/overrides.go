package monitoring

import (
	"net/url"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

type severity string

const off severity = "off"

var severities = []severity{"critical", "warning", "info", off}

// maxOverrideBytes bounds the messages about an annotation, and the PrometheusRule that repeats one.
const maxOverrideBytes = 2048

// overrides are what an administrator has changed about the alerts.
type overrides struct {
	// severities are by the name of the alert.
	severities map[string]severity
	runbookURL string
}

// Validate finds the mistakes in the annotations of a HyperConverged that change the alerts.
func Validate(hc metav1.Object) field.ErrorList {
	_, problems := readOverrides(hc)
	return problems
}

// readOverrides returns all that has no mistake.
func readOverrides(hc metav1.Object) (overrides, field.ErrorList) {
	path := field.NewPath("metadata", "annotations").Key
	levels, badLevels := parseSeverities(path(hcov1.AnnotationAlerts), hc.GetAnnotations()[hcov1.AnnotationAlerts])
	page, badPage := parseRunbookURL(path(hcov1.AnnotationRunbookURL), hc.GetAnnotations()[hcov1.AnnotationRunbookURL])
	return overrides{levels, page}, slices.Concat(badLevels, badPage)
}

func parseSeverities(path *field.Path, list string) (levels map[string]severity, problems field.ErrorList) {
	if len(list) > maxOverrideBytes {
		return nil, field.ErrorList{field.TooLong(path, "", maxOverrideBytes)}
	}
	levels = map[string]severity{}
	for entry := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' || r == '\n' }) {
		entry = strings.TrimSpace(entry)
		name, value, isPair := strings.Cut(entry, "=")
		name, level := strings.TrimSpace(name), severity(strings.TrimSpace(value))
		switch {
		case entry == "":
		case !isPair:
			problems = append(problems, field.Invalid(path, entry, "write ALERT=SEVERITY or ALERT=off, separated by commas"))
		case !slices.Contains(alertNames(), name):
			problems = append(problems, field.NotSupported(path, name, alertNames()))
		case !slices.Contains(severities, level):
			problems = append(problems, field.Invalid(path, entry, "the severity must be critical, warning, info or off"))
		case levels[name] != "":
			problems = append(problems, field.Duplicate(path, name))
		default:
			levels[name] = level
		}
	}
	return levels, problems
}

func alertNames() (names []string) {
	for _, a := range builtIn.Rules {
		names = append(names, a.Name)
	}
	return names
}

// parseRunbookURL refuses braces because Prometheus takes them for a template, and one bad template costs every alert.
func parseRunbookURL(path *field.Path, page string) (string, field.ErrorList) {
	switch parsed, err := url.Parse(page); {
	case page == "":
	case len(page) > maxOverrideBytes:
		return "", field.ErrorList{field.TooLong(path, "", maxOverrideBytes)}
	case err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http":
		return "", field.ErrorList{field.Invalid(path, page, "must be an http or https URL")}
	case strings.ContainsAny(page, "#{} "):
		return "", field.ErrorList{field.Invalid(path, page, "must have no spaces, braces or #, since each alert adds its own anchor")}
	}
	return page, nil
}
