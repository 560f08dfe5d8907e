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

func (t *tally) String() string {
	counts := map[string]int{}
	var exceptions strings.Builder
	for _, r := range t.leaves() {
		counts[r.outcome]++
		if r.outcome != "PASS" {
			fmt.Fprintf(&exceptions, "\n  %s %s", r.outcome, r.test)
		}
	}
	return fmt.Sprintf("%d passed, %d failed, %d skipped%s", counts["PASS"], counts["FAIL"], counts["SKIP"], &exceptions)
}
