package cli

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cli/manifest"
	"keelson.dev/hco/internal/cli/terminal"
	"keelson.dev/hco/internal/specwarnings"
)

// fileCommand returns a command that works on the HyperConverged of the file that -f names.
func (p *plugin) fileCommand(name, short string, run func(*cobra.Command, manifest.File) error) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use: name + " -f FILE", Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := p.read(path)
			if err != nil {
				return err
			}
			file.Namespace = cmp.Or(*p.flags.Namespace, file.Namespace, p.namespace())
			for _, warning := range specwarnings.Of(file.HyperConverged) {
				p.note("warning: " + warning)
			}
			return run(cmd, file)
		},
	}
	cmd.Flags().StringVarP(&path, "filename", "f", "", "A YAML or JSON file with a HyperConverged, or - for standard input")
	_ = cmd.MarkFlagRequired("filename")
	return cmd
}

func (p *plugin) read(path string) (manifest.File, error) {
	if path == "-" {
		return manifest.Read(p.In)
	}
	from, err := os.Open(path)
	if err != nil {
		return manifest.File{}, err
	}
	defer from.Close()
	file, err := manifest.Read(from)
	if err != nil {
		return file, fmt.Errorf("%s: %w", path, err)
	}
	return file, nil
}

func (p *plugin) note(text string) { fmt.Fprintln(p.ErrOut, terminal.Text(text)) }
