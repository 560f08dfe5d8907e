package monitoring

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	hcov1 "keelson.dev/hco/api/v1beta1"
	"keelson.dev/hco/internal/model/settings"
)

func withAnnotation(key, value string) settings.Input {
	return settings.Input{HyperConverged: &hcov1.HyperConverged{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{key: value}}}}
}

// rendered returns one field of each alert in the PrometheusRule, by the alert's name.
func rendered(in settings.Input, path ...string) map[string]string {
	groups, _, _ := unstructured.NestedSlice(prometheusRule(in).Object.(*unstructured.Unstructured).Object, "spec", "groups")
	values := map[string]string{}
	for _, item := range groups[0].(map[string]any)["rules"].([]any) {
		rule := item.(map[string]any)
		values[rule["alert"].(string)], _, _ = unstructured.NestedString(rule, path...)
	}
	return values
}

func TestEachAlertIsDescribedTestedAndHasARunbook(t *testing.T) {
	tests, err := os.ReadFile("rules_test.yaml")
	require.NoError(t, err)
	page, err := os.ReadFile("../../../../" + runbookURL)
	require.NoError(t, err)
	sections := map[string]string{}
	for _, heading := range regexp.MustCompile(`(?m)^## (\w+)$`).FindAllStringSubmatch(string(page), -1) {
		sections[heading[1]] = runbookURL + "#" + strings.ToLower(heading[1])
	}

	in := withAnnotation("", "")
	assert.Equal(t, sections, rendered(in, "annotations", "runbook_url"))
	for name, description := range rendered(in, "annotations", "description") {
		assert.NotEmpty(t, description, name)
		assert.Contains(t, string(tests), "alertname: "+name+"\n")
	}
}

func TestAnAlertAboutAMachineKeepsItsNamespace(t *testing.T) {
	in := withAnnotation("", "")
	in.Namespace = "stack"
	namespaces := rendered(in, "labels", "namespace")
	assert.Equal(t, "stack", namespaces["KeelsonOperatorDown"])
	assert.Empty(t, namespaces["DeprecatedMachineType"])
}

func TestSeverityOverrides(t *testing.T) {
	const down, stale = "KeelsonOperatorDown", "KeelsonGoldenImageStale"
	for name, tc := range map[string]struct {
		list string
		// want holds the severities of those two alerts.
		want    [2]string
		problem string
	}{
		"none":               {"", [2]string{"critical", "warning"}, ""},
		"both":               {down + "=info," + stale + "=off", [2]string{"info", ""}, ""},
		"a block of YAML":    {down + " = warning,\n " + stale + "=critical\n \n", [2]string{"warning", "critical"}, ""},
		"a misspelt alert":   {"KeelsonDown=off," + stale + "=off", [2]string{"critical", ""}, `Unsupported value: "KeelsonDown": supported values: "Keelson`},
		"a misspelt level":   {down + "=of", [2]string{"critical", "warning"}, `"KeelsonOperatorDown=of": the severity must be critical, warning, info or off`},
		"no level":           {down + ": off", [2]string{"critical", "warning"}, "write ALERT=SEVERITY or ALERT=off"},
		"an alert twice":     {down + "=info," + down + "=off", [2]string{"info", "warning"}, `Duplicate value: "KeelsonOperatorDown"`},
		"an oversized value": {strings.Repeat("x,", maxOverrideBytes), [2]string{"critical", "warning"}, "Too long"},
	} {
		in := withAnnotation(hcov1.AnnotationAlerts, tc.list)
		levels := rendered(in, "labels", "severity")
		assert.Equal(t, tc.want, [2]string{levels[down], levels[stale]}, name)
		if problems := Validate(in); tc.problem == "" {
			assert.Empty(t, problems, name)
		} else if assert.Len(t, problems, 1, name) {
			assert.Equal(t, "metadata.annotations[hco.kubevirt.io/alerts]", problems[0].Field, name)
			assert.ErrorContains(t, problems[0], tc.problem, name)
		}
	}
}

func TestRunbookOverride(t *testing.T) {
	for page, problem := range map[string]string{
		"https://wiki.example/keelson?page=1":                           "",
		"wiki.example/keelson":                                          "must be an http or https URL",
		"ftp://wiki.example":                                            "must be an http or https URL",
		"https://wiki.example/%":                                        "must be an http or https URL",
		"https://wiki.example/#top":                                     "its own anchor",
		"https://wiki.example/{{":                                       "braces",
		"https://wiki.example/" + strings.Repeat("x", maxOverrideBytes): "Too long",
	} {
		in := withAnnotation(hcov1.AnnotationRunbookURL, page)
		link := rendered(in, "annotations", "runbook_url")["KeelsonOperatorDown"]
		if err := Validate(in).ToAggregate(); problem == "" {
			assert.NoError(t, err)
			assert.Equal(t, page+"#keelsonoperatordown", link)
		} else {
			assert.ErrorContains(t, err, problem)
			assert.Equal(t, runbookURL+"#keelsonoperatordown", link)
		}
	}
}
