package main

import (
	"fmt"
	"io"
	"strings"
	"time"

	hcov1 "keelson.dev/hco/api/v1beta1"
)

// printer tells what happens as headings, and events with the time since the start.
type printer struct {
	w     io.Writer
	start time.Time
	shown map[string]string // the last line about each part of the status
}

func newPrinter(w io.Writer) *printer {
	return &printer{w: w, start: time.Now(), shown: map[string]string{}}
}

func (p *printer) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(p.w, format, args...)
}

func (p *printer) heading(text string) {
	p.printf("\n==> %s\n", text)
}

func (p *printer) event(format string, args ...any) {
	p.printf("%7.1fs  %s\n", time.Since(p.start).Seconds(), fmt.Sprintf(format, args...))
}

// status prints the parts of the status that have changed since the last call.
func (p *printer) status(status hcov1.HyperConvergedStatus) {
	for _, c := range status.Components {
		state := strings.TrimSpace(string(c.State) + " " + c.Version)
		if c.Message != "" {
			state += ": " + c.Message
		}
		p.part(c.Name, state)
	}
	// The conditions' messages would only repeat those of the components.
	var conditions []string
	for _, c := range status.Conditions {
		conditions = append(conditions, c.Type+"="+string(c.Status))
	}
	p.part("HyperConverged", strings.Join(conditions, " "))
}

func (p *printer) part(name, state string) {
	if p.shown[name] != state {
		p.shown[name] = state
		p.event("%-19s  %s", name, state)
	}
}
