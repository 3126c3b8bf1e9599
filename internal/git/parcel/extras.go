package parcel

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// extra is a file that no tree holds: an included one, or what Git LFS has stored. Its content is one part.
type extra struct {
	Path rawPath
	Mode fs.FileMode
	Link rawPath
	// Large is true for a file of Git LFS, whose path starts in the git directory.
	Large bool

	source string
}

// extrasAmong passes over the paths that are gone, or are neither a file nor a link.
func extrasAmong(dir string, paths []string) []extra {
	var extras []extra
	for _, path := range paths {
		file := filepath.Join(dir, path)
		if link, err := os.Readlink(file); err == nil {
			extras = append(extras, extra{Path: rawPath(path), Link: rawPath(link)})
		} else if info, err := os.Lstat(file); err == nil && info.Mode().IsRegular() {
			extras = append(extras, extra{Path: rawPath(path), Mode: info.Mode().Perm(), source: file})
		}
	}
	return extras
}

func writeExtras(w io.Writer, extras []extra) error {
	for _, one := range extras {
		if err := writePart(w, one.copyTo); err != nil {
			return err
		}
	}
	return nil
}

func (e extra) copyTo(w io.Writer) error {
	if e.Link != "" {
		return nil
	}
	file, err := os.Open(e.source)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(w, file)
	return err
}

// readInto makes the file below dir, from the next part.
func (e extra) readInto(r *reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	path := string(e.Path)
	if err := root.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	if e.Link != "" {
		return errors.Join(root.Symlink(string(e.Link), path), r.readPart(io.Discard))
	}
	file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, e.Mode)
	if err != nil {
		return err
	}
	return errors.Join(r.readPart(file), file.Close())
}
