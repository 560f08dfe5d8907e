package plugin

import (
	"context"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/model/health"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/preview"
)

func diffCommand(p *plugin) *cobra.Command {
	var how applying
	cmd := p.fileCommand("diff", "Show what a HyperConverged would change in the cluster's components", func(cmd *cobra.Command, file manifest.File) error {
		report, err := p.diff(cmd.Context(), file, how)
		if err != nil {
			return err
		}
		p.printReport(report)
		if len(report.Changes) > 0 {
			return exit{status: exitNo}
		}
		return nil
	})
	cmd.Long = `Show what 'kubectl apply' of a HyperConverged would change in the cluster's components, and whether that deletes
a golden image, restarts a component's own pods, or migrates or strands running machines. Nothing is written.
Exits 0 if nothing would change, 1 if something would, 2 if the cluster cannot be asked, and 3 for a mistake in the file.`
	cmd.Example = `  # See what an edit would do
  kubectl hco diff -f hyperconverged.yaml

  # In a pipeline, list the images that it would delete
  kubectl hco diff -f hyperconverged.yaml -o json | jq '.changes[].deletesImages[]?'`
	p.outputFlag(cmd)
	cmd.Flags().BoolVar(&how.serverSide, "server-side", false, "As for 'kubectl apply --server-side --force-conflicts', which takes the right to patch")
	cmd.Flags().StringVar(&how.fieldManager, "field-manager", "kubectl", "With --server-side, who applies the file, such as kustomize-controller")
	return cmd
}

func (p *plugin) diff(ctx context.Context, file manifest.File, how applying) (preview.Report, error) {
	c, err := p.connect(ctx)
	if err != nil {
		return preview.Report{}, err
	}
	if file.Namespace == "" {
		file.Namespace = p.namespace(ctx, c)
	}
	served, err := cluster.Elsewhere(ctx, c, file.Namespace)
	if err != nil {
		return preview.Report{}, failed(err)
	}
	if served != "" {
		return preview.Report{Changes: []preview.Outcome{}, Notes: []string{health.MisplacedWarning(file.Namespace, served)}}, nil
	}
	return previewFile(ctx, c, file, how)
}

// printReport keeps the notes off the standard output, unless they are part of a document there.
func (p *plugin) printReport(report preview.Report) {
	if p.output == "" {
		p.notes("note", report.Notes)
	}
	p.printResult(report, report.Text)
}
