package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cli/manifest"
	"keelson.dev/hco/internal/cli/terminal"
	"keelson.dev/hco/internal/specwarnings"
	"keelson.dev/hco/internal/stored"
)

// fileCommand returns a command that works on the HyperConverged of the file that -f names.
func (p *plugin) fileCommand(name, short string, run func(*cobra.Command, manifest.File) error) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use: name + " -f FILE", Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := p.read(cmd.Context(), path)
			if err != nil {
				return err
			}
			file.Namespace = cmp.Or(*p.flags.Namespace, file.Namespace, p.namespace())
			for _, warning := range slices.Concat(file.Warnings, stored.WordingOf(file.Written).Texts(specwarnings.Of(file.HyperConverged))) {
				p.note("warning: " + warning)
			}
			return run(cmd, file)
		},
	}
	cmd.Flags().StringVarP(&path, "filename", "f", "", "A YAML or JSON file with a HyperConverged, a folder or URL with one, or - for standard input")
	_ = cmd.MarkFlagRequired("filename")
	return cmd
}

// read takes what kubectl takes after -f.
func (p *plugin) read(ctx context.Context, path string) (manifest.File, error) {
	if path == "-" {
		return manifest.Read(p.In)
	}
	if strings.HasPrefix(path, "https://") || strings.HasPrefix(path, "http://") {
		return download(ctx, path)
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return p.readFolder(path)
	}
	return readFile(path)
}

func readFile(path string) (manifest.File, error) {
	from, err := os.Open(path)
	if err != nil {
		return manifest.File{}, err
	}
	defer from.Close()
	file, err := manifest.Read(from)
	return file, about(path, err)
}

// readFolder takes the last HyperConverged by the names of the files, as kubectl would leave it.
func (p *plugin) readFolder(dir string) (manifest.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return manifest.File{}, err
	}
	for _, entry := range slices.Backward(entries) {
		if entry.IsDir() || !slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(entry.Name())) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		if file, err := readFile(path); !errors.Is(err, manifest.ErrNone) {
			p.note("note: reading " + path)
			return file, err
		}
	}
	return manifest.File{}, about(dir, manifest.ErrNone)
}

func download(ctx context.Context, url string) (manifest.File, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return manifest.File{}, err
	}
	response, err := (&http.Client{Timeout: requestTimeout}).Do(request)
	if err != nil {
		return manifest.File{}, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return manifest.File{}, about(url, errors.New(response.Status))
	}
	file, err := manifest.Read(response.Body)
	return file, about(url, err)
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}

func (p *plugin) note(text string) { fmt.Fprintln(p.ErrOut, terminal.Text(text)) }
