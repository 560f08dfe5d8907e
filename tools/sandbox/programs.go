package sandbox

import (
	"context"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
)

// condaPackages provide the programs that only some checks need.
var condaPackages = map[string]string{"helm": "kubernetes-helm=4.2.0"}

// Program returns the path of helm: the one on $PATH, or else conda-forge's, which it
// fetches into the user's cache once.
func Program(ctx context.Context, name string, progress io.Writer) (string, error) {
	pkg, known := condaPackages[name]
	if !known {
		return "", fmt.Errorf("no package is known for %q", name)
	}
	if path, err := exec.LookPath(name); err == nil {
		return path, nil
	}
	f, err := userFetcher("", progress)
	if err != nil {
		return "", err
	}
	dir, err := f.cached(ctx, name+"-"+digest([]byte(pkg))+"-"+platform, func(dir, scratch string) error {
		conda, ok := findConda()
		if !ok {
			return fmt.Errorf("install %s, or else micromamba, mamba or conda to fetch it with", name)
		}
		return f.installFromConda(ctx, conda, []string{pkg}, []string{name}, dir, scratch)
	})
	return filepath.Join(dir, name), err
}
