package sandbox

import (
	"context"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// cached returns the cache's folder of that name, having fill make it first if need be. Fill gets
// an empty folder for its results, and one for anything else. The results appear under their name
// all at once, so a folder that exists is complete.
func (f fetcher) cached(ctx context.Context, name string, fill func(dir, scratch string) error) (string, error) {
	final := filepath.Join(f.cacheDir, name)
	if exists(final) {
		return final, nil
	}
	if err := os.MkdirAll(f.cacheDir, 0o750); err != nil {
		return "", err
	}

	lock := flock.New(final + ".lock")
	defer lock.Close()
	if locked, _ := lock.TryLock(); !locked { // an error shows again below
		f.report("Waiting for another process to fetch %s\n", name)
		if _, err := lock.TryLockContext(ctx, pollInterval); err != nil {
			return "", err
		}
	}
	if exists(final) {
		return final, nil
	}

	scratch := final + ".partial"
	if err := os.RemoveAll(scratch); err != nil { // left by a process that was killed
		return "", err
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "result")
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return "", err
	}
	if err := fill(dir, scratch); err != nil {
		return "", err
	}
	return final, os.Rename(dir, final)
}
