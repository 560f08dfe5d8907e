// Package checks says whether a cluster can run the stack, and how to mend it if not. It writes nothing.
//
// [Run] reads the cluster, and then judges what was read. Each check is a pure function in the list in run.go.
package checks

import (
	"fmt"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"keelson.dev/hco/internal/plugin/terminal"
)

// Verdict is the outcome of a check.
type Verdict string

// The verdicts.
const (
	Passed Verdict = "passed"
	// Unknown means that the answer cannot be known yet, or that the user may not read it.
	Unknown Verdict = "unknown"
	// Warning means that the stack works, but perhaps not as the user expects.
	Warning Verdict = "warning"
	// Failed means that something cannot work.
	Failed Verdict = "failed"
)

// Result is one thing that a check has found.
type Result struct {
	Check   string  `json:"check"`
	Verdict Verdict `json:"verdict"`
	Message string  `json:"message"`
	Fix     string  `json:"fix,omitempty"`
}

func result(verdict Verdict, format string, args ...any) Result {
	return Result{Verdict: verdict, Message: fmt.Sprintf(format, args...)}
}

func (r Result) withFix(format string, args ...any) Result {
	r.Fix = fmt.Sprintf(format, args...)
	return r
}

// unread is the result of a check whose input could not be read.
func unread(what string, err error) Result {
	if apierrors.IsForbidden(err) {
		return result(Unknown, "you may not read %s", what)
	}
	return result(Unknown, "cannot read %s: %v", what, err)
}

// orPassed returns the results, or else one that says what is well.
func orPassed(results []Result, format string, args ...any) []Result {
	if len(results) == 0 {
		return []Result{result(Passed, format, args...)}
	}
	return results
}

// Report is also the schema of -o json. All its text is safe to print.
type Report struct {
	// OK means that no check has failed.
	OK      bool     `json:"ok"`
	Results []Result `json:"results"`
	// UpgradeDiff is what the plugin's version would change in the components, if it is newer than the installed one.
	UpgradeDiff string `json:"upgradeDiff,omitempty"`
}

var styles = map[Verdict]terminal.Style{Passed: terminal.Green, Unknown: terminal.Faint, Warning: terminal.Bold, Failed: terminal.Red}

// Text gives each result a line, and its fix another.
func (r Report) Text(paint terminal.Painter) string {
	const line = "%s  %-12s  %s\n"
	var out strings.Builder
	counts := map[Verdict]int{}
	for _, each := range r.Results {
		counts[each.Verdict]++
		fmt.Fprintf(&out, line, paint(styles[each.Verdict], fmt.Sprintf("%-7s", each.Verdict)), each.Check, each.Message)
		if each.Fix != "" {
			fmt.Fprintf(&out, line, strings.Repeat(" ", len(Unknown)), "", "fix: "+each.Fix)
		}
	}
	if r.UpgradeDiff != "" {
		fmt.Fprintf(&out, "\nThe upgrade would change:\n%s", r.UpgradeDiff)
	}
	fmt.Fprintf(&out, "\n%d passed, %d unknown, %d with a warning, %d failed\n", counts[Passed], counts[Unknown], counts[Warning], counts[Failed])
	return out.String()
}
