package rules

import (
	"errors"
	"regexp"
	"strings"
	"unicode/utf8"
)

// Work is charged before it is done. Its unit is about one visit to one value: at worst 0.3 µs, or 100 bytes of garbage.
// BenchmarkCostlyInput shows whether these prices hold.
const (
	// workLimit is shared by all rules: once to parse them, and once to check a VM.
	workLimit = 500_000
	// bytesPerWork is how many bytes of text are read for one unit of work.
	bytesPerWork = 16
	// stepsPerWork is how many instructions of a regex run on one byte for one unit of work.
	stepsPerWork = 8
	// workPerSplitByte pays for the value that a wildcard or a descent makes of each byte of a string.
	workPerSplitByte = 2
	// workPerTest pays for reading one value as a quantity, and for wording its violation.
	workPerTest = 16
	// workPerInstruction pays for compiling one instruction of a regex.
	workPerInstruction = 4
	// workPerClass pays for copying and sorting the table of a Unicode class, such as \pL.
	workPerClass = 1000
	// lastFoldedRune is at or above every letter that has another case.
	lastFoldedRune = 0x1ffff
)

var (
	errTooCostly      = errors.New("the rules take too much work on a VM of this size")
	errRegexTooCostly = errors.New("the regexes take too much work to compile: use fewer repeats, Unicode classes or case-insensitive ranges")
)

// budget is the work that has been charged.
type budget struct{ spent int }

// affords charges for work, and reports whether it may be done.
func (b *budget) affords(work int) bool {
	b.spent += work
	return b.spent <= workLimit
}

var foldFlag = regexp.MustCompile(`\(\?[a-zA-Z]*i`)

// parseCost bounds the work of parsing a regex. It goes by the text alone, since the parser is what must not run unpaid.
// So it errs upwards, as when it takes each hyphen for a range.
func parseCost(regex string) int {
	// The parser may sort a class again for each alternative that it merges into it.
	classes := strings.Count(regex, `\p`) + strings.Count(regex, `\P`)
	cost := len(regex) + classes*workPerClass*(1+strings.Count(regex, "|"))
	if !foldFlag.MatchString(regex) {
		return cost
	}

	// To ignore case, the parser visits each character of a range.
	for _, afterHyphen := range strings.Split(regex, "-")[1:] {
		end, _ := utf8.DecodeRuneInString(afterHyphen)
		switch {
		case afterHyphen == "":
			end = '-'
		case strings.HasPrefix(afterHyphen, `\x{`):
			end = lastFoldedRune
		case end == '\\':
			end = 0o777 // No other escape goes higher.
		}
		cost += int(min(end, lastFoldedRune))
	}
	return cost
}
