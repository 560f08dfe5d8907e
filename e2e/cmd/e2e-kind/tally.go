package main

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var resultLine = regexp.MustCompile(`(?m)^ *--- (PASS|FAIL|SKIP): (\S+) \(`)

// tally sums up the verbose output of test binaries, in which a failure or a skip is easy to miss.
type tally struct {
	output bytes.Buffer
}

type result struct {
	outcome string
	test    string
}

func (t *tally) Write(p []byte) (int, error) { return t.output.Write(p) }

// leaves returns the results of the tests that have no subtests.
func (t *tally) leaves() []result {
	var results []result
	for _, match := range resultLine.FindAllStringSubmatch(t.output.String(), -1) {
		test := match[2]
		results = slices.DeleteFunc(results, func(parent result) bool { return strings.HasPrefix(test, parent.test+"/") })
		results = append(results, result{outcome: match[1], test: test})
	}
	return results
}

// firstWordsOf returns the start of what a test printed. That is the cause, and the operators' logs bury it.
func (t *tally) firstWordsOf(test string) string {
	const lines, width = 20, 300
	_, printed, _ := strings.Cut(t.output.String(), "=== RUN   "+test+"\n")
	var words []string
	for line := range strings.Lines(printed) {
		if len(words) == lines || strings.HasPrefix(line, "--- ") {
			break
		}
		if !strings.HasPrefix(line, "=== ") {
			words = append(words, fmt.Sprintf("\n%.*s", width, strings.TrimSuffix(line, "\n")))
		}
	}
	return strings.Join(words, "")
}

func (t *tally) String() string {
	counts := map[string]int{}
	var exceptions strings.Builder
	for _, r := range t.leaves() {
		counts[r.outcome]++
		if r.outcome != "PASS" {
			fmt.Fprintf(&exceptions, "\n  %s %s", r.outcome, r.test)
		}
		if r.outcome == "FAIL" {
			exceptions.WriteString(t.firstWordsOf(r.test))
		}
	}
	return fmt.Sprintf("%d passed, %d failed, %d skipped%s", counts["PASS"], counts["FAIL"], counts["SKIP"], &exceptions)
}
