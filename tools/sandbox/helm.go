package sandbox

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"path/filepath"
)

const helm, helmPackage = "helm", "kubernetes-helm=4.2.0"

// Helm returns the path of helm: the one on $PATH, or else conda-forge's, which it fetches into the user's cache once.
func Helm(ctx context.Context, progress io.Writer) (string, error) {
	if path, err := exec.LookPath(helm); err == nil {
		return path, nil
	}
	f, err := userFetcher("", progress)
	if err != nil {
		return "", err
	}
	dir, err := f.cached(ctx, helm+"-"+digest([]byte(helmPackage))+"-"+platform, func(dir, scratch string) error {
		conda, ok := findConda()
		if !ok {
			return errors.New("install helm, or else micromamba, mamba or conda to fetch it with")
		}
		return f.installFromConda(ctx, conda, []string{helmPackage}, []string{helm}, dir, scratch)
	})
	return filepath.Join(dir, helm), err
}
