// Package mirror makes one folder's files the same as another's, over a stream. Of a
// file that has only grown, as a conversation does, just the new part travels.
package mirror

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/git-deckent/git-deckent/state/bounded"
)

// The limits of a folder. The receiver enforces them, since it does not trust the sender.
const (
	maxFiles     = 5000
	maxFileSize  = 64 * bounded.MiB
	maxTotalSize = 256 * bounded.MiB
	maxHeader    = 4 << 10
)

// Folder is the part of a folder that is mirrored.
type Folder struct {
	Dir string
	// Entries names the files and folders, directly in Dir, that belong to it.
	Entries []string
}

// Listing is what a receiver has, by path.
type Listing map[string]Version

// Version identifies a file's content.
type Version struct {
	Size int64  `json:"size"`
	Sum  string `json:"sum"`
}

// header is a line of JSON in the stream. The file's bytes from From up to Size follow it.
type header struct {
	Path string `json:"path,omitempty"`
	From int64  `json:"from,omitempty"`
	Size int64  `json:"size,omitempty"`
	// Same marks a file that the receiver has already, and End the line after the last file.
	Same bool `json:"same,omitempty"`
	End  bool `json:"end,omitempty"`
}

// List returns what the folder has.
func (f Folder) List() (Listing, error) {
	listing := Listing{}
	err := f.eachFile(func(path string, file *os.File, size int64) error {
		sum, err := sumOf(file, size)
		listing[path] = Version{Size: size, Sum: sum}
		return err
	})
	return listing, err
}

// eachFile opens the regular files in turn. It follows no link, and passes over a file that is deleted meanwhile.
func (f Folder) eachFile(visit func(path string, file *os.File, size int64) error) error {
	open := func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return unlessMissing(err)
		}
		file, err := os.Open(name)
		if err != nil {
			return unlessMissing(err)
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		path, err := filepath.Rel(f.Dir, name)
		if err != nil {
			return err
		}
		return visit(filepath.ToSlash(path), file, info.Size())
	}
	for _, entry := range f.Entries {
		if err := filepath.WalkDir(filepath.Join(f.Dir, entry), open); err != nil {
			return err
		}
	}
	return nil
}

// holds reports whether a path from the stream lies in one of the entries.
func (f Folder) holds(path string) bool {
	entry, _, _ := strings.Cut(path, "/")
	_, err := filepath.Localize(path)
	return err == nil && slices.Contains(f.Entries, entry)
}

func unlessMissing(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// sumOf returns the digest of a file's first bytes.
func sumOf(file *os.File, size int64) (string, error) {
	hash := sha256.New()
	_, err := io.Copy(hash, io.NewSectionReader(file, 0, size))
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
