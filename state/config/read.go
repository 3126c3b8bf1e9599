package config

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/git-deckent/git-deckent/state/bounded"
)

const maxFileSize = bounded.MiB

// readText returns a small file as UTF-8, or nothing if it does not exist.
func readText(path string) ([]byte, error) {
	data, err := bounded.ReadText(os.DirFS(filepath.Dir(path)), filepath.Base(path), maxFileSize)
	if isMissing(err) {
		return nil, nil
	} else if named, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, named.Err // the caller knows a better name
	}
	return data, err
}

func readDocument(path string) (table, error) {
	data, err := readText(path)
	if err != nil || len(data) == 0 {
		return nil, err
	}
	return parseDocument(path, data)
}

// isMissing also covers a path whose parent is a file.
func isMissing(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}
