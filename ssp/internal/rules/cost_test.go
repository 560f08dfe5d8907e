package rules

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// copies repeats a list of one rule, under different names.
func copies(n int, list string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = strings.Replace(list[1:len(list)-1], `"name":"r"`, fmt.Sprintf(`"name":"r%d"`, i), 1)
	}
	return "[" + strings.Join(all, ",") + "]"
}

func onHostname(regex string) string {
	return oneRule("regex", hostname, fmt.Sprintf(`"regex":%q`, regex))
}

func withHostname(value string) string {
	return `{"spec":{"template":{"spec":{"hostname":` + value + `}}}}`
}

func textOf(letter string, n int) string { return withHostname(`"` + strings.Repeat(letter, n) + `"`) }

func listOf(item string, n int) string {
	return withHostname("[" + strings.Repeat(item+",", n-1) + item + "]")
}

// costly holds input that is within every limit on size.
var costly = map[string]struct{ rules, vm string }{
	"repeated Unicode classes": {copies(100, onHostname(`^[\pL\pN\pS]{990}$`)), sampleVM},
	"many Unicode classes":     {copies(40, onHostname(strings.Repeat(`\pL`, 340))), sampleVM},
	"nested Unicode classes":   {copies(50, onHostname(strings.Repeat(`(?:`, 160)+`\pL`+strings.Repeat(`|1)`, 160))), sampleVM},
	"folded ranges":            {copies(5, onHostname(`(?i)[`+strings.Repeat(`B-𞥂`, 160)+`]`)), sampleVM},
	"folded escaped ranges":    {copies(5, onHostname(`(?si:[`+strings.Repeat(`B-\x{1e942}`, 5)+`])`)), sampleVM},
	"long programs":            {copies(100, onHostname(`(a?){1000}`)), sampleVM},
	"a long match":             {onHostname(`\pL{1000}b`), textOf("é", 7000)},
	"a string taken apart":     {onPath(hostname + ".*"), textOf("a", 1<<20)},
	"many quantities":          {copies(10, oneRule("integer", hostname+"[*]", `"max":1`)), listOf(`"1.23456789012345e17"`, 20000)},
	"literals in a path":       {onPath(hostname + "[*]" + strings.Repeat(" 1", 200)), listOf("1", 40000)},
	"a long filter":            {onPath(hostname + "[?(@" + strings.Repeat(".a", 200) + ")]"), listOf("{}", 40000)},
	"a filter on long text":    {copies(100, onPath("jsonpath::.spec[?(@.a)]")), textOf("a", 1<<20)},
}

// lastComplaint returns the last thing that parsing and checking have to say.
func lastComplaint(text string, vm map[string]any) (complaint string) {
	parsed, err := Parse(text)
	if err != nil {
		return err.Error()
	}
	for _, v := range parsed.Check(vm) {
		complaint = v.Message
	}
	return complaint
}

func TestCostlyInputIsRefused(t *testing.T) {
	for name, tc := range costly {
		t.Run(name, func(t *testing.T) {
			assert.Contains(t, lastComplaint(tc.rules, decodeVM(t, tc.vm)), "too much work")
		})
	}
}

func TestOrdinaryRegexesAreAffordable(t *testing.T) {
	for _, text := range []string{
		copies(100, onHostname(`(?i)^[a-zé0-9]([-a-zé0-9]{0,61}[a-z0-9])?$`)),
		copies(20, onHostname(`^[\pL\pN-]{1,63}$`)),
		onHostname(`(?i)^[B-\x{1e942}]+$`),
		onHostname(`^x|\Qllo`),
	} {
		parsed, err := Parse(text)
		require.NoError(t, err)
		assert.Empty(t, parsed.Check(decodeVM(t, sampleVM)))
	}
}

// BenchmarkCostlyInput also has input that is just affordable, which costs the most.
func BenchmarkCostlyInput(b *testing.B) {
	run := func(name, text, vmText string) {
		b.Run(name, func(b *testing.B) {
			vm := decodeVM(b, vmText)
			b.ReportAllocs()
			for b.Loop() {
				lastComplaint(text, vm)
			}
		})
	}
	for name, tc := range costly {
		run(name, tc.rules, tc.vm)
	}
	run("an affordable match", onHostname(`\pL{1000}b`), textOf("é", 990))
	run("an affordable folded match", onHostname(`(?i)(?:ǅ?){1000}b`), textOf("ǆ", 650))
	run("an affordable wildcard", onPath(hostname+".*"), textOf("a", 249000))
	run("affordable folded ranges", copies(3, onHostname(`(?i)[B-𞥂]`)), sampleVM)
	run("affordable quantities", oneRule("integer", hostname+"[*]", `"max":1`), listOf(`"1.23456789012345e17"`, 20000))
}
