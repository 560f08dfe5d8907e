package main

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestTallyCountsOnlyLeavesAndRepeatsCauses(t *testing.T) {
	var results tally
	fmt.Fprint(&results, `=== RUN   TestA
--- PASS: TestA (1.00s)
=== RUN   TestAB/two
    a_test.go:1: the cause
--- FAIL: TestAB (2.00s)
    --- PASS: TestAB/one (1.00s)
    --- FAIL: TestAB/two (1.00s)
--- SKIP: TestC (0.00s)
FAIL
`)
	assert.Equal(t, "2 passed, 1 failed, 1 skipped\n  FAIL TestAB/two\n    a_test.go:1: the cause\n  SKIP TestC", results.String())
}
