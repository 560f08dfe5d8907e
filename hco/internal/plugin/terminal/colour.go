package terminal

import (
	"io"
	"os"

	"golang.org/x/term"
)

// Style is a way to show text.
type Style string

// The styles.
const (
	Bold  Style = "1"
	Faint Style = "2"
	Red   Style = "31"
	Green Style = "32"
)

// Painter gives text a style, if it can.
type Painter func(Style, string) string

// Plain is the Painter for anything but a terminal.
func Plain(_ Style, text string) string { return text }

// PainterFor honours NO_COLOR.
func PainterFor(out io.Writer) Painter {
	file, isFile := out.(*os.File)
	if !isFile || !term.IsTerminal(int(file.Fd())) || os.Getenv("NO_COLOR") != "" || os.Getenv("TERM") == "dumb" {
		return Plain
	}
	return func(style Style, text string) string { return "\x1b[" + string(style) + "m" + text + "\x1b[0m" }
}
