package plugin

import (
	"errors"
	"os"
)

// createPrivate makes a file that only its owner may read, since it may hold credentials. It fails if anything has the name,
// even a link that leads nowhere, since an earlier file may be the only copy of what the cluster now lacks.
func createPrivate(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// writePrivate makes a new file with the content. If that fails, it leaves no part of one.
func writePrivate(path string, content []byte) error {
	file, err := createPrivate(path)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
