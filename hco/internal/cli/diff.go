package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cli/manifest"
	"keelson.dev/hco/internal/cli/preview"
	"keelson.dev/hco/internal/cli/terminal"
	"keelson.dev/hco/internal/component"
	"keelson.dev/hco/internal/installed"
	"keelson.dev/hco/internal/monitoring"
	"keelson.dev/shared/manager"
)

func diffCommand(p *plugin) *cobra.Command {
	return p.fileCommand("diff", "Show what a HyperConverged would change in the cluster's components", func(cmd *cobra.Command, file manifest.File) error {
		c, err := p.connect()
		if err != nil {
			return err
		}
		cluster, err := preview.Observe(cmd.Context(), c, file.HyperConverged, manager.Version())
		if err != nil {
			return unreachable(err)
		}
		in := cluster.Input
		if err := file.Mistakes(slices.Concat(component.Validate(in), monitoring.Validate(in), installed.CheckPatches(cmd.Context(), c, in))); err != nil {
			return err
		}
		for _, why := range cluster.Skipped {
			p.note("note: " + why)
		}
		diff, err := cluster.Diff()
		if diff == "" {
			return err
		}
		fmt.Fprint(p.Out, terminal.Lines(diff))
		return exit{status: exitNo}
	})
}
