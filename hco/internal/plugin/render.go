package plugin

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/model/component"
	"keelson.dev/hco/internal/model/settings"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/terminal"
	"keelson.dev/shared/kube"
	"keelson.dev/shared/manager"
)

func renderCommand(p *plugin) *cobra.Command {
	cmd := p.fileCommand("render", "Print the components that a HyperConverged gives, with no cluster", func(_ *cobra.Command, file manifest.File) error {
		file.Namespace = cmp.Or(file.Namespace, kube.DefaultNamespace)
		in := component.WithPreviousValues(settings.Input{HyperConverged: file.HyperConverged, OperatorVersion: manager.Version()}, nil)
		if err := file.Mistakes(validation.Problems(in)); err != nil {
			return err
		}
		for _, c := range component.Wanted(in) {
			rendered, err := c.Render(in)
			if err != nil {
				return err
			}
			text, err := terminal.Documents(rendered)
			if err != nil {
				return err
			}
			fmt.Fprintf(p.Out, "%s", text)
		}
		p.note("note: rendered as for a cluster with no Nodes")
		return nil
	})
	cmd.Example = "  kubectl hco render -f hyperconverged.yaml"
	return cmd
}
