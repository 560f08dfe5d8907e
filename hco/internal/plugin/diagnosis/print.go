package diagnosis

import (
	"strings"

	"keelson.dev/hco/internal/plugin/terminal"
)

// Tree draws the node and all below it.
func (n Node) Tree(paint terminal.Painter) string {
	var out strings.Builder
	n.draw(&out, paint, "", "")
	return out.String()
}

func (n Node) draw(out *strings.Builder, paint terminal.Painter, branch, indent string) {
	state := n.State
	switch {
	case len(n.Problems) > 0:
		state = paint(terminal.Red, state)
	case state == "Available" || state == "Healthy" || state == "Running":
		state = paint(terminal.Green, state)
	}
	out.WriteString(strings.TrimRight(branch+n.Name+"  "+state+"  "+n.Version, " ") + "\n")

	margin := indent + "   "
	if len(n.Children) > 0 {
		margin = indent + "│  "
	}
	list := func(label string, problems []Problem) {
		for _, p := range problems {
			out.WriteString(margin + label + " " + p.Cause + "\n")
			out.WriteString(margin + paint(terminal.Bold, "next:") + "  " + p.Next + "\n")
		}
	}
	list(paint(terminal.Red, "cause:"), n.Problems)
	list(paint(terminal.Bold, "note:")+" ", n.Warnings)
	for _, note := range n.Notes {
		out.WriteString(margin + paint(terminal.Faint, note) + "\n")
	}
	for i, child := range n.Children {
		if i < len(n.Children)-1 {
			child.draw(out, paint, indent+"├─ ", indent+"│  ")
		} else {
			child.draw(out, paint, indent+"└─ ", indent+"   ")
		}
	}
}

// Progress sums the tree up in a line: the state, and the parts that are not healthy yet.
func (n Node) Progress() string {
	parts := []string{n.State}
	for _, child := range n.Children {
		if !child.Healthy {
			parts = append(parts, child.Name+" "+child.State)
		}
	}
	return strings.Join(parts, ", ")
}
