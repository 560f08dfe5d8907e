package maintenance

import (
	"context"
	"fmt"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"keelson.dev/hco/internal/cluster/guests"
	"keelson.dev/hco/internal/model/machines"
	"keelson.dev/hco/internal/plugin/terminal"
)

// Report is a plan or its result, and is also the schema of -o json.
type Report struct {
	Node string `json:"node"`
	// Done is false for a plan, and for a run that was cut short.
	Done     bool   `json:"done"`
	Machines []Line `json:"machines"`
	// OtherPods counts those that a drain evicts.
	OtherPods int `json:"otherPods,omitempty"`
	// Steps are those of an uncordon.
	Steps []string `json:"steps,omitempty"`
	Notes []string `json:"notes,omitempty"`
	// Obstacles keep the plan from being carried out.
	Obstacles []string `json:"obstacles,omitempty"`
}

// Line is about one machine.
type Line struct {
	Namespace string        `json:"namespace"`
	Name      string        `json:"name"`
	Fate      machines.Fate `json:"fate"`
	Why       string        `json:"why,omitempty"`
	// Now says how it is after the run, and RunsOn is its node if it runs.
	Now    string `json:"now,omitempty"`
	RunsOn string `json:"runsOn,omitempty"`
}

// LinesOf returns one for each outcome.
func LinesOf(outcomes machines.Outcomes) []Line {
	lines := []Line{}
	for _, o := range outcomes {
		lines = append(lines, Line{Namespace: o.Namespace, Name: o.Name, Fate: o.Fate, Why: o.Why})
	}
	return lines
}

func reportOn(node string, outcomes machines.Outcomes) Report {
	r := Report{Node: node, Machines: LinesOf(outcomes)}
	var losing machines.Outcomes
	for _, o := range outcomes {
		if o.Fate == machines.Stops && o.Ephemeral {
			losing = append(losing, o)
		}
	}
	if len(losing) > 0 {
		r.Notes = append(r.Notes, "a stop discards what these have written to container, empty or ephemeral disks: "+machines.Names(losing))
	}
	return r
}

// Locate says how each machine is now.
func (r *Report) Locate(ctx context.Context, c client.Reader) error {
	for i := range r.Machines {
		line := &r.Machines[i]
		switch m, err := guests.Find(ctx, c, client.ObjectKey{Namespace: line.Namespace, Name: line.Name}); {
		case err != nil:
			return err
		case line.Fate == machines.Replaced:
			line.Now = "is left to its replica set"
		case m == nil || m.HasEnded():
			line.Now = "does not run"
		case m.Node == r.Node && line.Fate == machines.Down:
			line.Now = "is still bound to " + m.Node
		case m.Phase == machines.Running:
			line.Now, line.RunsOn = "runs on "+m.Node, m.Node
		default:
			line.Now = "starts as soon as a node can take it"
		}
	}
	return nil
}

// Plan is the text from before a run. It leaves out the obstacles.
func (r Report) Plan() string {
	var out strings.Builder
	if len(r.Machines) > 0 {
		out.WriteString(r.table([]string{"FATE", "WHY"}, func(l Line) []string { return []string{string(l.Fate), l.Why} }))
	} else {
		fmt.Fprintf(&out, "No machine is affected on %s.\n", terminal.Text(r.Node))
	}
	if r.OtherPods > 0 {
		fmt.Fprintf(&out, "Other pods to evict: %d\n", r.OtherPods)
	}
	for _, step := range r.Steps {
		out.WriteString("step: " + terminal.Text(step) + "\n")
	}
	for _, note := range r.Notes {
		out.WriteString("note: " + terminal.Text(note) + "\n")
	}
	return out.String()
}

// Result is the text from after one.
func (r Report) Result() string {
	if len(r.Machines) == 0 {
		return ""
	}
	return r.table([]string{"NOW"}, func(l Line) []string {
		if l.Fate == machines.Down && l.RunsOn == "" {
			return []string{l.Now + ": " + l.Why}
		}
		return []string{l.Now}
	})
}

func (r Report) table(headings []string, cells func(Line) []string) string {
	rows := [][]string{append([]string{"MACHINE"}, headings...)}
	for _, line := range r.Machines {
		rows = append(rows, append([]string{line.Namespace + "/" + line.Name}, cells(line)...))
	}
	return terminal.Table(rows)
}
