// Package gitdir writes our own files in a checkout's git directory.
package gitdir

import (
	"errors"
	"os"
	"path/filepath"
)

// Replace replaces the file of that name in one step, so that no snapshot sees a part of it.
func Replace(gitDir, name string, data []byte) error { return replace(gitDir, name, data, false) }

// ReplaceDurably is [Replace] for a file that must also survive a power cut.
func ReplaceDurably(gitDir, name string, data []byte) error { return replace(gitDir, name, data, true) }

func replace(gitDir, name string, data []byte, durable bool) error {
	file, err := os.CreateTemp(gitDir, name+"-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.Write(data)
	if err == nil && durable {
		err = file.Sync()
	}
	if err := errors.Join(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), filepath.Join(gitDir, name))
}
