package monitoring

import (
	"cmp"
	_ "embed" // for the rules
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/yaml"

	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/shared/apply"
)

// runbookURL is the page with a section for each alert. The linker sets it for a release whose docs are published.
var runbookURL = "docs/alerts.md"

//go:embed rules.yaml
var rulesFile []byte

type ruleGroup struct {
	Name  string  `json:"name"`
	Rules []alert `json:"rules"`
}

type alert struct {
	Name   string `json:"alert"`
	Expr   string `json:"expr"`
	For    string `json:"for"`
	Labels struct {
		Severity severity `json:"severity"`
	} `json:"labels"`
	Annotations struct {
		Summary     string `json:"summary"`
		Description string `json:"description"`
	} `json:"annotations"`
}

// builtIn are the alerts. The recording rules go into the PrometheusRule as the file has them.
var builtIn, records = mustParseRules()

func mustParseRules() (alerts ruleGroup, records map[string]any) {
	var file struct {
		Groups [2]json.RawMessage `json:"groups"`
	}
	err := yaml.UnmarshalStrict(rulesFile, &file)
	if err := errors.Join(err, yaml.UnmarshalStrict(file.Groups[0], &alerts), json.Unmarshal(file.Groups[1], &records)); err != nil {
		panic(fmt.Sprintf("the built-in rules are not a group of alerts and one of records: %v", err))
	}
	return alerts, records
}

// prometheusRule passes over an override that is mistaken, so that a typo silences no alert.
func prometheusRule(in settings.Input) apply.Intent {
	chosen, _ := readOverrides(in) // The controller reports the mistakes.
	rules := []any{}
	for _, a := range builtIn.Rules {
		if level := cmp.Or(chosen.severities[a.Name], a.Labels.Severity); level != off {
			rules = append(rules, a.render(level, in.Namespace, cmp.Or(chosen.runbookURL, runbookURL)))
		}
	}
	rule := ruleKind.Empty()
	rule.Object["spec"] = map[string]any{"groups": []any{map[string]any{"name": builtIn.Name, "rules": rules}, runtime.DeepCopyJSON(records)}}
	return apply.Intent{Object: rule}
}

func (a alert) render(level severity, namespace, runbooks string) map[string]any {
	labels := map[string]any{"severity": string(level)}
	// Alertmanager routes and groups by the namespace, which the expressions aggregate away unless they are about a user's.
	if !strings.Contains(a.Annotations.Summary, "$labels.namespace") {
		labels["namespace"] = namespace
	}
	rule := map[string]any{
		"alert":  a.Name,
		"expr":   a.Expr,
		"labels": labels,
		"annotations": map[string]any{
			"summary":     a.Annotations.Summary,
			"description": a.Annotations.Description,
			"runbook_url": runbooks + "#" + strings.ToLower(a.Name),
		},
	}
	if a.For != "" {
		rule["for"] = a.For
	}
	return rule
}
