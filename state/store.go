// Package state keeps the records of one repository: tasks, sprints, the event
// logs of runs, and the locks that tell who is alive. It knows nothing of git.
//
// Any number of processes may use one store. A record is replaced in one step,
// so readers need no lock.
package state

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/git-deckent/git-deckent/internal/errcode"
)

// formatVersion is the layout that this program reads and writes.
const formatVersion = 1

// Store is the folder that holds a repository's records.
type Store struct {
	dir, commonDir string
}

// OpenStore returns the store of the repository with the given common git
// directory. Nothing is created until something is written.
func OpenStore(commonDir string) (*Store, error) {
	s := &Store{dir: filepath.Join(commonDir, "deckent"), commonDir: commonDir}
	if elsewhere := os.Getenv("AGENTDECK_DATA_PATH"); elsewhere != "" {
		if !filepath.IsAbs(elsewhere) {
			return nil, Refuse("AGENTDECK_DATA_PATH is not an absolute path: %s", elsewhere).
				WithHint("set it to an absolute path, or unset it")
		}
		if strings.EqualFold(filepath.Ext(elsewhere), ".json") {
			elsewhere = filepath.Dir(elsewhere)
		}
		s.dir = filepath.Join(elsewhere, RepoKey(commonDir))
	}

	data, err := os.ReadFile(s.Path("format"))
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	} else if err != nil {
		return nil, fmt.Errorf("open the store: %w", err)
	}
	version, err := strconv.Atoi(strings.TrimSpace(string(data)))
	if err != nil {
		return nil, damaged(s.Path("format"), err)
	}
	if version > formatVersion {
		return nil, Refuse("the store in %s has format %s, and this git-deckent knows only up to %d",
			s.dir, strings.TrimSpace(string(data)), formatVersion).WithHint("install a newer git-deckent")
	}
	return s, nil
}

// RepoKey names a repository's subfolder in a place that several share.
func RepoKey(commonDir string) string {
	name := filepath.Base(commonDir)
	if strings.HasPrefix(name, ".") {
		name = filepath.Base(filepath.Dir(commonDir))
	}
	sum := sha256.Sum256([]byte(commonDir))
	return fmt.Sprintf("%s-%x", strings.TrimSuffix(name, ".git"), sum[:4])
}

// Path returns the path of something inside the store.
func (s *Store) Path(elem ...string) string {
	return filepath.Join(append([]string{s.dir}, elem...)...)
}

// MakeDir creates a folder inside the store, and the store with it.
func (s *Store) MakeDir(elem ...string) error {
	if err := os.MkdirAll(s.Path(elem...), 0o700); err != nil {
		return err
	}
	if _, err := os.Stat(s.Path("format")); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return replaceFile(s.Path("format"), fmt.Appendln(nil, formatVersion), true)
}

func (s *Store) writeJSON(name string, record any, durable bool) error {
	data, err := json.MarshalIndent(record, "", "  ")
	if err == nil {
		err = s.MakeDir(filepath.Dir(name))
	}
	if err == nil {
		err = replaceFile(s.Path(name), append(data, '\n'), durable)
	}
	if err != nil {
		return fmt.Errorf("write %s: %w", s.Path(name), err)
	}
	return nil
}

func readJSON[T any](s *Store, name string) (*T, error) {
	data, err := os.ReadFile(s.Path(name))
	if err != nil {
		return nil, err
	}
	record := new(T)
	if err := json.Unmarshal(data, record); err != nil {
		return nil, damaged(s.Path(name), err)
	}
	return record, nil
}

// damaged reports a file of the store that cannot be parsed.
func damaged(path string, cause error) error {
	return Refuse("the record %s is damaged: %v", path, cause).Because(errcode.Damaged).WithHint("fix that file, or move it away")
}

// names lists the files in a folder of the store that have the prefix and
// suffix, without either.
func (s *Store) names(dir, prefix, suffix string) ([]string, error) {
	entries, err := os.ReadDir(s.Path(dir))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var names []string
	for _, entry := range entries {
		name, hasPrefix := strings.CutPrefix(entry.Name(), prefix)
		if name, hasSuffix := strings.CutSuffix(name, suffix); hasPrefix && hasSuffix {
			names = append(names, name)
		}
	}
	return names, nil
}

// replaceFile gives path its new content in one step. A durable write also
// survives a power cut.
func replaceFile(path string, data []byte, durable bool) error {
	temp, err := os.CreateTemp(filepath.Dir(path), ".new-")
	if err != nil {
		return err
	}
	_, err = temp.Write(data)
	if err == nil && durable {
		err = temp.Sync()
	}
	if err = errors.Join(err, temp.Close()); err == nil {
		err = os.Rename(temp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(temp.Name())
	}
	return err
}

func removeIfThere(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

// Cached returns an answer that [Store.Cache] kept, or the zero value.
func Cached[T any](s *Store, name string) T {
	if answer, err := readJSON[T](s, filepath.Join("cache", name+".json")); err == nil {
		return *answer
	}
	return *new(T)
}

// Cache keeps an answer that could be worked out again, so it cannot fail.
func (s *Store) Cache(name string, answer any) {
	if err := s.writeJSON(filepath.Join("cache", name+".json"), answer, false); err != nil {
		slog.Warn("an answer could not be cached", "error", err)
	}
}
