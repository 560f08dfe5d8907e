package sandbox

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

func findConda() (path string, ok bool) {
	for _, name := range []string{"micromamba", "mamba", "conda"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, true
		}
	}
	return "", false
}

// installFromConda makes a throw-away environment and keeps only the programs that we need.
func (f fetcher) installFromConda(ctx context.Context, conda string, packages, programs []string, dir, scratch string) error {
	prefix := filepath.Join(scratch, "env")
	err := f.runStep(ctx, "Installing "+strings.Join(packages, " ")+" from conda-forge", command{
		name:    filepath.Base(conda),
		path:    conda,
		args:    append([]string{"create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}, packages...),
		env:     os.Environ(),
		logPath: filepath.Join(scratch, "log"),
	})
	if err != nil {
		return err
	}
	// Copied, not moved: they may be links into conda's own cache.
	for _, name := range programs {
		if err := copyProgram(filepath.Join(dir, name), filepath.Join(prefix, "bin", name)); err != nil {
			return err
		}
	}
	return nil
}

func copyProgram(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeProgram(to, source)
}

func writeProgram(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o755)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return errors.Join(err, file.Close())
}
