// Package privatefile writes files that only their owner may read, and that replace nothing.
//
// What the plugin writes may hold credentials, and an earlier file may be the only copy of what the cluster now lacks.
package privatefile

import (
	"errors"
	"os"
)

// Create fails if anything has the name, even a link that leads nowhere.
func Create(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// Write makes a new file with the content. If that fails, it leaves no part of one.
func Write(path string, content []byte) error {
	file, err := Create(path)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	if err := errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
