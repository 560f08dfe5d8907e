package plugin

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster"
	"keelson.dev/hco/internal/plugin/export"
	"keelson.dev/hco/internal/plugin/terminal"
)

func exportCommand(p *plugin) *cobra.Command {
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
		RunE: p.withClient(func(ctx context.Context, c *cluster.Client) error { return p.export(ctx, c, dir) }),
	}
	p.outputFlag(cmd)
	cmd.Flags().StringVar(&dir, "dir", "", "Write into this new or empty folder, with a file for each step of a restore")
	cmd.MarkFlagsMutuallyExclusive("output", "dir")
	return cmd
}

func (p *plugin) export(ctx context.Context, c *cluster.Client, dir string) error {
	namespace := p.namespace(ctx, c)
	backup, err := export.Read(ctx, c, namespace)
	if err != nil {
		return err
	}
	if dir == "" {
		err = p.printBackup(backup)
	} else {
		err = p.writeBackup(dir, backup)
	}
	if err != nil {
		return refused("%w", err)
	}
	p.notes("note", backup.Skipped)
	for _, need := range backup.Needs {
		p.note("note: a restore also needs " + need)
	}
	if backup.HyperConverged == nil {
		return refused("there is no HyperConverged in the namespace %s", namespace)
	}
	return nil
}

// printBackup fails if an object has no form in YAML, since a backup with a silent gap is worse than none.
func (p *plugin) printBackup(backup export.Backup) error {
	text, err := terminal.Documents(backup.Objects()...)
	if err != nil && p.output != outputJSON {
		return err
	}
	_, err = fmt.Fprint(p.Out, p.output.format(backup.List(), func() string { return string(text) }))
	return err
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
		text, err := terminal.Documents(file.Objects...)
		if err != nil {
			return err
		}
		path := filepath.Join(dir, file.Name)
		if err := writePrivate(path, text); err != nil {
			return err
		}
		p.note("wrote " + path)
	}
	return nil
}
