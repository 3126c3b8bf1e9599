// Package bounded reads files that others wrote. Whatever has taken a file's
// place, be it a disk image or a named pipe, the answer comes at once.
package bounded

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// ErrNotRegular reports a folder, a named pipe or a device.
var ErrNotRegular = errors.New("not a regular file")

// Limit is a size in bytes, and the error of an input that is over it.
type Limit int64

// The units of a limit.
const (
	KiB Limit = 1 << 10
	MiB Limit = 1 << 20
)

func (l Limit) Error() string {
	if l%MiB == 0 {
		return fmt.Sprintf("larger than %d MiB", int64(l/MiB))
	}
	return fmt.Sprintf("larger than %d KiB", int64(l/KiB))
}

// Open opens a regular file that is within the limit, and fails to read one that
// has outgrown it since. Its errors are [*fs.PathError]s.
func Open(dir fs.FS, name string, limit Limit) (io.ReadCloser, error) {
	// Look before opening: opening a named pipe would block.
	switch info, err := fs.Stat(dir, name); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, &fs.PathError{Op: "read", Path: name, Err: ErrNotRegular}
	case info.Size() > int64(limit):
		return nil, &fs.PathError{Op: "read", Path: name, Err: limit}
	}
	file, err := dir.Open(name)
	if err != nil {
		return nil, err
	}
	return &reader{File: file, name: name, limit: limit}, nil
}

type reader struct {
	fs.File
	name        string
	read, limit Limit
}

func (r *reader) Read(p []byte) (int, error) {
	n, err := r.File.Read(p)
	r.read += Limit(n)
	if r.read > r.limit {
		return 0, &fs.PathError{Op: "read", Path: r.name, Err: r.limit}
	}
	return n, err
}

// ReadFile returns a file byte for byte, if [Open] takes it.
func ReadFile(dir fs.FS, name string, limit Limit) ([]byte, error) {
	file, err := Open(dir, name, limit)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(file)
	if err != nil {
		return nil, err
	}
	return data, nil
}

// ReadText is [ReadFile] for text, which it returns as UTF-8 with no byte order mark.
func ReadText(dir fs.FS, name string, limit Limit) ([]byte, error) {
	data, err := ReadFile(dir, name, limit)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	}
	return data, err
}
