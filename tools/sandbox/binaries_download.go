package sandbox

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"path/filepath"
)

func (f fetcher) downloadRelease(ctx context.Context, dir string) error {
	for _, name := range kubernetesPrograms {
		err := f.step("Downloading "+name+" "+kubernetesVersion, func() error {
			return download(ctx, f.releaseURL+"/"+name, filepath.Join(dir, name))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// download fetches a program and verifies it against the checksum that is published beside it.
func download(ctx context.Context, url, path string) error {
	want, err := get(ctx, http.DefaultClient, url+".sha256")
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return err
	}
	resp, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return fmt.Errorf("GET %s: %s", url, resp.Status)
	}

	hash := sha256.New()
	if err := writeProgram(path, io.TeeReader(resp.Body, hash)); err != nil {
		return fmt.Errorf("download %s: %w", url, err)
	}
	if got := hex.EncodeToString(hash.Sum(nil)); got != want {
		return fmt.Errorf("%s has the checksum %s, but should have %s", url, got, want)
	}
	return nil
}
