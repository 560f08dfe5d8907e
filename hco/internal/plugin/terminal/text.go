// Package terminal prints other people's text as text.
package terminal

import (
	"strconv"
	"strings"
	"unicode"
)

// Text spells out whatever a terminal would act on: control sequences, line breaks and changes of direction.
func Text(text string) string {
	var safe strings.Builder
	for _, r := range text { // Invalid bytes arrive as U+FFFD.
		if unicode.IsGraphic(r) {
			safe.WriteRune(r)
		} else {
			safe.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		}
	}
	return safe.String()
}

// Lines is Text for each line.
func Lines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = Text(line)
	}
	return strings.Join(lines, "\n")
}
