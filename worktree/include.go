package worktree

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"unicode"

	"github.com/go-git/go-git/v5/plumbing/format/gitignore"

	"github.com/git-deckent/git-deckent/gitops"
	"github.com/git-deckent/git-deckent/state"
	"github.com/git-deckent/git-deckent/state/bounded"
)

// includeFile names, in the manner of a .gitignore, the ignored files that each
// new checkout needs a copy of.
const includeFile = ".worktreeinclude"

// lineEnds covers what editors other than git's own take for the end of a line.
var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u0085", "\n", "\u2028", "\n", "\u2029", "\n")

// includePatterns reads home's includeFile. The notices name what could not be understood.
func includePatterns(home string) ([]gitignore.Pattern, []state.Message, error) {
	data, err := bounded.ReadText(os.DirFS(home), includeFile, bounded.MiB)
	switch {
	case errors.Is(err, fs.ErrNotExist) && exists(filepath.Join(home, includeFile)):
		return nil, []state.Message{state.Say("%s is a link to nothing, so no file was copied", includeFile)}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil, nil
	case err != nil:
		return nil, nil, err
	case bytes.Contains(data, []byte{0}):
		return nil, []state.Message{state.Say("%s is in an encoding that cannot be read, so no file was copied; save it as UTF-8", includeFile)}, nil
	}
	var patterns []gitignore.Pattern
	var notices []state.Message
	for _, line := range gitops.IgnorePatterns(lineEnds.Replace(string(data))) {
		patterns = append(patterns, gitignore.ParsePattern(strings.TrimPrefix(line, "./"), nil))
		if len(notices) == 0 && looksMistyped(line) {
			notices = append(notices, state.Say("%s: %+q may not match what you mean; save the file as UTF-8, with / between folders and nothing invisible around a name", includeFile, line))
		}
	}
	return patterns, notices, nil
}

// windowsPath matches a backslash that escapes nothing, as in conf\local.
var windowsPath = regexp.MustCompile(`\\[\pL\pN._]`)

// looksMistyped reports a pattern that is valid, and that nobody is likely to mean.
func looksMistyped(pattern string) bool {
	garbled := strings.ContainsFunc(pattern, func(r rune) bool { return r == unicode.ReplacementChar || !unicode.IsPrint(r) })
	return garbled || strings.HasPrefix(pattern, " ") || windowsPath.MatchString(pattern)
}

// includedFiles lists the files in home that git ignores and includeFile names.
func (m *Manager) includedFiles(ctx context.Context, home string) ([]string, []state.Message, error) {
	patterns, notices, err := includePatterns(home)
	if err != nil || len(patterns) == 0 {
		return nil, notices, err
	}
	files, err := m.ignoredMatches(ctx, home, gitignore.NewMatcher(patterns))
	return files, notices, err
}

// IncludedFiles lists the files that a checkout made from home would be given, by their paths there.
func (m *Manager) IncludedFiles(ctx context.Context, home string) ([]string, error) {
	files, _, err := m.includedFiles(ctx, home)
	return files, err
}

// IncludedSum differs whenever the files that a checkout made from home would be given do.
func (m *Manager) IncludedSum(ctx context.Context, home string) (string, error) {
	files, _, err := m.includedFiles(ctx, home)
	hash := sha256.New()
	for _, name := range files {
		// For a link, what a check reads is the file that it leads to.
		if info, err := os.Stat(filepath.Join(home, name)); err == nil {
			fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		}
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func (m *Manager) ignoredMatches(ctx context.Context, home string, matcher gitignore.Matcher) ([]string, error) {
	checkout, err := m.Home(home)
	if err != nil {
		return nil, err
	}
	ignored, err := checkout.IgnoredPaths(ctx)
	if err != nil {
		return nil, err
	}
	var files []string
	visit := func(file string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return nil // an unreadable corner of an ignored folder is no reason to fail
		case entry.IsDir() && (entry.Name() == ".agentdeck" || exists(filepath.Join(file, ".git"))):
			return fs.SkipDir // other checkouts have their own
		case !entry.Type().IsRegular() && entry.Type() != fs.ModeSymlink:
			return nil
		}
		name, _ := filepath.Rel(home, file)
		name = filepath.ToSlash(name)
		if matcher.Match(strings.Split(name, "/"), false) {
			files = append(files, name)
		}
		return nil
	}
	for _, name := range ignored {
		if err := filepath.WalkDir(filepath.Join(home, name), visit); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// Home opens the user's working tree at dir.
func (m *Manager) Home(dir string) (*gitops.Checkout, error) {
	if current := m.repo.Current; current != nil && current.Dir == dir {
		return current, nil
	}
	return m.repo.CheckoutAt(dir)
}

// copyIncluded copies the files, other than those that the checkout tracks,
// and keeps them out of its snapshots.
func copyIncluded(home string, checkout *gitops.Checkout, files []string) error {
	if len(files) == 0 {
		return nil
	}
	// The root keeps a link among the checked-out files from leading elsewhere.
	root, err := os.OpenRoot(checkout.Dir)
	if err != nil {
		return err
	}
	defer root.Close()
	var copied []string
	for _, name := range files {
		if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
			return err
		}
		if err := copyFile(filepath.Join(home, name), root, name); err == nil {
			copied = append(copied, name)
		} else if !errors.Is(err, fs.ErrExist) {
			return err
		}
	}
	return checkout.KeepPrivate(copied)
}

func copyFile(from string, root *os.Root, to string) error {
	if link, err := os.Readlink(from); err == nil {
		return root.Symlink(link, to)
	}
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := root.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
