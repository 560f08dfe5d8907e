package plugin

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/plugin/export"
)

func exportCommand(p *plugin) *cobra.Command {
	var out output
	var dir string
	cmd := &cobra.Command{
		Use:   "export",
		Short: "Print the HyperConverged and your own crons and DataSources, ready to apply",
		Long: `Print the HyperConverged, your own DataImportCrons and DataSources, and the namespaces that they need.
It leaves out what the operators make again. It holds no disk, virtual machine or Secret, and names those that it refers to.
Exits 1 if there is no HyperConverged, and 2 if anything could not be read.`,
		Example: `  # Back up
  kubectl hco export --dir backup

  # Restore into a new cluster, in this order
  kubectl apply -f backup/1-namespaces.yaml
  kubectl hco install -f backup/2-hyperconverged.yaml
  kubectl apply -f backup/3-images.yaml`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := p.connect(cmd.Context())
			if err != nil {
				return err
			}
			namespace := p.namespace(cmd.Context(), c)
			backup, err := export.Read(cmd.Context(), c, namespace)
			if err != nil {
				return failed(err)
			}
			if dir == "" {
				_, err = fmt.Fprint(p.Out, out.format(backup.List(), func() string { return wholeBackup(backup) }))
			} else {
				err = p.writeBackup(dir, backup)
			}
			if err != nil {
				return exit{status: exitNo, cause: err}
			}
			p.notes("note", backup.Skipped)
			for _, need := range backup.Needs {
				p.note("note: a restore also needs " + need)
			}
			if backup.HyperConverged == nil {
				return exit{status: exitNo, cause: errors.New("there is no HyperConverged in the namespace " + namespace)}
			}
			return nil
		},
	}
	outputFlag(cmd, &out)
	cmd.Flags().StringVar(&dir, "dir", "", "Write into this new or empty folder, with a file for each step of a restore")
	cmd.MarkFlagsMutuallyExclusive("output", "dir")
	return cmd
}

func wholeBackup(backup export.Backup) (text string) {
	for _, file := range backup.Files() {
		text += string(file.YAML())
	}
	return text
}

// writeBackup never replaces an earlier export: after a loss, that may be the only copy of what the cluster now lacks.
func (p *plugin) writeBackup(dir string, backup export.Backup) error {
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty, and is left as it is: name a new folder", dir)
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	for _, file := range backup.Files() {
		if len(file.Objects) == 0 { // kubectl refuses an empty file.
			continue
		}
		path := filepath.Join(dir, file.Name)
		if err := writePrivate(path, file.YAML()); err != nil {
			return err
		}
		p.note("wrote " + path)
	}
	return nil
}
