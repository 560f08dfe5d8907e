package plugin

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/model/pause"
	"keelson.dev/hco/internal/plugin/home"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
	"keelson.dev/hco/internal/plugin/serverclock"
)

func diffCommand(p *plugin) *cobra.Command {
	var out output
	cmd := p.fileCommand("diff", "Show what a HyperConverged would change in the cluster's components", func(cmd *cobra.Command, file manifest.File) error {
		report, err := p.diff(cmd.Context(), file)
		if err != nil {
			return err
		}
		p.printReport(report, out)
		if len(report.Changes) > 0 {
			return exit{status: exitNo}
		}
		return nil
	})
	cmd.Long = `Show what a HyperConverged would change in the cluster's components, and whether that deletes
a golden image or restarts a component's own pods. Nothing is written.
Exits 0 if nothing would change, 1 if something would, 2 if the cluster cannot be asked, and 3 for a mistake in the file.`
	cmd.Example = `  # See what an edit would do
  kubectl hco diff -f hyperconverged.yaml

  # In a pipeline, list the images that it would delete
  kubectl hco diff -f hyperconverged.yaml -o json | jq '.changes[].deletesImages[]?'`
	outputFlag(cmd, &out)
	return cmd
}

func (p *plugin) diff(ctx context.Context, file manifest.File) (preview.Report, error) {
	c, err := p.connect()
	if err != nil {
		return preview.Report{}, err
	}
	if file.Namespace == "" {
		file.Namespace = p.namespace()
	}
	switch served, err := home.Elsewhere(ctx, c, file.Namespace); {
	case err != nil:
		return preview.Report{}, unreachable(err)
	case served != "":
		return preview.Report{Changes: []preview.Outcome{}, Notes: []string{health.MisplacedWarning(file.Namespace, served)}}, nil
	}
	cluster, err := validate(ctx, c, file)
	if err != nil {
		return preview.Report{}, err
	}
	report, err := cluster.Report(ctx, c)
	for _, each := range pause.InForce(cluster.Input, serverclock.Now(ctx)) {
		report.Notes = append(report.Notes, each.String()+", so changes to it wait")
	}
	return report, err
}

// printReport keeps the notes off the standard output, unless they are part of a document there.
func (p *plugin) printReport(report preview.Report, out output) {
	if out == "" {
		for _, note := range report.Notes {
			p.note("note: " + note)
		}
	}
	fmt.Fprint(p.Out, out.format(report, report.Text))
}
