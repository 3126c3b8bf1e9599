package config

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// lockSettings takes one lock for all projects, so that none is left with a lock file.
func lockSettings() (unlock func(), err error) {
	dir, err := makeUserDir()
	if err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, "config.lock"))
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	return func() { _ = lock.Unlock() }, nil
}

// replaceFile swaps in the project's JSON file without leaving home.
func replaceFile(home string, data []byte, private bool) error {
	root, err := os.OpenRoot(home)
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()

	if err := root.MkdirAll(settingsDir, 0o755); err != nil {
		return err
	}
	// Stat fails on a link to a file outside home, whose content must not be
	// copied into the project.
	perm := fs.FileMode(0o644)
	if info, err := root.Stat(projectJSON); err == nil {
		perm = info.Mode().Perm()
	} else if !isMissing(err) {
		return err
	}
	if private {
		perm &^= 0o077
	}
	temp := projectJSON + "." + rand.Text()
	f, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm)
	if err != nil {
		return err
	}
	defer func() { _ = root.Remove(temp) }()

	_, err = f.Write(data)
	if err := errors.Join(err, f.Sync(), f.Close()); err != nil {
		return err
	}
	return root.Rename(temp, projectJSON)
}
