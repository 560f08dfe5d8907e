// Package archive writes sets of files, to a folder or as tar archives that depend only on their content.
package archive

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// File is the content of one file.
type File struct {
	Data       []byte
	Executable bool
}

func (f File) mode() fs.FileMode {
	if f.Executable {
		return 0o755
	}
	return 0o644
}

// Files holds files by their slash-separated paths.
type Files map[string]File

// Paths returns the paths in order.
func (f Files) Paths() []string { return slices.Sorted(maps.Keys(f)) }

// TarGz returns a compressed archive with no owners and no times.
func (f Files) TarGz() ([]byte, error) {
	var out bytes.Buffer
	compressor := gzip.NewWriter(&out)
	w := tar.NewWriter(compressor)
	for _, path := range f.Paths() {
		file := f[path]
		if err := w.WriteHeader(&tar.Header{Name: path, Mode: int64(file.mode()), Size: int64(len(file.Data))}); err != nil {
			return nil, err
		}
		if _, err := w.Write(file.Data); err != nil {
			return nil, err
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	if err := compressor.Close(); err != nil {
		return nil, err
	}
	return out.Bytes(), nil
}

// Write puts the files into dir, and leaves whatever else is there.
func (f Files) Write(dir string) error {
	for path, file := range f {
		path = filepath.Join(dir, filepath.FromSlash(path))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, file.Data, file.mode()); err != nil {
			return err
		}
	}
	return nil
}
