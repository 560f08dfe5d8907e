package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"keelson.dev/hco/internal/cluster/stored"
	"keelson.dev/hco/internal/model/validation"
	"keelson.dev/hco/internal/plan"
	"keelson.dev/hco/internal/plugin/manifest"
	"keelson.dev/shared/download"
)

// fileCommand returns a command that works on the HyperConverged of the file that -f names.
// Its namespace is "" if neither the file nor -n gives one.
func (p *plugin) fileCommand(name, short string, run func(*cobra.Command, manifest.File) error) *cobra.Command {
	var path string
	cmd := &cobra.Command{
		Use: name + " -f FILE", Short: short, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file, err := p.readWithWarnings(cmd.Context(), path)
			if err != nil {
				return err
			}
			return run(cmd, file)
		},
	}
	cmd.Flags().StringVarP(&path, "filename", "f", "", "A YAML or JSON file with a HyperConverged, a folder or URL with one, or - for standard input")
	_ = cmd.MarkFlagRequired("filename")
	return cmd
}

// readWithWarnings is read for a file that is meant to be applied. The flag -n overrides the file's namespace.
func (p *plugin) readWithWarnings(ctx context.Context, path string) (manifest.File, error) {
	file, err := p.read(ctx, path)
	if errors.Is(err, manifest.ErrNone) {
		p.notes("warning", file.Warnings)
	}
	if err != nil {
		return file, err
	}
	file.Namespace = cmp.Or(*p.flags.Namespace, file.Namespace)
	p.notes("warning", slices.Concat(file.Warnings, stored.WordingOf(file.Written).Texts(validation.Warnings(file.HyperConverged))))
	return file, nil
}

// read takes what kubectl takes after -f.
func (p *plugin) read(ctx context.Context, path string) (manifest.File, error) {
	if path == "-" {
		file, err := plan.Abandonable(ctx, func() (manifest.File, error) { return manifest.Read(p.In) })
		if ctx.Err() != nil {
			return file, about("standard input", err)
		}
		return file, err
	}
	if info, err := os.Stat(path); err == nil && info.IsDir() {
		return p.readFolder(ctx, path)
	}
	return readFrom(ctx, path, manifest.Read)
}

// readFrom decodes a file or a download. An error names the source.
func readFrom[T any](ctx context.Context, source string, decode func(io.Reader) (T, error)) (T, error) {
	content, err := plan.Abandonable(ctx, func() (content T, _ error) { // The file may be a pipe.
		from, err := download.Open(ctx, source)
		if err != nil {
			return content, err
		}
		defer from.Close()
		content, err = decode(from)
		return content, about(source, err)
	})
	if err != nil && ctx.Err() != nil {
		return content, about(source, context.Cause(ctx))
	}
	return content, err
}

// readFolder takes the last HyperConverged by the names of the files, as kubectl would leave it.
func (p *plugin) readFolder(ctx context.Context, dir string) (manifest.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return manifest.File{}, err
	}
	var rest manifest.File
	for _, entry := range slices.Backward(entries) {
		if entry.IsDir() || !slices.Contains([]string{".json", ".yaml", ".yml"}, filepath.Ext(entry.Name())) {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		file, err := readFrom(ctx, path, manifest.Read)
		if !errors.Is(err, manifest.ErrNone) {
			p.note("note: reading " + path)
			return file, err
		}
		rest.Others = append(rest.Others, file.Others...)
		for _, warning := range file.Warnings {
			rest.Warnings = append(rest.Warnings, path+": "+warning)
		}
	}
	return rest, about(dir, manifest.ErrNone)
}

func about(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, err)
}
