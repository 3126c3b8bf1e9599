// Package gitdir writes our own files in a checkout's git directory.
package gitdir

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace replaces the file of that name in one step, so that no snapshot sees a part of it.
func Replace(gitDir, name string, data []byte) error {
	file, err := os.CreateTemp(gitDir, name+"-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(gitDir, name))
}
