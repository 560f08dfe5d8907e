package preview

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/cluster/losses"
	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	sspv1 "keelson.dev/ssp/api/v1beta3"
)

// Report is what would change, and what follows from that. It is also the schema of -o json.
type Report struct {
	// Changes has an entry for each component that would not stay as it is.
	Changes []Outcome `json:"changes"`
	// Notes say what the changes leave out, or why they would wait.
	Notes []string `json:"notes,omitempty"`
}

// Outcome is what a change does to one component.
type Outcome struct {
	Component string `json:"component"`
	// Diff is a unified diff of the component's resource.
	Diff string `json:"diff"`
	// RestartsPodsFor names the changed fields that the component copies into its own pods.
	RestartsPodsFor []string `json:"restartsPodsFor,omitempty"`
	// DeletesImages are retired at once, and deleted after their grace period.
	DeletesImages []losses.Image `json:"deletesImages,omitempty"`
	// Machines are the running ones that it reaches.
	Machines []Machines `json:"machines,omitempty"`
	// Refused says why HCO would not carry it out.
	Refused string `json:"refused,omitempty"`
}

// NewReport returns the changes with their consequences. It is still of use to someone who may not list DataImportCrons or machines.
func NewReport(ctx context.Context, live *cluster.Client, r cluster.Rendering) (Report, error) {
	report := Report{Changes: []Outcome{}, Notes: slices.Clone(r.Skipped)}
	changes, err := Changes(r)
	if err != nil {
		return report, err
	}
	for _, change := range changes {
		outcome := Outcome{Component: change.Kind}
		if outcome.Diff, err = Diff(kube.Name(change.Kind, cmp.Or(change.After, change.Before)), change.Before, change.After); err != nil {
			return report, err
		}
		// Keelson's CDI stub has no pods but its operator's.
		if change.Before != nil && change.After != nil && !change.Report(r.Input.ExistingOrEmpty(change.Kind)).IsKeelsons() {
			outcome.RestartsPodsFor = change.Restarts(Spec(change.Before), Spec(change.After), r.Input)
		}
		if ssp := r.Input.Existing[change.Kind]; ssp != nil && change.Kind == sspv1.Owner.Parent.Kind {
			if outcome.DeletesImages, err = losses.Retired(ctx, live, ssp, change.After); err != nil {
				report.Notes = append(report.Notes, "whether a golden image is retired is not known: "+err.Error())
			}
		}
		if change.Kind == component.KubeVirtKind && change.Before != nil && change.After != nil {
			if err := outcome.addMachines(ctx, live, r.Input.HyperConverged, change); err != nil {
				report.Notes = append(report.Notes, "what becomes of the running machines is not known: "+err.Error())
			}
		}
		if outcome.Diff != "" || len(outcome.DeletesImages) > 0 {
			report.Changes = append(report.Changes, outcome)
		}
	}
	return report, nil
}

// Diff returns the diffs of all components.
func (r Report) Diff() (all string) {
	for _, outcome := range r.Changes {
		all += outcome.Diff
	}
	return all
}

// Consequences returns what a diff does not show. Each lacks its subject, and so begins with a verb.
func (r Report) Consequences() (all []string) {
	for _, outcome := range r.Changes {
		for _, image := range outcome.DeletesImages {
			all = append(all, image.String())
		}
		if fields := outcome.RestartsPodsFor; len(fields) > 0 {
			all = append(all, "restarts "+outcome.Component+"'s own pods, since it changes "+strings.Join(fields, ", "))
		}
		for _, group := range outcome.Machines {
			all = append(all, group.String())
		}
		if outcome.Refused != "" {
			all = append(all, "is refused: "+outcome.Refused)
		}
	}
	return all
}

// Text returns the diffs, and below them the consequences, where they are seen last. It is safe to print.
func (r Report) Text() string {
	diffs, consequences := terminal.Lines(r.Diff()), ""
	for _, consequence := range r.Consequences() {
		consequences += terminal.Text("This "+consequence) + ".\n"
	}
	if diffs != "" && consequences != "" {
		diffs += "\n"
	}
	return diffs + consequences
}

// ReportOn is NewReport for a HyperConverged as the cluster would hold it, and for the components of the kinds that are wanted.
func ReportOn(ctx context.Context, c *cluster.Client, hc stored.HyperConverged, isWanted func(kind string) bool) (Report, error) {
	rendering, err := cluster.ObserveRendering(ctx, c, hc.HyperConverged, hc.Undecodable)
	if err != nil {
		return Report{}, err
	}
	rendering.Managed = slices.DeleteFunc(rendering.Managed, func(m cluster.Managed) bool { return !isWanted(m.Kind) })
	return NewReport(ctx, c, rendering)
}
