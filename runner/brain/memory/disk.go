package memory

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/bounded"
)

const (
	maxFileSize  = 4 * bounded.MiB
	maxFileLines = 100_000
	tooLargeHint = "move some of it to another file; until then it is left as it is"
)

func (f *Files) locked(change func() error) error {
	lock, err := f.store.Lock(context.Background(), "brain")
	if err != nil {
		return err
	}
	defer lock.Release()
	return change()
}

// resolve follows the symlinks in a name, so that a write replaces a link's
// target and not the link, and refuses what is not part of the working tree.
func (f *Files) resolve(name string) (string, error) {
	if f.home == "" {
		return "", state.Refuse("a bare repository has no place for %s", name).WithHint("run this in a working tree")
	}
	home, err := filepath.EvalSymlinks(f.home)
	if err != nil {
		return "", err
	}
	full := filepath.FromSlash(name)
	missing := ""
	if !filepath.IsAbs(full) {
		full = filepath.Join(home, full)
	}
	found, err := filepath.EvalSymlinks(full)
	for errors.Is(err, fs.ErrNotExist) && filepath.Dir(full) != full {
		missing = filepath.Join(filepath.Base(full), missing)
		full = filepath.Dir(full)
		found, err = filepath.EvalSymlinks(full)
	}
	if err != nil {
		return "", fmt.Errorf("find %s: %w", name, err)
	}
	local, err := filepath.Rel(home, filepath.Join(found, missing))
	if err != nil || !filepath.IsLocal(local) {
		return "", state.Refuse("%s leads outside the working tree", name).WithHint("use a file inside %s", f.home)
	}
	local = filepath.ToSlash(local)
	if slices.Contains(strings.Split(strings.ToLower(local), "/"), ".git") {
		return "", state.Refuse("%s lies under .git", name).WithHint("use one of the project's own files")
	}
	return local, nil
}

// withRealPath calls do with the working tree and the name's real place in it.
func (f *Files) withRealPath(name string, do func(root *os.Root, local string) error) error {
	local, err := f.resolve(name)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(f.home)
	if err != nil {
		return err
	}
	defer root.Close()
	return do(root, local)
}

func (f *Files) exists(name string) bool {
	return f.withRealPath(name, func(root *os.Root, local string) error {
		_, err := root.Lstat(local)
		return err
	}) == nil
}

// readRaw returns a file byte for byte, and nothing if it is missing.
func (f *Files) readRaw(name string) (string, error) {
	var data []byte
	err := f.withRealPath(name, func(root *os.Root, local string) (err error) {
		data, err = bounded.ReadFile(root.FS(), local, maxFileSize)
		if errors.Is(err, maxFileSize) {
			return state.Refuse("%s is %v", name, maxFileSize).WithHint(tooLargeHint)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	return string(data), err
}

func (f *Files) read(name string) (string, error) {
	text, err := f.readRaw(name)
	if err != nil {
		return "", err
	}
	text, _, err = transform.String(unicode.BOMOverride(transform.Nop), text)
	if err != nil {
		return "", fmt.Errorf("read %s: %w", name, err)
	}
	if strings.Count(text, "\n") > maxFileLines {
		return "", state.Refuse("%s has more than %d lines", name, maxFileLines).WithHint(tooLargeHint)
	}
	return text, checkText(name, text)
}

func checkText(name, text string) error {
	if before, _, found := strings.Cut(text, "\x00"); found {
		return malformed(name, strings.Count(before, "\n")+1, "this is not UTF-8 text")
	}
	return nil
}

// write replaces a file in one step, and keeps its permissions.
func (f *Files) write(name, text string) error {
	return f.withRealPath(name, func(root *os.Root, local string) error {
		if err := root.MkdirAll(path.Dir(local), 0o777); err != nil {
			return fmt.Errorf("write %s: %w", name, err)
		}
		temp := local + ".deckent-tmp"
		_ = root.Remove(temp) // left by a crash
		file, err := root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return fmt.Errorf("write %s: %w", name, err)
		}
		if old, statErr := root.Stat(local); statErr == nil {
			_ = file.Chmod(old.Mode().Perm()) // not every file system has permissions
		}
		_, err = file.WriteString(text)
		if err = errors.Join(err, file.Sync(), file.Close()); err == nil {
			err = root.Rename(temp, local)
		}
		if err != nil {
			_ = root.Remove(temp)
			return fmt.Errorf("write %s: %w", name, err)
		}
		return nil
	})
}

// edit rewrites a file if change gives another text.
func (f *Files) edit(name string, change func(old string) (string, error)) error {
	old, err := f.read(name)
	if err != nil {
		return err
	}
	text, err := change(old)
	if err != nil || text == old {
		return err
	}
	return f.write(name, text)
}

// archive adds text to an archive. Archives are written before the text leaves
// its file, so after a crash it may be there already.
func (f *Files) archive(name, text string) error {
	return f.edit(path.Join(archiveDir, name), func(old string) (string, error) {
		if strings.Contains(old, text) {
			return old, nil
		}
		return appendBlock(old, text), nil
	})
}

// logs lists the sprint logs in a folder, oldest first.
func (f *Files) logs(dir string) (names []string, err error) {
	err = f.withRealPath(dir, func(root *os.Root, local string) error {
		entries, err := fs.ReadDir(root.FS(), local)
		for _, entry := range entries {
			if !entry.IsDir() && path.Ext(entry.Name()) == ".md" && logNumber(entry.Name()) > 0 {
				names = append(names, path.Join(dir, entry.Name()))
			}
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	slices.SortFunc(names, func(a, b string) int { return logNumber(a) - logNumber(b) })
	return names, err
}
