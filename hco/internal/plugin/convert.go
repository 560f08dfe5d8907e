package plugin

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/convert"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/hco/internal/plugin/terminal"
)

func convertCommand(p *plugin) *cobra.Command {
	var version string
	cmd := p.fileCommand("convert", "Print a HyperConverged in the other API version, with no cluster", func(_ *cobra.Command, file manifest.File) error {
		if version == "" {
			version = stored.KindV1.Version
			if convert.IsV1(file.Written) {
				version = stored.Kind.Version
			}
		}
		group := stored.Kind.Group + "/"
		apiVersion := group + strings.TrimPrefix(version, group)
		if convert.To[apiVersion] == nil {
			return fmt.Errorf("--to must be v1 or v1beta1, not %q", version)
		}
		converted, notes, err := file.In(apiVersion)
		if err != nil {
			return err
		}
		text, err := terminal.YAML(converted.Object)
		if err != nil {
			return err
		}
		fmt.Fprintf(p.Out, "%s", text)
		if file.Others > 0 {
			notes = append(notes, fmt.Sprintf("the file's other objects (%d) are left out", file.Others))
		}
		p.notes("note", notes)
		return nil
	})
	cmd.Example = "  kubectl hco convert -f hyperconverged.yaml > hyperconverged-v1.yaml"
	cmd.Flags().StringVar(&version, "to", "", "The version to print, v1 or v1beta1; by default, the one that the file is not in")
	return cmd
}
