package plugin

import (
	"strings"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plan/removal"
	"keelson.dev/hco/internal/plugin/terminal"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

const keptHeading = "Left in spite of --remove-operators:"

// uninstallReport is what an uninstall shows before it asks. It is also the schema of -o json.
type uninstallReport struct {
	// Finished means that nothing is left to do.
	Finished  bool     `json:"finished"`
	Plan      []string `json:"plan,omitempty"`
	Remaining []string `json:"remaining,omitempty"`

	Destroyed              []string `json:"destroyed,omitempty"`
	DeletesGoldenNamespace bool     `json:"deletesGoldenNamespace"`
	InGoldenNamespace      []string `json:"inGoldenNamespace,omitempty"`
	Foreign                []string `json:"foreign,omitempty"`
	Unproven               []string `json:"unproven,omitempty"`
	OperatorsKept          []string `json:"operatorsKept,omitempty"`
	Stock                  []string `json:"stock,omitempty"`

	hasOtherSSP bool
}

func (u *uninstaller) newReport(s cluster.Snapshot, steps []plan.Step, affected removal.Affected) *uninstallReport {
	hasOtherSSP := s.Owned.HasForeign("SSP")
	r := &uninstallReport{
		Finished: len(steps) == 0, Plan: removal.Summarize(steps), Stock: removal.Count(affected.Stock),
		Destroyed: plan.Names(affected.Users), Foreign: plan.Names(s.Owned.Foreign), Unproven: plan.Names(affected.Spared), OperatorsKept: u.OperatorsKept(s),
		DeletesGoldenNamespace: u.DeleteGoldenNamespace && !hasOtherSSP, InGoldenNamespace: plan.Names(affected.InGoldenNamespace), hasOtherSSP: hasOtherSSP,
	}
	if u.verbose || u.output != "" {
		r.Plan, r.Stock = removal.Describe(steps), plan.Names(affected.Stock)
	}
	return r
}

func (r *uninstallReport) text() string {
	var opening string
	if r.Finished {
		opening = "Nothing of the stack is left.\n"
	}
	golden := "The namespace " + sspv1.GoldenImagesNamespace + " stays, unless you give --delete-golden-namespace. It holds:"
	switch {
	case r.hasOtherSSP:
		golden = "The namespace " + sspv1.GoldenImagesNamespace + " stays, for the other SSP resource. It holds:"
	case r.DeletesGoldenNamespace:
		golden = "DESTROYED with the namespace " + sspv1.GoldenImagesNamespace + ":"
	}
	return opening +
		listUnder("Yours, and DESTROYED:", r.Destroyed) +
		listUnder(golden, r.InGoldenNamespace) +
		listUnder("Someone else's, and left alone:", r.Foreign) +
		listUnder("Labelled as ours with nothing to prove it, such as copies, and left alone:", r.Unproven) +
		listUnder(keptHeading, r.OperatorsKept) +
		listUnder("The plan:", r.Plan) +
		listUnder("The stack's own, which go with their CRDs:", r.Stock)
}

// listUnder is "" if there are no items.
func listUnder(heading string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	var text strings.Builder
	text.WriteString(heading + "\n")
	for _, item := range items {
		text.WriteString("  " + terminal.Text(item) + "\n")
	}
	return text.String()
}
